#include "Analysis/LockstepIdioms.h"

#include "Analysis/Calls.h"
#include "Analysis/Effects.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// What it assigns to, if that is memory that other threads may see.
const Expr *storedTo(const Stmt &node) {
  const auto *assignment = dyn_cast<BinaryOperator>(&node);
  const Expr *target = assignment && assignment->isAssignmentOp() ? assignment->getLHS() : nullptr;
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(&node); call && call->isAssignmentOp())
    target = call->getArg(0);
  const VarDecl *variable = target ? variableOf(*target) : nullptr;
  return !variable || !variable->hasLocalStorage() ? target : nullptr;
}

bool holdsStore(const Stmt &root) {
  bool found = false;
  forEachEvaluated(&root, [&](const Stmt &node) { found = found || storedTo(node); });
  return found;
}

} // namespace

const Expr *storesAgain(const Stmt &before, const Stmt &next) {
  const auto *value = dyn_cast<Expr>(&before);
  const auto *branch = dyn_cast<IfStmt>(&next);
  const Expr *target =
      value && branch && !branch->isConstexpr() ? storedTo(*value->IgnoreImplicit()) : nullptr;
  return target && holdsStore(next) ? target : nullptr;
}

bool maySkipBarrier(const IfStmt &branch, EffectAnalysis &effects) {
  const Stmt *only = branch.getThen();
  if (const auto *block = dyn_cast<CompoundStmt>(only); block && block->size() == 1)
    only = block->body_front();
  const auto *call = dyn_cast<CallExpr>(only);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && !branch.getElse() && (effects.of(*callee) & effect::kBarrier);
}

} // namespace cu2cpp
