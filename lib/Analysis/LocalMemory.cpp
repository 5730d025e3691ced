#include "Analysis/LocalMemory.h"

#include "Analysis/Calls.h"
#include "Analysis/Spaces.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cu2cpp {
namespace {

bool mayBeLocal(const Expr &lvalue);

/// Whether `pointer` is written as the address of a local.
bool pointsToLocal(const Expr &pointer) {
  const Expr *inner = pointer.IgnoreParens();
  if (const auto *cast = dyn_cast<CastExpr>(inner))
    return (cast->getCastKind() == CK_ArrayToPointerDecay ? mayBeLocal
                                                          : pointsToLocal)(*cast->getSubExpr());
  if (const auto *unary = dyn_cast<UnaryOperator>(inner); unary && unary->getOpcode() == UO_AddrOf)
    return mayBeLocal(*unary->getSubExpr());
  return isa<CXXThisExpr>(inner);
}

bool namesLocal(const ValueDecl &decl) {
  if (const auto *part = dyn_cast<BindingDecl>(&decl))
    return namesLocal(*part->getDecomposedDecl());
  const auto *variable = dyn_cast<VarDecl>(&decl);
  if (!variable || !variable->hasLocalStorage() || spaceOf(*variable) != VariableSpace::Host)
    return false;
  const Expr *init = isa<ParmVarDecl>(variable) ? nullptr : variable->getInit();
  if (!init || !variable->getType()->isReferenceType())
    return true;
  bool namesItself = false;
  forEachEvaluated(init, [&](const Stmt &node) {
    const auto *name = dyn_cast<DeclRefExpr>(&node);
    namesItself = namesItself || (name && name->getDecl() == variable);
  });
  return namesItself || mayBeLocal(*init);
}

bool isLocalPlace(const Expr *value) { return value && value->isGLValue() && mayBeLocal(*value); }

bool mayBeLocal(const Expr &lvalue) {
  const Expr *inner = lvalue.IgnoreParens();
  if (const auto *full = dyn_cast<FullExpr>(inner))
    return mayBeLocal(*full->getSubExpr());
  if (const auto *cast = dyn_cast<CastExpr>(inner); cast && cast->isGLValue())
    return mayBeLocal(*cast->getSubExpr());
  if (const auto *name = dyn_cast<DeclRefExpr>(inner))
    return namesLocal(*name->getDecl());
  if (const auto *member = dyn_cast<MemberExpr>(inner))
    return member->isArrow() ? pointsToLocal(*member->getBase()) : mayBeLocal(*member->getBase());
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(inner))
    return pointsToLocal(*element->getBase());
  if (const auto *choice = dyn_cast<ConditionalOperator>(inner))
    return mayBeLocal(*choice->getTrueExpr()) || mayBeLocal(*choice->getFalseExpr());
  if (const auto *unary = dyn_cast<UnaryOperator>(inner))
    return (unary->getOpcode() == UO_Deref ? pointsToLocal : mayBeLocal)(*unary->getSubExpr());
  if (const auto *binary = dyn_cast<BinaryOperator>(inner))
    return (binary->getOpcode() == BO_PtrMemI ? pointsToLocal : mayBeLocal)(
        *(binary->isCommaOp() ? binary->getRHS() : binary->getLHS()));
  if (const auto *call = dyn_cast<CallExpr>(inner))
    return isa<CXXMemberCallExpr>(call) || llvm::any_of(call->arguments(), isLocalPlace);
  return !isa<StringLiteral, PredefinedExpr>(inner);
}

bool isAddressOfLocal(const Expr &value) {
  return value.getType()->isPointerType() && pointsToLocal(value);
}

/// Whether `user` takes its operand `value` in a way that needs the local to have an address.
bool needsAddress(const Stmt &user, const Expr &value) {
  if (isa<ParenExpr>(user))
    return false;
  if (isa<ConditionalOperator>(value.IgnoreParens()) && isLocalPlace(&value)) {
    const auto *cast = dyn_cast<CastExpr>(&user);
    return cast ? cast->getCastKind() != CK_LValueToRValue : !isa<ConditionalOperator>(user);
  }
  if (isa<InitListExpr>(user) && isLocalPlace(&value))
    return true;
  const auto *call = dyn_cast<CallExpr>(&user);
  const auto *unary = dyn_cast<UnaryOperator>(&user);
  const bool usesOnTheSpot = isa<CastExpr, MemberExpr, ArraySubscriptExpr>(user) ||
                             (call && call->getBuiltinCallee()) ||
                             (unary && unary->getOpcode() == UO_Deref);
  return !usesOnTheSpot && isAddressOfLocal(value);
}

bool picksAtRunTime(const Stmt &node, const ASTContext &context) {
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&node))
    return mayBeLocal(*element) && !element->getIdx()->isEvaluatable(context);
  if (const auto *binary = dyn_cast<BinaryOperator>(&node))
    return binary->isPtrMemOp() && mayBeLocal(*binary);
  return isa<LambdaExpr>(node);
}

} // namespace

bool leavesLocalInMemory(const FunctionDecl &definition) {
  bool found = false;
  unsigned returns = 0;
  forEachEvaluated(definition, [&](const Stmt &node) {
    returns += isa<ReturnStmt>(node);
    found = found || picksAtRunTime(node, definition.getASTContext()) ||
            llvm::any_of(node.children(), [&](const Stmt *child) {
              const auto *value = dyn_cast_or_null<Expr>(child);
              return value && needsAddress(node, *value);
            });
  });
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&definition))
    for (const CXXCtorInitializer *member : constructor->inits()) {
      const Expr *init = member->getInit();
      if (const auto *inClass = dyn_cast<CXXDefaultInitExpr>(init))
        init = inClass->getExpr();
      found = found || isLocalPlace(init) || isAddressOfLocal(*init);
    }
  // A reference that comes back, as from std::max, may be to either of two locals.
  return found || (returns > 1 && definition.getReturnType()->isReferenceType());
}

} // namespace cu2cpp
