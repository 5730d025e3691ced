// Clang joins tests of one value against several constants into a switch, and up to version 19
// cannot vectorise a loop that has one.
#include "Lowering/Passes.h"
#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

bool testsForConstant(const Expr &node) {
  return node.op == Op::Binary && (node.text == "==" || node.text == "!=") &&
         node.operands[0].type.isInteger() && node.operands[1].constant;
}

/// Unlike a short loop's counter or the block's size, which the compiler may come to know.
bool staysUnknown(const Expr &value) {
  const Expr &inner = withoutIntegerCasts(value);
  return levelOf(value) == Level::Lane || inner.text.starts_with("threadIdx") ||
         inner.text.starts_with("blockIdx") ||
         (inner.variable && inner.variable->home == Variable::Parameter);
}

void hideConstants(Stmt &lanes) {
  std::vector<Expr *> tests;
  forEachExpr(lanes, [&](Expr &node) {
    if (testsForConstant(node) && staysUnknown(node.operands[0]))
      tests.push_back(&node);
  });
  std::vector<Expr *> constants;
  for (auto test = tests.begin(); test != tests.end(); ++test)
    if (std::any_of(tests.begin(), test, [&](const Expr *earlier) {
          return isSame(earlier->operands[0], (*test)->operands[0]) &&
                 earlier->operands[1].constant != (*test)->operands[1].constant;
        }))
      constants.push_back(&(*test)->operands[1]);
  Expr grid = leaf(Op::Builtin, Type());
  grid.text = "gridDim";
  for (Expr *constant : constants)
    *constant = call("cu2cpp::unseen", {explicitly(*constant), grid}, constant->type);
}

} // namespace

void avoidSwitches(Plan &plan) {
  forEachStmt(plan.body, [](Stmt &stmt) {
    if (stmt.vectorise)
      hideConstants(stmt);
  });
}

} // namespace cu2cpp::plan
