#include "Analysis/Effects.h"

#include "Analysis/Assembly.h"
#include "Analysis/Calls.h"
#include "Analysis/Spaces.h"
#include "Analysis/Waits.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"

#include <optional>
#include <utility>

using namespace clang;

namespace cu2cpp {
namespace {

using namespace effect;

bool inSystemHeader(const Decl &decl) {
  return decl.getASTContext().getSourceManager().isInSystemHeader(decl.getLocation());
}

std::optional<Effects> declaredEffects(const FunctionDecl &function) {
  std::optional<Effects> result;
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  for (const FunctionDecl *one : (pattern ? pattern : &function)->redecls())
    for (const auto *attr : one->specific_attrs<AnnotateAttr>())
      if (attr->getAnnotation() == "effect" && attr->args_size() == 1)
        if (const auto *word = dyn_cast<StringLiteral>((*attr->args_begin())->IgnoreImpCasts()))
          result = result.value_or(0) | effectsNamed(word->getString());
  return result;
}

Effects effectsWithoutBody(const FunctionDecl &function) {
  if (function.isTrivial() || function.isDefaulted())
    return 0;
  if (const unsigned id = function.getBuiltinID()) {
    const Builtin::Context &builtins = function.getASTContext().BuiltinInfo;
    if (builtins.isConst(id) || builtins.isConstWithoutErrnoAndExceptions(id) ||
        builtins.isConstWithoutExceptions(id))
      return 0;
    const StringRef name = function.getIdentifier() ? function.getName() : "";
    if (name.ends_with("memcpy") || name.ends_with("memset"))
      return 0;
    if (name.starts_with("__builtin_") && !name.contains("alloca") && !name.contains("printf") &&
        !name.contains("trap") && llvm::none_of(function.parameters(), [](const ParmVarDecl *one) {
          return one->getType()->isPointerType();
        }))
      return 0;
  }
  if (function.hasAttr<ConstAttr>())
    return 0;
  const bool library =
      function.getBuiltinID() || function.isImplicit() || inSystemHeader(*function.getFirstDecl());
  return effectsNamed("opaque") | (library ? 0 : kUnknown);
}

/// Strips members and elements, down to the whole object that `lvalue` is part of.
const Expr *wholeObject(const Expr *lvalue) {
  for (;;) {
    lvalue = lvalue->IgnoreParens();
    if (const auto *member = dyn_cast<MemberExpr>(lvalue)) {
      if (member->getMemberDecl()->getType()->isReferenceType() ||
          (member->isArrow() && !isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())))
        return lvalue;
      lvalue = member->getBase();
    } else if (const auto *element = dyn_cast<ArraySubscriptExpr>(lvalue)) {
      const Expr *array = element->getBase()->IgnoreParenImpCasts();
      if (!array->getType()->isArrayType())
        return lvalue;
      lvalue = array;
    } else if (const auto *name = dyn_cast<DeclRefExpr>(lvalue)) {
      const auto *part = dyn_cast<BindingDecl>(name->getDecl());
      if (!part || !part->getBinding())
        return lvalue;
      lvalue = part->getBinding();
    } else if (const auto *cast = dyn_cast<ImplicitCastExpr>(lvalue);
               cast && cast->getCastKind() != CK_LValueToRValue) {
      lvalue = cast->getSubExpr();
    } else {
      return lvalue;
    }
  }
}

bool isOwnVariable(const VarDecl *variable) {
  return variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType() &&
         spaceOf(*variable) == VariableSpace::Host;
}

Effects effectsOfVariable(const VarDecl &variable) {
  switch (spaceOf(variable)) {
  case VariableSpace::Builtin:
    return variable.getName() == "threadIdx" ? kThreadIdx : kBlockIdx;
  case VariableSpace::Shared:
    return kShared;
  default:
    return variable.isStaticLocal() && !variable.getType().isConstQualified() ? kStaticLocal : 0;
  }
}

Effects effectsOfNode(const Stmt &node) {
  if (volatileAccess(node))
    return kVolatile;
  if (const auto *reference = dyn_cast<DeclRefExpr>(&node)) {
    const auto *variable = dyn_cast<VarDecl>(reference->getDecl());
    return variable ? effectsOfVariable(*variable) : 0;
  }
  if (const auto *assembly = dyn_cast<GCCAsmStmt>(&node))
    return effectsOfAssembly(*assembly);
  if (isa<AtomicExpr>(node))
    return effectsNamed("atomic");
  if (isa<CXXNewExpr, CXXDeleteExpr>(node))
    return effectsNamed("opaque");
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, GotoStmt>(node) ? kLoop : 0;
}

/// The statements of a function whose values nothing takes.
std::set<const Stmt *> wholeStatements(const FunctionDecl &function) {
  std::set<const Stmt *> result, givingValues;
  forEachEvaluated(function, [&](const Stmt &node) {
    if (const auto *block = dyn_cast<CompoundStmt>(&node))
      result.insert(block->body_begin(), block->body_end());
    else if (const auto *branch = dyn_cast<IfStmt>(&node))
      result.insert({branch->getThen(), branch->getElse()});
    else if (const auto *loop = dyn_cast<ForStmt>(&node))
      result.insert(loop->getBody());
    else if (const auto *value = dyn_cast<StmtExpr>(&node))
      givingValues.insert(value->getSubStmt()->body_back());
  });
  std::erase_if(result, [&](const Stmt *one) { return givingValues.contains(one); });
  return result;
}

/// Whether it has an atomic other than atomicAdd or its like as a whole statement.
bool usesAtomic(const FunctionDecl &function) {
  std::multiset<const FunctionDecl *> atomics;
  for (const Call &call : callsIn(function))
    if (call.callee && (declaredEffects(*call.callee).value_or(0) & kAtomic))
      atomics.insert(call.callee->getCanonicalDecl());
  if (atomics.empty())
    return false;
  return std::cmp_less(
      std::ranges::count_if(
          wholeStatements(function),
          [&](const Stmt *stmt) {
            const auto *call = dyn_cast_or_null<CallExpr>(stmt);
            const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
            return callee && atomics.contains(callee->getCanonicalDecl()) &&
                   callee->getIdentifier() && callee->getName().starts_with("atomic") &&
                   callee->getDeclContext()->getRedeclContext()->isTranslationUnit();
          }),
      atomics.size());
}

} // namespace

