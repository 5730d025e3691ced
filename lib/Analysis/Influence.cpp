#include "Analysis/Influence.h"

#include "Analysis/Calls.h"
#include "Analysis/Effects.h"
#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// What `node` assigns to or steps, if it is such an operator.
const Expr *assignedBy(const Stmt &node) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&node); binary && binary->isAssignmentOp())
    return binary->getLHS();
  const auto *unary = dyn_cast<UnaryOperator>(&node);
  return unary && unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
}

/// The arguments of a call, after its object if it has one.
std::vector<const Expr *> operandsOfCall(const Stmt &node) {
  std::vector<const Expr *> result;
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(&node))
    result.push_back(member->getImplicitObjectArgument());
  if (const auto *call = dyn_cast<CallExpr>(&node))
    llvm::append_range(result, call->arguments());
  else if (const auto *made = dyn_cast<CXXConstructExpr>(&node))
    llvm::append_range(result, made->arguments());
  else if (const auto *atomic = dyn_cast<AtomicExpr>(&node))
    result.assign(atomic->getSubExprs(), atomic->getSubExprs() + atomic->getNumSubExprs());
  return result;
}

bool callsUsersCode(const Stmt &node) {
  std::vector<Call> calls;
  appendCalls(node, calls);
  return llvm::any_of(calls, [](const Call &call) {
    return !call.callee || !call.callee->getASTContext().getSourceManager().isInSystemHeader(
                               call.callee->getLocation());
  });
}

/// Whether `node` is a library's atomic that hands what it saw to its caller as a result only.
bool onlyReturns(const Stmt &node) {
  const auto *call = dyn_cast<CallExpr>(&node);
  if (!call || !call->getDirectCallee() || !findQualifier(*call->getDirectCallee(), "effect"))
    return false;
  const std::vector<const Expr *> operands = operandsOfCall(node);
  return !operands.empty() && llvm::none_of(llvm::drop_begin(operands), [](const Expr *one) {
    return one->isGLValue() || one->getType()->isPointerType();
  });
}

} // namespace

Variables unaliasedLocals(const Stmt &body) {
  // A variable qualifies if each mention of it is a load, an assignment or a view as const.
  llvm::DenseMap<const VarDecl *, int> otherMentions;
  forEachEvaluated(&body, [&](const Stmt &node) {
    if (const auto *name = dyn_cast<DeclRefExpr>(&node)) {
      // A lambda shares its captures with the function around it.
      otherMentions[variableOf(*name)] += name->refersToEnclosingVariableOrCapture() ? 2 : 1;
    } else if (const Expr *target = assignedBy(node)) {
      --otherMentions[variableOf(*target)];
    } else if (const auto *cast = dyn_cast<ImplicitCastExpr>(&node);
               cast && !isa<ImplicitCastExpr>(cast->getSubExpr()) &&
               (cast->getCastKind() == CK_LValueToRValue ||
                (cast->getCastKind() == CK_NoOp && !isWritable(cast->getType())))) {
      --otherMentions[variableOf(*cast->getSubExpr())];
    }
  });
  Variables result;
  for (const auto &[variable, count] : otherMentions)
    if (variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType() &&
        spaceOf(*variable) == VariableSpace::Host &&
        (count == 0 || !isWritable(variable->getType())))
      result.insert(variable);
  return result;
}

Variables targetsOf(const Stmt &node) {
  Variables result;
  const auto add = [&](const Expr *place) {
    result.insert(place->isGLValue() ? variableOf(*place) : nullptr);
    // `*p` also counts for `p`, and `&v` for `v`.
    if (const auto *unary = dyn_cast<UnaryOperator>(place->IgnoreParenCasts()))
      result.insert(variableOf(*unary->getSubExpr()->IgnoreParenCasts()));
  };
  if (const Expr *target = assignedBy(node))
    add(target);
  if (const auto *declarations = dyn_cast<DeclStmt>(&node))
    for (const Decl *decl : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl))
        result.insert(variable);
  if (const auto *assembly = dyn_cast<GCCAsmStmt>(&node))
    llvm::for_each(assembly->outputs(), add);
  for (const Expr *operand : operandsOfCall(node))
    if (operand->getType()->isPointerType() ||
        (operand->isLValue() && isWritable(operand->getType())))
      add(operand);
  if (callsUsersCode(node))
    result.insert(nullptr);
  return result;
}

Influence::Influence(const Loop &loop, IsSource isSource, const Variables *unaliased,
                     bool memoryIsSource)
    : loop_(loop), isSource_(std::move(isSource)), unaliased_(unaliased) {
  if (memoryIsSource)
    variables_.insert(nullptr);
  for (size_t known = -1; known != variables_.size() + controlled_.size();) {
    known = variables_.size() + controlled_.size();
    for (const Stmt *node : loop.repeated)
      spread(*node);
  }
}

void Influence::spread(const Stmt &node) {
  if (!controlled_.contains(&node) && reaches(conditionOf(node)))
    addControlled(node);
  const bool controlled = controlled_.contains(&node);
  // How far an inner loop gets shows in all that it sets.
  if (const auto owner = loop_.owners.find(&node); controlled && owner != loop_.owners.end() &&
                                                   owner->second != &loop_.stmt &&
                                                   !controlled_.contains(owner->second))
    addControlled(*owner->second);

  const Variables targets = targetsOf(node);
  if (targets.empty())
    return;
  const auto reached = [&](const Stmt *part) { return reaches(part); };
  if (controlled || (onlyReturns(node) ? llvm::any_of(node.children(), reached) : reaches(&node)))
    for (const VarDecl *target : targets) {
      if (target)
        variables_.insert(target);
      if (unaliased_ && !unaliased_->contains(target))
        variables_.insert(nullptr);
    }
}

void Influence::addControlled(const Stmt &root) {
  forEachEvaluated(&root, [&](const Stmt &node) { controlled_.insert(&node); });
}

bool Influence::mayReadMemory(const Stmt &node) const {
  if (!isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, UnaryOperator>(node))
    return isa<CXXThisExpr>(node) || callsUsersCode(node);
  const auto &place = cast<Expr>(node);
  if (!place.isGLValue() || place.getType()->isFunctionType() || assignedBy(node))
    return false;
  const VarDecl *variable = variableOf(place);
  return !variable ||
         !(unaliased_->contains(variable) || spaceOf(*variable) == VariableSpace::Builtin ||
           !isWritable(variable->getType()));
}

bool Influence::reaches(const Stmt *value) const {
  const bool throughMemory = unaliased_ && variables_.contains(nullptr);
  bool found = false;
  forEachEvaluated(value, [&](const Stmt &node) {
    const auto *name = dyn_cast<DeclRefExpr>(&node);
    const VarDecl *variable = name ? variableOf(*name) : nullptr;
    found = found || (variable && variables_.contains(variable)) || isSource_(node) ||
            (throughMemory && mayReadMemory(node));
  });
  return found;
}

bool Influence::decidesExit() const {
  return reaches(conditionOf(loop_.stmt)) || llvm::any_of(controlled_, [&](const Stmt *node) {
           return isa<ReturnStmt, GotoStmt>(node) ||
                  (isa<BreakStmt>(node) && loop_.owners.at(node) == &loop_.stmt);
         });
}

bool Influence::decidesContinue() const {
  return llvm::any_of(controlled_, [&](const Stmt *node) {
    return isa<ContinueStmt>(node) && loop_.owners.at(node) == &loop_.stmt;
  });
}

} // namespace cu2cpp
