// Decides which threads form a strip.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {
namespace {

/// The axes that the kernel asks about, or that its launches are seen to use.
unsigned dimensionsOf(const Plan &plan) {
  if (effectsIn(plan.body) & effect::kThreadIdx)
    return 3;
  unsigned dimensions = 1;
  forEachExpr(plan.body, [&](const Expr &node) {
    if (node.is(Builtin::ThreadIdx) || node.is(Builtin::BlockDim))
      dimensions = std::max<unsigned>(dimensions, node.builtin.axis + 1);
  });
  for (const Shape &shape : plan.shapes)
    dimensions = std::max(dimensions, shape[2] > 1 ? 3U : shape[1] > 1 ? 2U : 1U);
  return dimensions;
}

/// Computes threadIdx from the linear index, for blocks whose rows are not whole warps.
void flatten(Plan &plan) {
  const bool oneRow = plan.geometry.dimensions == 1;
  rewriteExprs(plan.body, [&](Expr &node) {
    if (!node.is(Builtin::ThreadIdx))
      return;
    const Builtin::Axis axis = node.builtin.axis;
    node = convert(leaf(Op::Tx, intType()), unsignedType());
    if (oneRow)
      return;
    if (axis != Builtin::X)
      node = binary(Op::Div, std::move(node), builtin(Builtin::BlockDim, Builtin::X));
    node = binary(axis == Builtin::Z ? Op::Div : Op::Rem, std::move(node),
                  builtin(Builtin::BlockDim, axis == Builtin::X ? Builtin::X : Builtin::Y));
  });
}

} // namespace

void chooseGeometry(Plan &plan) {
  Geometry &geometry = plan.geometry;
  geometry.dimensions = dimensionsOf(plan);
  if (!contains(plan.body, Kind::WarpSync))
    return;
  // A shuffle from one lane of the whole warp gives every lane the same.
  forEachExpr(plan.body, [](Expr &node) {
    if (node.intrinsic() == Intrinsic::ShuffleIndex && node.operands[4].constant == kWarpSize)
      node.operands[5] = literal(0, intType());
  });
  geometry.warps = true;
  geometry.width = kWarpSize;
  geometry.flat = plan.general || std::ranges::any_of(plan.shapes, [](const Shape &shape) {
                    return shape[0] % kWarpSize != 0;
                  });
  if (geometry.flat)
    flatten(plan);
}

} // namespace cu2cpp::plan
