// Kernels often take a flat index apart, as in `row = i / width, column = i % width`. Among lanes
// with one quotient, that is uniform and the remainder is `base + tx`, so strips are cut into such
// runs.
#include "Lowering/Forms.h"
#include "Lowering/Passes.h"
#include "Lowering/SharedOrder.h"
#include "Lowering/Walk.h"

#include <bit>

namespace cu2cpp::plan {
namespace {

/// Shorter runs cost more than they save.
constexpr int64_t kShortestRun = 16;

/// What an integer operation divides its left operand by, if it does.
std::optional<Expr> divisorOf(const Expr &node) {
  if (node.op != Op::Binary || !node.type.isInteger() || node.inRun)
    return std::nullopt;
  const Expr &right = node.operands[1];
  const int64_t constant = right.constant.value_or(0);
  if (node.text == ">>" && constant > 0 && constant < 31)
    return literal(int64_t(1) << constant, intType());
  if (node.text == "&" && constant > 0 && constant < INT32_MAX &&
      std::has_single_bit(uint64_t(constant) + 1))
    return literal(constant + 1, intType());
  if (node.text != "/" && node.text != "%")
    return std::nullopt;
  return withoutGuard(right);
}

std::optional<Expr> findCut(const Stmt &stmt, const KnownForms &forms) {
  std::optional<Expr> result;
  if (stmt.kind != Kind::Loop && stmt.value)
    forEachExpr(*stmt.value, [&](const Expr &node) {
      const std::optional<Expr> divisor = divisorOf(node);
      if (result || !divisor || divisor->constant.value_or(kShortestRun) < kShortestRun ||
          effectsOf(node) != 0 || !isPure(node) || !forms.countsLanes(node.operands[0]) ||
          !forms.isUniform(node.operands[1]))
        return;

      result = binary("", explicitly(node.operands[0]), *divisor, boolType());
      result->op = Op::Cut;
    });
  return result;
}

/// Returns whether it changed anything, and stops at the first change.
bool addCut(Body &body, const KnownForms &forms) {
  for (auto stmt = body.begin(); stmt != body.end(); ++stmt) {
    const std::optional<Expr> cut = findCut(*stmt, forms);
    Stmt rest = cut ? when(*cut, Body(stmt, body.end()), stmt->place) : Stmt();
    // The rest runs once for each run, so it must be free to, and the cut must hold throughout.
    if (!cut || contains(rest, Kind::Barrier) || reliesOnLockstep(rest) ||
        intersects(variablesIn(*cut), writtenIn(rest)) ||
        !std::ranges::all_of(outerTargets(rest),
                             [&](const Variable *one) { return forms.varies(*one); })) {
      if (addCut(stmt->body, forms) || (stmt->kind == Kind::If && addCut(stmt->other, forms)))
        return true;
      continue;
    }
    forEachExpr(rest.body, [&](Expr &node) {
      const std::optional<Expr> divisor = divisorOf(node);
      node.inRun =
          node.inRun || (divisor && isSame(explicitly(node.operands[0]), cut->operands[0]) &&
                         isSame(*divisor, cut->operands[1]));
    });
    body.erase(stmt, body.end());
    body.push_back(std::move(rest));
    return true;
  }
  return false;
}

} // namespace

void cutIntoRuns(Plan &plan) {
  constexpr unsigned kMostCuts = 6;
  for (unsigned cuts = 0; cuts < kMostCuts && !plan.geometry.warps; ++cuts)
    if (!addCut(plan.body, findForms(plan)))
      return;
}

} // namespace cu2cpp::plan
