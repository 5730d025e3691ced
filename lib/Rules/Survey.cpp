// Gathers the user's declarations and code, and works out which side reaches what.
#include "Rules/Survey.h"

#include "Frontend/CrashRecovery.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace cu2cpp {
namespace {

using namespace clang;

constexpr int kMaxCallerNotes = 6;

bool isGenerated(const FunctionDecl &function) {
  return function.isCXXClassMember() &&
         (function.isImplicit() || function.getCanonicalDecl()->isDefaulted());
}

/// Adds the call; for a compiler-generated callee, which has no side of its own, the calls in it.
void addCall(const CallSite &site, std::vector<CallSite> &sites,
             llvm::SmallPtrSetImpl<const FunctionDecl *> &expanded) {
  if (!site.callee || !isGenerated(*site.callee))
    sites.push_back(site);
  else if (expanded.insert(site.callee).second)
    for (const Call &inner : callsIn(*site.callee))
      addCall({{inner.kind, inner.callee, site.location},
               site.node,
               site.through ? site.through : site.callee},
              sites, expanded);
}

void addCalls(const std::vector<Call> &calls, const Stmt *node, Code &code) {
  for (const Call &call : calls) {
    llvm::SmallPtrSet<const FunctionDecl *, 4> expanded;
    addCall({call, node, nullptr}, code.calls, expanded);
  }
}

const Expr *calleeName(const CallExpr &call) {
  const Expr *callee = call.getCallee()->IgnoreParenImpCasts();
  while (const auto *unary = dyn_cast<UnaryOperator>(callee))
    callee = unary->getSubExpr()->IgnoreParenImpCasts();
  return callee;
}

/// Whether the compiler must emit the function, used or not.
bool isAlwaysCompiled(const FunctionDecl &function) {
  const TemplateSpecializationKind kind = function.getTemplateSpecializationKind();
  return spaceOf(function) == FunctionSpace::Kernel ||
         kind == TSK_ExplicitInstantiationDefinition ||
         (!isTemplateInstantiation(kind) && !function.isInlined() &&
          function.isExternallyVisible());
}

/// Whether `parent` designates all or part of the object that `child` does.
bool passesObject(const Stmt &parent, const Stmt &child, Access &access) {
  if (const auto *member = dyn_cast<MemberExpr>(&parent)) {
    access.isField = true;
    return isa<FieldDecl>(member->getMemberDecl()) && !member->getType()->isReferenceType();
  }
  if (const auto *cast = dyn_cast<ImplicitCastExpr>(&parent))
    return cast->isGLValue();
  if (const auto *comma = dyn_cast<BinaryOperator>(&parent))
    return comma->isCommaOp() && comma->getRHS() == &child;
  return isa<ParenExpr, ConditionalOperator, FullExpr>(parent);
}

Access::Kind kindOfUse(const Stmt &consumer, const Stmt &operand) {
  using Kind = Access::Kind;
  if (const auto *cast = dyn_cast<CastExpr>(&consumer))
    return cast->getCastKind() == CK_LValueToRValue ? Kind::Read
           : cast->getCastKind() == CK_ToVoid       ? Kind::Discard
                                                    : Kind::Escape;
  if (const auto *binary = dyn_cast<BinaryOperator>(&consumer))
    return binary->isAssignmentOp() && binary->getLHS() == &operand ? Kind::Write
           : binary->isCommaOp()                                    ? Kind::Discard
                                                                    : Kind::Read;
  if (const auto *unary = dyn_cast<UnaryOperator>(&consumer))
    return unary->isIncrementDecrementOp() ? Kind::Write : Kind::Escape;
  if (const auto *copy = dyn_cast<CXXConstructExpr>(&consumer))
    return copy->getConstructor()->isTrivial() ? Kind::Read : Kind::Escape;
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(&consumer);
      call && call->getDirectCallee() && call->getDirectCallee()->isTrivial())
    return call->getArg(0) == &operand ? Kind::Write : Kind::Read;
  if (const auto *member = dyn_cast<MemberExpr>(&consumer))
    return member->getMemberDecl()->isCXXInstanceMember() ? Kind::Escape : Kind::Discard;
  return isa<CompoundStmt>(consumer) ? Kind::Discard : Kind::Escape;
}

