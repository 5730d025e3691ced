#include "Analysis/Loop.h"

#include "Analysis/Calls.h"

#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cu2cpp {
namespace {

struct Parts {
  const Stmt *conditionVariable = nullptr;
  const Expr *condition = nullptr;
  const Stmt *element = nullptr, *body = nullptr;
  const Expr *step = nullptr;
};

Parts partsOf(const Stmt &loop) {
  if (const auto *counted = dyn_cast<ForStmt>(&loop))
    return {counted->getConditionVariableDeclStmt(), counted->getCond(), nullptr,
            counted->getBody(), counted->getInc()};
  if (const auto *ranged = dyn_cast<CXXForRangeStmt>(&loop))
    return {nullptr, ranged->getCond(), ranged->getLoopVarStmt(), ranged->getBody(),
            ranged->getInc()};
  if (const auto *tested = dyn_cast<WhileStmt>(&loop))
    return {tested->getConditionVariableDeclStmt(), tested->getCond(), nullptr, tested->getBody()};
  return {nullptr, cast<DoStmt>(loop).getCond(), nullptr, cast<DoStmt>(loop).getBody()};
}

void addExitTests(const Expr &condition, bool endsWhen, std::vector<ExitTest> &tests) {
  const Expr *test = condition.IgnoreParenImpCasts();
  if (const auto *unary = dyn_cast<UnaryOperator>(test); unary && unary->getOpcode() == UO_LNot) {
    addExitTests(*unary->getSubExpr(), !endsWhen, tests);
  } else if (const auto *binary = dyn_cast<BinaryOperator>(test);
             binary && binary->getOpcode() == (endsWhen ? BO_LOr : BO_LAnd)) {
    addExitTests(*binary->getLHS(), endsWhen, tests);
    addExitTests(*binary->getRHS(), endsWhen, tests);
  } else {
    tests.push_back({test, endsWhen});
  }
}

bool endsWithExit(const Stmt *branch) {
  if (const auto *block = dyn_cast_or_null<CompoundStmt>(branch))
    return endsWithExit(block->body_back());
  return isa_and_nonnull<BreakStmt, ReturnStmt>(branch);
}

/// Appends the statements that `stmt` runs one after the other: those in braces or between commas.
void appendSequence(const Stmt *stmt, std::vector<const Stmt *> &sequence) {
  const auto *binary = dyn_cast_or_null<BinaryOperator>(stmt);
  if (isa_and_nonnull<CompoundStmt>(stmt) || (binary && binary->isCommaOp())) {
    for (const Stmt *part : stmt->children())
      appendSequence(part, sequence);
  } else if (stmt) {
    sequence.push_back(stmt);
  }
}

} // namespace

bool isLoop(const Stmt &node) { return isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(node); }

const Expr *conditionOf(const Stmt &node) {
  if (isLoop(node))
    return partsOf(node).condition;
  if (const auto *branch = dyn_cast<IfStmt>(&node))
    return branch->getCond();
  if (const auto *branch = dyn_cast<SwitchStmt>(&node))
    return branch->getCond();
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(&node))
    return choice->getCond();
  const auto *binary = dyn_cast<BinaryOperator>(&node);
  return binary && binary->isLogicalOp() ? binary->getLHS() : nullptr;
}

Loop::Loop(const Stmt &loop) : stmt(loop) {
  const Parts parts = partsOf(loop);
  for (const Stmt *part : std::initializer_list<const Stmt *>{
           parts.conditionVariable, parts.condition, parts.element, parts.body, parts.step})
    forEachEvaluated(part, [&](const Stmt &node) { repeated.push_back(&node); });

  // Inner statements come later, and take over the jumps inside them.
  forEachEvaluated(&loop, [&](const Stmt &owner) {
    if (isLoop(owner) || isa<SwitchStmt>(owner))
      forEachEvaluated(&owner, [&](const Stmt &node) {
        if (isa<BreakStmt>(node) || (isa<ContinueStmt>(node) && isLoop(owner)))
          owners[&node] = &owner;
      });
  });

  appendSequence(parts.body, inEveryRound);
  const auto maySkipRest = [&](const Stmt *part) {
    bool found = false;
    forEachEvaluated(part, [&](const Stmt &node) {
      found = found || isa<GotoStmt>(node) || (isa<ContinueStmt>(node) && owners[&node] == &loop);
    });
    return found;
  };
  inEveryRound.erase(llvm::find_if(inEveryRound, maySkipRest), inEveryRound.end());
  appendSequence(parts.step, inEveryRound);

  if (parts.condition)
    addExitTests(*parts.condition, false, exitTests);
  for (const Stmt *part : inEveryRound)
    if (const auto *branch = dyn_cast<IfStmt>(part); branch && branch->getCond()) {
      if (endsWithExit(branch->getThen()))
        addExitTests(*branch->getCond(), true, exitTests);
      if (endsWithExit(branch->getElse()))
        addExitTests(*branch->getCond(), false, exitTests);
    }
}

} // namespace cu2cpp