bool isWritable(QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return !type.isConstQualified() ||
         (record && record->hasDefinition() && record->hasMutableFields());
}

const VarDecl *variableOf(const Expr &lvalue) {
  const auto *reference = dyn_cast<DeclRefExpr>(wholeObject(&lvalue));
  return reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

const Expr *volatileAccess(const Stmt &node) {
  const Expr *lvalue = nullptr;
  if (const auto *cast = dyn_cast<CastExpr>(&node);
      cast && cast->getCastKind() == CK_LValueToRValue)
    lvalue = cast->getSubExpr();
  else if (const auto *binary = dyn_cast<BinaryOperator>(&node); binary && binary->isAssignmentOp())
    lvalue = binary->getLHS();
  else if (const auto *unary = dyn_cast<UnaryOperator>(&node);
           unary && unary->isIncrementDecrementOp())
    lvalue = unary->getSubExpr();
  return lvalue && lvalue->getType().isVolatileQualified() && !isOwnVariable(variableOf(*lvalue))
             ? lvalue
             : nullptr;
}

Effects effectsNamed(StringRef word) {
  return llvm::StringSwitch<Effects>(word)
      .Case("pure", 0)
      .Case("reads", kReads)
      .Case("thread", kThreadIdx | kBlockIdx)
      .Case("atomic", kAtomic | kReads | kWrites)
      .Case("fence", kFence)
      .Case("barrier", kBarrier)
      .Case("warp", kWarp)
      .Case("waits", kSpins)
      .Default(kOpaque | kReads | kWrites | kThreadIdx | kBlockIdx);
}

const EffectAnalysis::Summary &EffectAnalysis::summary(const FunctionDecl &function) {
  const auto [entry, fresh] = summaries_.try_emplace(function.getCanonicalDecl());
  Summary &result = entry->second;
  if (!fresh)
    return result;
  const auto add = [&](Effects effects, SourceLocation location) {
    if (effects & ~result.own)
      result.sites.emplace_back(effects, location);
    result.own |= effects;
  };
  const FunctionDecl *definition = nullptr;
  const std::optional<Effects> declared = declaredEffects(function);
  if (declared || !function.hasBody(definition)) {
    add(declared ? *declared : effectsWithoutBody(function), function.getLocation());
    return result;
  }

  const auto scan = [&](const Stmt &node) {
    // Finding where a node begins takes as long as the node is deep.
    if (const Effects own = effectsOfNode(node))
      add(own | ((own & kAtomic) ? kUsesAtomic : 0), node.getBeginLoc());
    if (const auto *reference = dyn_cast<DeclRefExpr>(&node))
      if (const auto *variable = dyn_cast<VarDecl>(reference->getDecl());
          variable && spaceOf(*variable) == VariableSpace::Shared)
        result.shared.insert(variable);
  };
  forEachEvaluated(*definition, scan);
  add(usesAtomic(*definition) ? kUsesAtomic : 0, definition->getLocation());
  for (const Call &call : callsIn(*definition)) {
    if (call.kind == Call::Kind::Direct)
      result.callees.emplace_back(call.callee->getCanonicalDecl(), call.location);
    else
      add(effectsNamed("opaque") | (call.kind == Call::Kind::Indirect ? kUnknown : 0),
          call.location);
  }
  return result;
}

std::set<const FunctionDecl *> EffectAnalysis::calleesOf(const FunctionDecl &function) {
  std::set<const FunctionDecl *> reached;
  std::vector<const FunctionDecl *> pending{&function};
  while (!pending.empty()) {
    const Summary &next = summary(*pending.back());
    pending.pop_back();
    for (const auto &[callee, location] : next.callees)
      if (reached.insert(callee).second)
        pending.push_back(callee);
  }
  return reached;
}

Effects EffectAnalysis::withoutSpins(const FunctionDecl &function) {
  const FunctionDecl *key = function.getCanonicalDecl();
  if (const auto known = withoutSpins_.find(key); known != withoutSpins_.end())
    return known->second;
  Effects result = summary(function).own;
  for (const FunctionDecl *callee : calleesOf(function))
    result |= summary(*callee).own | (callee == key ? kRecursive : 0);
  return withoutSpins_[key] = result;
}

Effects EffectAnalysis::of(const FunctionDecl &function) {
  const FunctionDecl *key = function.getCanonicalDecl();
  if (const auto known = complete_.find(key); known != complete_.end())
    return known->second;
  Effects result = withoutSpins(function) | (waitingLoops(function).empty() ? 0 : kSpins);
  for (const FunctionDecl *callee : calleesOf(function))
    result |= (withoutSpins(*callee) & kRecursive) | (waitingLoops(*callee).empty() ? 0 : kSpins);
  return complete_[key] = result;
}

const std::vector<const Stmt *> &EffectAnalysis::waitingLoops(const FunctionDecl &function) {
  const auto [entry, fresh] = waitingLoops_.try_emplace(function.getCanonicalDecl());
  const FunctionDecl *definition = nullptr;
  if (fresh && (summary(function).own & kLoop) && function.hasBody(definition) &&
      (withoutSpins(function) & (kAtomic | kVolatile | kFence | kUnknown)))
    entry->second = findWaitingLoops(
        *definition->getBody(), [&](const FunctionDecl &callee) { return withoutSpins(callee); });
  return entry->second;
}

SourceLocation EffectAnalysis::find(const FunctionDecl &function, Effects wanted) {
  std::set<const FunctionDecl *> seen;
  SourceLocation result = function.getLocation();
  for (const FunctionDecl *next = &function; next && seen.insert(next).second;) {
    const FunctionDecl &current = *std::exchange(next, nullptr);
    if ((wanted & kSpins) && !waitingLoops(current).empty())
      return waitingLoops(current).front()->getBeginLoc();
    for (const auto &[effects, location] : summary(current).sites)
      if (effects & wanted)
        return current.hasBody() ? location : result;
    for (const auto &[callee, location] : summary(current).callees)
      if (of(*callee) & wanted) {
        result = location;
        next = inSystemHeader(*callee) ? nullptr : callee;
        break;
      }
  }
  return result;
}

std::vector<const FunctionDecl *> EffectAnalysis::bodiesRunBy(const FunctionDecl &function) {
  std::set<const FunctionDecl *> reached = calleesOf(function);
  reached.insert(function.getCanonicalDecl());
  std::vector<const FunctionDecl *> result;
  for (const FunctionDecl *one : reached)
    if (const FunctionDecl *definition = nullptr;
        !declaredEffects(*one) && one->hasBody(definition))
      result.push_back(definition);
  return result;
}

std::set<const VarDecl *> EffectAnalysis::sharedVariables(const FunctionDecl &function) {
  std::set<const VarDecl *> result = summary(function).shared;
  for (const FunctionDecl *callee : calleesOf(function))
    result.insert(summary(*callee).shared.begin(), summary(*callee).shared.end());
  return result;
}

} // namespace cu2cpp