/// The condition that decides whether `child` of `parent` runs, and the value for which it does.
std::pair<const Expr *, bool> guardOf(const Stmt &parent, const Stmt &child, bool countIf) {
  if (const auto *choice = dyn_cast<ConditionalOperator>(&parent);
      choice && &child != choice->getCond())
    return {choice->getCond(), &child == choice->getTrueExpr()};
  if (const auto *logic = dyn_cast<BinaryOperator>(&parent);
      logic && logic->isLogicalOp() && &child == logic->getRHS())
    return {logic->getLHS(), logic->getOpcode() == BO_LAnd};
  if (const auto *branch = dyn_cast<IfStmt>(&parent);
      branch && countIf && (&child == branch->getThen() || &child == branch->getElse()))
    return {branch->getCond(), &child == branch->getThen()};
  return {nullptr, false};
}

} // namespace

const Stmt *Code::parentOf(const Stmt &node) const {
  if (!parents_) {
    parents_ = std::make_unique<ParentMap>(function ? function->getBody()
                                                    : const_cast<Expr *>(variable->getInit()));
    if (const auto *constructor = dyn_cast_or_null<CXXConstructorDecl>(function))
      for (const CXXCtorInitializer *initializer : constructor->inits())
        parents_->addStmt(initializer->getInit());
  }
  return parents_->getParent(&node);
}

Access Code::accessOf(const Expr &name) const {
  Access access;
  const Stmt *object = &name;
  while (const Stmt *parent = parentOf(*object)) {
    const auto *decay = dyn_cast<ImplicitCastExpr>(parent);
    if (decay && decay->getCastKind() == CK_ArrayToPointerDecay) {
      const Stmt *user = parentOf(*decay);
      const auto *unary = dyn_cast_or_null<UnaryOperator>(user);
      access.isElement = true;
      if (isa_and_nonnull<ArraySubscriptExpr>(user) || (unary && unary->getOpcode() == UO_Deref)) {
        object = user;
        continue;
      }
    } else if (passesObject(*parent, *object, access)) {
      object = parent;
      continue;
    }
    access.consumer = parent;
    access.kind = kindOfUse(*parent, *object);
    break;
  }
  return access;
}

Survey::Survey(ASTContext &context) : context_(context) {
  for (const Decl *declaration : context.getTranslationUnitDecl()->decls())
    if (!isLibrary(*declaration))
      collect(*declaration);
  markReached();
}

void Survey::collect(const Decl &declaration) {
  if (declaration.isInvalidDecl() || !collected_.insert(&declaration).second)
    return;
  const auto collectInstances = [&](const auto *pattern) {
    if (pattern && !isLibrary(*pattern->getCanonicalDecl()))
      for (const auto *instance : pattern->specializations())
        for (const Decl *each : instance->redecls())
          collect(*each);
  };
  if (const auto *befriended = dyn_cast<FriendDecl>(&declaration)) {
    if (befriended->getFriendDecl())
      collect(*befriended->getFriendDecl());
  } else if (const auto *pattern = dyn_cast<RedeclarableTemplateDecl>(&declaration)) {
    collect(*pattern->getTemplatedDecl());
    collectInstances(dyn_cast<FunctionTemplateDecl>(pattern));
    collectInstances(dyn_cast<ClassTemplateDecl>(pattern));
    collectInstances(dyn_cast<VarTemplateDecl>(pattern));
  } else if (const auto *named = dyn_cast<NamedDecl>(&declaration); named && !named->isImplicit()) {
    declarations_.push_back(named);
    if (const auto *declarator = dyn_cast<DeclaratorDecl>(named))
      addCode(*declarator);
  }
  if (const auto *scope = dyn_cast<DeclContext>(&declaration))
    for (const Decl *inner : scope->decls())
      if (!scope->isFileContext() || !isLibrary(*inner))
        collect(*inner);
}

