#include "Analysis/Interference.h"
#include "Analysis/Invoker.h"

#include "Analysis/Calls.h"
#include "Analysis/Effects.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace cu2cpp {
namespace {

using Names = llvm::SmallPtrSetImpl<const Decl *>;

void addName(const Stmt &node, Names &names) {
  if (isa<CXXThisExpr>(node))
    names.insert(nullptr);
  else if (const auto *name = dyn_cast<DeclRefExpr>(&node);
           name && isa<VarDecl>(name->getDecl()) && !name->isNonOdrUse())
    names.insert(name->getDecl()->getCanonicalDecl());
}

/// Adds the variables through which a write to `target`, or to what it points to, may go.
void addRoots(const Expr &target, Names &names) {
  const Expr *inner = target.IgnoreParenCasts();
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(inner))
    return addRoots(*element->getBase(), names);
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(inner))
    return addRoots(*call->getArg(0), names);
  forEachEvaluated(inner, [&](const Stmt &node) { addName(node, names); });
}

/// Whether a callee could write through this argument.
bool isHandle(const Expr &argument) {
  const QualType type = argument.getType();
  return type->isPointerType() ? !type->getPointeeType().isConstQualified()
                               : argument.isLValue() && !type.isConstQualified();
}

bool isInLibrary(const Decl &decl) {
  return decl.getASTContext().getSourceManager().isInSystemHeader(decl.getLocation());
}

/// For a function without a body. The built-in ones compute, or work on their arguments.
bool mayHaveState(const FunctionDecl &function) {
  return !function.hasAttr<ConstAttr>() && !function.hasAttr<PureAttr>() &&
         !function.getBuiltinID() && !function.isNoReturn() && !function.isCXXClassMember() &&
         !function.isOverloadedOperator() && !function.getReturnType()->isVoidType() &&
         !function.getReturnType()->isPointerType();
}

} // namespace

const Expr *targetOf(const Stmt &node) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&node); binary && binary->isAssignmentOp())
    return binary->getLHS();
  const auto *unary = dyn_cast<UnaryOperator>(&node);
  return unary && unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
}

bool InterferenceAnalysis::interfere(ArrayRef<const Expr *> expressions) {
  Footprint earlier;
  for (const Expr *expression : expressions) {
    Footprint own;
    forEachEvaluated(expression, [&](const Stmt &node) { add(node, own); });
    const auto meet = [](const Names &some, const Names &others) {
      return llvm::any_of(some, [&](const Decl *one) { return others.contains(one); });
    };
    if (meet(own.changed, earlier.used) || meet(own.used, earlier.changed))
      return true;
    llvm::set_union(earlier.used, own.used);
    llvm::set_union(earlier.changed, own.changed);
  }
  return false;
}

void InterferenceAnalysis::add(const Stmt &node, Footprint &footprint) {
  addName(node, footprint.used);
  if (const Expr *target = targetOf(node)) {
    addRoots(*target, footprint.changed);
    const VarDecl *variable = variableOf(*target);
    footprint.writesThrough |=
        !variable || !variable->hasLocalStorage() || variable->getType()->isReferenceType();
  }
  const auto *call = dyn_cast<CallExpr>(&node);
  const auto *construction = dyn_cast<CXXConstructExpr>(&node);
  const FunctionDecl *function = call           ? call->getDirectCallee()
                                 : construction ? construction->getConstructor()
                                                : nullptr;
  // Two calls through one pointer may share any state.
  if (call && !function)
    addRoots(*call->getCallee(), footprint.changed);
  if (!function)
    return;
  const Footprint &callee = ofCallee(*function);
  if (&callee == &footprint)
    return;
  llvm::set_union(footprint.used, callee.used);
  llvm::set_union(footprint.changed, callee.changed);
  // What a constructor writes is most likely its own object.
  if (!call || !callee.writesThrough)
    return;
  footprint.writesThrough = true;
  for (const Expr *argument : call->arguments())
    if (isHandle(*argument))
      addRoots(*argument, footprint.changed);
  if (const auto *method = dyn_cast<CXXMemberCallExpr>(call);
      method && isHandle(*method->getImplicitObjectArgument()))
    addRoots(*method->getImplicitObjectArgument(), footprint.changed);
}

const InterferenceAnalysis::Footprint &
InterferenceAnalysis::ofCallee(const FunctionDecl &function) {
  if (const FunctionDecl &lambda = behindInvoker(function); &lambda != &function)
    return ofCallee(lambda);
  const auto [entry, isNew] = callees_.try_emplace(function.getCanonicalDecl());
  Footprint &result = entry->second;
  if (!isNew)
    return result;
  if (!function.hasBody()) {
    result.writesThrough = !function.hasAttr<ConstAttr>() && !function.hasAttr<PureAttr>() &&
                           !function.isNoReturn() && function.getNumParams() != 0;
    if (mayHaveState(function))
      result.used = result.changed = {entry->first};
    return result;
  }
  Footprint whole;
  forEachEvaluated(function, [&](const Stmt &node) { add(node, whole); });
  result.writesThrough = whole.writesThrough;
  // A library keeps its caches and locks to itself.
  if (isInLibrary(function))
    return result;
  const auto keepLasting = [&](const Names &all, Names &lasting) {
    for (const Decl *name : all)
      if (const auto *variable = dyn_cast_or_null<VarDecl>(name);
          name && (!variable || !variable->hasLocalStorage() ||
                   variable->getDeclContext() != function.getDefinition()))
        lasting.insert(name);
  };
  keepLasting(whole.used, result.used);
  keepLasting(whole.changed, result.changed);
  return result;
}

} // namespace cu2cpp
