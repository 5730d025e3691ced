// Clang joins tests of one value against several constants into a switch, and up to version 19
// cannot vectorise a loop that has one.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Levels.h"
#include "Plan/Walk.h"

namespace cu2cpp::plan {
namespace {

bool testsForConstant(const Expr &node) {
  return (node.op == Op::Equal || node.op == Op::NotEqual) && node.left().type.isInteger() &&
         node.right().constant;
}

/// Unlike a short loop's counter or the block's size, which the compiler may come to know.
bool staysUnknown(const Expr &value) {
  const Expr &inner = withoutIntegerCasts(value);
  return levelOf(value) == Level::Lane || inner.is(Builtin::ThreadIdx) ||
         inner.is(Builtin::BlockIdx) ||
         (inner.variable && inner.variable->kind == Variable::Parameter);
}

void hideConstants(Stmt &lanes) {
  // The tested values are compared with each other, so only so many are remembered.
  constexpr size_t kMostValues = 64;
  std::vector<Expr> firsts;
  rewriteExprs(lanes, [&](Expr &test) {
    if (!testsForConstant(test) || !staysUnknown(test.left()))
      return;
    const auto first = std::ranges::find_if(
        firsts, [&](const Expr &one) { return isSame(one.left(), test.left()); });
    if (first == firsts.end() && firsts.size() < kMostValues)
      firsts.push_back(test);
    else if (first != firsts.end() && first->right().constant != test.right().constant)
      test.right() = call(Intrinsic::Unseen, {test.right(), builtin(Builtin::GridDim, Builtin::X)},
                          test.right().type);
  });
}

} // namespace

void avoidSwitches(Plan &plan) {
  forEachStmt(plan.body, [](Stmt &stmt) {
    if (stmt.vectors >= Vectors::Checked)
      hideConstants(stmt);
  });
}

} // namespace cu2cpp::plan
