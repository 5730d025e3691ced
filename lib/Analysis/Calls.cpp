// The calls that running a piece of code makes.
#include "Analysis/Calls.h"

#include "Analysis/Invoker.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

#include <algorithm>

namespace cu2cpp {
namespace {

using namespace clang;

bool isEvaluated(const Stmt &node) {
  return !isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, ConstantExpr>(node);
}

bool isInitialisedAtCompileTime(const VarDecl &variable) {
  return variable.isConstexpr() ||
         (!variable.getInit()->isValueDependent() &&
          variable.isUsableInConstantExpressions(variable.getASTContext()));
}

/// Appends the children of `node` that are evaluated with it, in order. Some may be null.
void appendEvaluatedChildren(const Stmt &node, SmallVectorImpl<const Stmt *> &children) {
  if (const auto *lambda = dyn_cast<LambdaExpr>(&node)) {
    llvm::append_range(children, lambda->capture_inits());
  } else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&node)) {
    children.push_back(argument->getExpr());
  } else if (const auto *member = dyn_cast<CXXDefaultInitExpr>(&node)) {
    children.push_back(member->getExpr());
  } else if (const auto *loop = dyn_cast<ArrayInitLoopExpr>(&node)) {
    children.append({loop->getCommonExpr()->getSourceExpr(), loop->getSubExpr()});
  } else if (const auto *declarations = dyn_cast<DeclStmt>(&node)) {
    for (const Decl *declaration : declarations->decls()) {
      const auto *variable = dyn_cast<VarDecl>(declaration);
      if (variable && variable->getInit() && !isInitialisedAtCompileTime(*variable))
        children.push_back(variable->getInit());
      if (const auto *bindings = dyn_cast<DecompositionDecl>(declaration))
        for (const BindingDecl *binding : bindings->bindings())
          if (const VarDecl *holder = binding->getHoldingVar())
            children.push_back(holder->getInit());
    }
  } else if (const auto *branch = dyn_cast<IfStmt>(&node);
             branch && branch->isConstexpr() && isa<ConstantExpr>(branch->getCond()) &&
             cast<ConstantExpr>(branch->getCond())->hasAPValueResult()) {
    const bool taken = cast<ConstantExpr>(branch->getCond())->getResultAsAPSInt() != 0;
    children.append({branch->getInit(), taken ? branch->getThen() : branch->getElse()});
  } else if (const auto *typeId = dyn_cast<CXXTypeidExpr>(&node);
             !typeId || typeId->isPotentiallyEvaluated()) {
    llvm::append_range(children, node.children());
    if (const auto *list = dyn_cast<InitListExpr>(&node))
      children.push_back(list->getArrayFiller());
  }
}

void appendDirect(const FunctionDecl *callee, SourceLocation location, std::vector<Call> &calls) {
  if (callee && !callee->isTrivial())
    calls.push_back({Call::Kind::Direct, &behindInvoker(*callee), location});
}

const CXXDestructorDecl *destructorOf(QualType type) {
  const CXXRecordDecl *record =
      type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record && record->hasDefinition() && !record->hasTrivialDestructor()
             ? record->getDestructor()
             : nullptr;
}

/// Adds a call of `method` on `object`, which is direct if the dynamic type is known.
void appendVirtual(const CXXMethodDecl &method, const Expr *object, SourceLocation location,
                   std::vector<Call> &calls) {
  if (const CXXMethodDecl *target = method.getDevirtualizedMethod(object, false))
    appendDirect(target, location, calls);
  else
    calls.push_back({Call::Kind::Indirect, &method, location});
}

void appendWrittenCall(const CallExpr &call, std::vector<Call> &calls) {
  const FunctionDecl *callee = call.getDirectCallee();
  const SourceLocation location = call.getExprLoc();
  const Expr *target = call.getCallee()->IgnoreParenImpCasts();
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
  const auto *member = dyn_cast<MemberExpr>(target);
  if (isa<CUDAKernelCallExpr>(call))
    calls.push_back({Call::Kind::Launch, callee, location});
  else if (method && method->isVirtual() && member && !member->hasQualifier())
    appendVirtual(*method, member->getBase(), location, calls);
  else if (method && method->isVirtual() && isa<CXXOperatorCallExpr>(call))
    appendVirtual(*method, call.getArg(0), location, calls);
  else if (callee)
    appendDirect(callee, location, calls);
  else if (!isa<CXXPseudoDestructorExpr>(target))
    calls.push_back({Call::Kind::Indirect, nullptr, location});
}

} // namespace