void Survey::addCode(const DeclaratorDecl &declaration) {
  const auto *function = dyn_cast<FunctionDecl>(&declaration);
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  if (function ? !function->doesThisDeclarationHaveABody() || !function->getBody() ||
                     isGenerated(*function)
               : !variable || !variable->isFileVarDecl() || !variable->getInit())
    return;
  workingOn(context_.getSourceManager(), declaration.getLocation());
  Code &code = code_.emplace_back();
  code.function = function;
  code.variable = variable;
  code.isPattern = declaration.isTemplated();

  llvm::SmallPtrSet<const Expr *, 16> callees;
  std::vector<Call> calls;
  const auto visit = [&](const Stmt &node) {
    code.nodes.push_back(&node);
    calls.clear();
    appendCalls(node, calls);
    addCalls(calls, &node, code);
    if (const auto *call = dyn_cast<CallExpr>(&node))
      callees.insert(calleeName(*call));
    else if (const auto *name = dyn_cast<DeclRefExpr>(&node))
      if (isa<FunctionDecl>(name->getDecl()) && !callees.contains(name))
        code.addresses.push_back(name);
  };
  if (variable) {
    code.space =
        spaceOf(*variable) == VariableSpace::Host ? FunctionSpace::Host : FunctionSpace::Device;
    forEachEvaluated(variable->getInit(), visit);
    return;
  }
  code.space = spaceOf(*function);
  code.isInstance = !code.isPattern && function->getTemplateInstantiationPattern();
  byFunction_[function->getCanonicalDecl()] = &code;
  forEachEvaluated(*function, visit);
  calls.clear();
  appendImplicitCalls(*function, calls);
  addCalls(calls, nullptr, code);
}

void Survey::markReached() {
  const auto forEachUse = [&](const Code &code, const auto &use) {
    const auto offer = [&](const Decl *target, SourceLocation location) {
      if (Code *used = target ? byFunction_.lookup(target->getCanonicalDecl()) : nullptr)
        use(*used, location);
    };
    for (const CallSite &call : code.calls)
      offer(call.callee, call.location);
    for (const DeclRefExpr *name : code.addresses)
      offer(name->getDecl(), name->getLocation());
  };
  // Sets the flag on the seeds, and on what they use as far as `enters` allows.
  const auto spread = [&](bool Code::*flag, const auto &isSeed, const auto &enters) {
    std::deque<Code *> pending;
    for (Code &code : code_)
      if (!code.isPattern && (code.*flag = isSeed(code)))
        pending.push_back(&code);
    for (; !pending.empty(); pending.pop_front())
      forEachUse(*pending.front(), [&](Code &used, SourceLocation location) {
        if (used.*flag || !enters(used))
          return;
        used.*flag = true;
        used.caller = pending.front();
        used.calledAt = location;
        pending.push_back(&used);
      });
  };

  // What is used, but not by the user's code, is used by a library or a virtual table.
  llvm::DenseSet<const Code *> usedByUser;
  for (const Code &code : code_)
    forEachUse(code, [&](const Code &used, SourceLocation) { usedByUser.insert(&used); });
  const auto isRoot = [&](const Code &code) {
    return !code.function || isAlwaysCompiled(*code.function) ||
           (code.function->isUsed() && !code.function->isConstexpr() &&
            !usedByUser.contains(&code));
  };
  spread(&Code::isCompiled, isRoot, [](const Code &) { return true; });
  spread(
      &Code::runsOnHost,
      [&](const Code &code) { return code.space == FunctionSpace::Host && isRoot(code); },
      [](const Code &code) { return !code.isDeviceOnly(); });
  // A constexpr function may serve constant expressions alone.
  spread(
      &Code::runsOnDevice,
      [](const Code &code) {
        return code.function && code.isDeviceOnly() &&
               (!code.function->isConstexpr() || isLambdaCallOperator(code.function));
      },
      [](const Code &code) {
        return code.space != FunctionSpace::Host || code.function->isConstexpr();
      });
}

