// A kernel that takes its row from threadIdx.x has lanes that are far apart in memory. Threads are
// alike but for their built-in variables, so x and y can change places in all of those.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Uniformity.h"

namespace cu2cpp::plan {
namespace {

void exchangeAxes(Plan &plan) {
  forEachExpr(plan.body, [](Expr &node) {
    if (node.op == Op::Builtin && node.builtin.axis != Builtin::Z)
      node.builtin.axis = node.builtin.axis == Builtin::X ? Builtin::Y : Builtin::X;
  });
  for (Shape &shape : plan.shapes)
    std::swap(shape[0], shape[1]);
  plan.geometry.transposed = !plan.geometry.transposed;
}

/// The accesses that take neighbouring lanes to neighbouring elements. Those in loops count more.
size_t adjacentAccesses(const Body &body, const Uniformity &forms) {
  constexpr size_t kRounds = 4;
  size_t count = 0;
  for (const Stmt &stmt : body) {
    count += (stmt.kind == Kind::Loop ? kRounds : 1) * adjacentAccesses(stmt.body, forms) +
             adjacentAccesses(stmt.otherwise, forms);
    for (const Expr &operand : stmt.operands)
      forEachExpr(operand, [&](const Expr &node) {
        count += node.isSubscript() && !node.type.isArray() && forms.countsLanes(node.index());
      });
  }
  return count;
}

} // namespace

void transposeBlocks(Plan &plan) {
  constexpr unsigned kNarrowestRow = 8;
  // Warps run along x, and a callee would read the variables as the launch has them.
  if (plan.geometry.warps || plan.geometry.dimensions < 2 ||
      (effectsIn(plan.body) & (effect::kThreadIdx | effect::kBlockIdx)))
    return;
  const size_t before = adjacentAccesses(plan.body, Uniformity(plan));
  exchangeAxes(plan);
  const bool hasRows =
      (!plan.disabled.contains("fuse") && fusedWidth(plan)) ||
      (!plan.shapes.empty() && std::ranges::all_of(plan.shapes, [](const Shape &shape) {
        return shape[0] >= kNarrowestRow;
      }));
  if (!hasRows || adjacentAccesses(plan.body, Uniformity(plan)) <= 2 * before)
    exchangeAxes(plan);
}

} // namespace cu2cpp::plan