void forEachEvaluated(const Stmt *root, StmtVisitor visit) {
  SmallVector<const Stmt *, 64> pending = {root};
  while (!pending.empty()) {
    const Stmt *node = pending.pop_back_val();
    if (!node || !isEvaluated(*node))
      continue;
    visit(*node);
    const size_t first = pending.size();
    if (const auto *launch = dyn_cast<CUDAKernelCallExpr>(node)) {
      // The configuration is a call in the tree only.
      pending.push_back(launch->getCallee());
      llvm::append_range(pending, launch->getConfig()->arguments());
      llvm::append_range(pending, launch->arguments());
    } else {
      appendEvaluatedChildren(*node, pending);
    }
    std::reverse(pending.begin() + first, pending.end());
  }
}

void forEachEvaluated(const FunctionDecl &function, StmtVisitor visit) {
  const FunctionDecl *definition = nullptr;
  const Stmt *body = function.getBody(definition);
  if (const auto *constructor = dyn_cast_or_null<CXXConstructorDecl>(definition))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      forEachEvaluated(initializer->getInit(), visit);
  forEachEvaluated(body, visit);
}

void appendCalls(const Stmt &node, std::vector<Call> &calls) {
  if (const auto *call = dyn_cast<CallExpr>(&node)) {
    appendWrittenCall(*call, calls);
  } else if (const auto *construction = dyn_cast<CXXConstructExpr>(&node)) {
    appendDirect(construction->getConstructor(), construction->getLocation(), calls);
  } else if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(&node)) {
    appendDirect(inherited->getConstructor(), inherited->getLocation(), calls);
  } else if (const auto *temporary = dyn_cast<CXXBindTemporaryExpr>(&node)) {
    appendDirect(temporary->getTemporary()->getDestructor(), temporary->getExprLoc(), calls);
  } else if (const auto *allocation = dyn_cast<CXXNewExpr>(&node)) {
    appendDirect(allocation->getOperatorNew(), allocation->getBeginLoc(), calls);
  } else if (const auto *deletion = dyn_cast<CXXDeleteExpr>(&node)) {
    const CXXDestructorDecl *destructor = destructorOf(deletion->getDestroyedType());
    if (destructor && destructor->isVirtual() && !deletion->isArrayForm())
      appendVirtual(*destructor, deletion->getArgument(), deletion->getBeginLoc(), calls);
    else
      appendDirect(destructor, deletion->getBeginLoc(), calls);
    appendDirect(deletion->getOperatorDelete(), deletion->getBeginLoc(), calls);
  } else if (const auto *declarations = dyn_cast<DeclStmt>(&node)) {
    for (const Decl *declaration : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration);
          variable && variable->hasLocalStorage())
        appendDirect(destructorOf(variable->getType()), variable->getLocation(), calls);
  }
}

void appendImplicitCalls(const FunctionDecl &function, std::vector<Call> &calls) {
  const auto *destructor = dyn_cast_or_null<CXXDestructorDecl>(function.getDefinition());
  if (!destructor || destructor->getParent()->isUnion())
    return;
  for (const FieldDecl *field : destructor->getParent()->fields())
    appendDirect(destructorOf(field->getType()), destructor->getLocation(), calls);
  for (const CXXBaseSpecifier &base : destructor->getParent()->bases())
    appendDirect(destructorOf(base.getType()), destructor->getLocation(), calls);
}

std::vector<Call> callsIn(const FunctionDecl &function) {
  std::vector<Call> calls;
  forEachEvaluated(function, [&](const Stmt &node) { appendCalls(node, calls); });
  appendImplicitCalls(function, calls);
  return calls;
}

} // namespace cu2cpp