const Code *Survey::codeOf(const FunctionDecl *function) const {
  return function ? byFunction_.lookup(function->getCanonicalDecl()) : nullptr;
}

bool Survey::isLibrary(const Decl &declaration) const {
  return declaration.getLocation().isInvalid() ||
         context_.getSourceManager().isInSystemHeader(declaration.getLocation());
}

bool Survey::callsLibrary(StringRef name) const {
  return llvm::any_of(code_, [&](const Code &code) {
    return llvm::any_of(code.calls,
                        [&](const CallSite &call) { return identifierOf(call.callee) == name; });
  });
}

bool Survey::isInDeadBranch(const Code &code, const Stmt *node, bool countIf) const {
  while (const Stmt *parent = node ? code.parentOf(*node) : nullptr) {
    if (isa<IfStmt>(parent) && context_.getSourceManager().isInSystemMacro(parent->getBeginLoc()))
      return true;
    const auto [condition, runsIf] = guardOf(*parent, *node, countIf);
    bool value = false;
    if (condition && !condition->isValueDependent() &&
        condition->EvaluateAsBooleanCondition(value, context_) && value != runsIf)
      return true;
    node = parent;
  }
  return false;
}

DiagnosticBuilder Survey::report(SourceLocation location, Diag id) const {
  return cu2cpp::report(context_.getDiagnostics(), location, id);
}

DiagnosticBuilder Survey::note(SourceLocation location, const std::string &text) const {
  DiagnosticBuilder builder = report(location, Diag::Note);
  builder << text;
  return builder;
}

void Survey::noteCallers(const Code &code) const {
  const Code *step = &code;
  for (int count = 0; count < kMaxCallerNotes && step->caller; ++count, step = step->caller) {
    if (!step->isInstance && step->space != FunctionSpace::HostDevice)
      return;
    note(step->calledAt, describe(*step->function) + " is used here");
  }
}

std::string shortName(const FunctionDecl &function) {
  if (isLambdaCallOperator(&function))
    return "lambda";
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  const StringRef owner = method ? identifierOf(method->getParent()) : "";
  return (owner.empty() ? "" : owner.str() + "::") + function.getNameAsString();
}

std::string describe(const FunctionDecl &function) {
  constexpr std::array kKinds = {"host", "__device__", "__host__ __device__"};
  const FunctionSpace space = spaceOf(function);
  if (space == FunctionSpace::Kernel)
    return "kernel '" + shortName(function) + "'";
  const std::string kind = kKinds.at(static_cast<size_t>(space));
  return isLambdaCallOperator(&function) ? "a " + kind + " lambda"
                                         : kind + " function '" + shortName(function) + "'";
}

StringRef identifierOf(const NamedDecl *declaration) {
  return declaration && declaration->getIdentifier() ? declaration->getName() : "";
}

const VarDecl *variableNamedBy(const Stmt *node) {
  if (const auto *name = dyn_cast_or_null<DeclRefExpr>(node))
    return dyn_cast<VarDecl>(name->getDecl());
  const auto *member = dyn_cast_or_null<MemberExpr>(node);
  return member ? dyn_cast<VarDecl>(member->getMemberDecl()) : nullptr;
}

StringRef qualifierOf(VariableSpace space) {
  constexpr std::array kNames = {"host", "device", "constant", "managed", "shared", "builtin"};
  return kNames.at(static_cast<size_t>(space));
}

} // namespace cu2cpp
