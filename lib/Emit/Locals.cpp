#include "Emit/Locals.h"

#include "Analysis/Calls.h"
#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ParentMap.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// Follows a variable's name outwards, to learn what becomes of the variable.
class Usage {
public:
  Usage(const DeclRefExpr &name, const ParentMap &parents, CallSummaries &summaries)
      : parents_(parents), summaries_(summaries) {
    for (const Stmt *place = &name; place;)
      place = step(*place);
  }

  bool writes = false, isLent = false, escapes = false;

private:
  const Stmt *escape() {
    escapes = true;
    return nullptr;
  }

  /// Returns the next expression that stands for the variable or a part of it, if there is one.
  const Stmt *step(const Stmt &place) {
    const Stmt *parent = parents_.getParent(&place);
    if (!parent || isa<DeclStmt, ReturnStmt>(parent))
      return escape();
    writes = writes || isa<AsmStmt>(parent);
    if (!isa<Expr>(parent) || isa<UnaryExprOrTypeTraitExpr>(parent))
      return nullptr;
    if (isa<ParenExpr, FullExpr, ConditionalOperator>(parent))
      return parent;
    if (const auto *conversion = dyn_cast<CastExpr>(parent))
      return convert(*conversion);
    if (const auto *member = dyn_cast<MemberExpr>(parent))
      return select(*member);
    if (const auto *unary = dyn_cast<UnaryOperator>(parent)) {
      if (!unary->isIncrementDecrementOp())
        return unary->getOpcode() == UO_AddrOf ? pass(*unary) : escape();
      writes = true;
      return unary->isPrefix() ? unary : nullptr;
    }
    if (const auto *binary = dyn_cast<BinaryOperator>(parent)) {
      if (binary->isCommaOp() && !binary->isTypeDependent())
        return binary->getLHS() == &place ? nullptr : binary;
      if (!binary->isAssignmentOp() || binary->getLHS() != &place)
        return escape();
      writes = true;
      return binary;
    }
    // What a lambda does with a capture shows in its body, unless that has another name for it.
    if (const auto *lambda = dyn_cast<LambdaExpr>(parent))
      return llvm::any_of(lambda->captures(),
                          [&](const LambdaCapture &one) { return lambda->isInitCapture(&one); })
                 ? escape()
                 : nullptr;
    return pass(place);
  }

  const Stmt *convert(const CastExpr &conversion) {
    switch (conversion.getCastKind()) {
    case CK_LValueToRValue:
    case CK_ToVoid:
      return nullptr;
    case CK_NoOp:
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
    case CK_LValueBitCast:
      return &conversion;
    case CK_ArrayToPointerDecay: {
      const Stmt *parent = parents_.getParent(&conversion);
      return isa_and_nonnull<ArraySubscriptExpr>(parent) ? parent : pass(conversion);
    }
    default:
      return escape();
    }
  }

  const Stmt *select(const MemberExpr &member) {
    const ValueDecl &decl = *member.getMemberDecl();
    const auto *method = dyn_cast<CXXMethodDecl>(&decl);
    if (!method || method->isStatic())
      return isa<FieldDecl>(decl) && !decl.getType()->isReferenceType() ? &member : nullptr;
    const auto *call = dyn_cast_or_null<CallExpr>(parents_.getParent(&member));
    return call && !method->isVirtual() ? lend(summaries_.of(*method).self, *call) : escape();
  }

  /// For the variable, or its address, where that may be an argument.
  const Stmt *pass(const Stmt &argument) {
    const auto *parent = dyn_cast_or_null<Expr>(parents_.getParent(&argument));
    const FunctionDecl *callee = nullptr;
    CallParts parts;
    if (const auto *made = dyn_cast_or_null<CXXConstructExpr>(parent)) {
      if (made->getConstructor()->isTrivial())
        return nullptr;
      callee = made->getConstructor();
      parts.arguments = {made->getArgs(), made->getNumArgs()};
    } else if (const auto *call = dyn_cast_or_null<CallExpr>(parent);
               call && !isa<CUDAKernelCallExpr>(call)) {
      callee = call->getDirectCallee();
      parts = partsOf(*call);
    }
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
    if (!callee || (method && method->isVirtual()))
      return escape();
    // A closure that holds only references has no part whose address its body could take.
    if (method && parts.object == &argument && method->getParent()->isLambda() &&
        llvm::all_of(method->getParent()->captures(),
                     [](const LambdaCapture &one) { return one.getCaptureKind() == LCK_ByRef; }))
      return nullptr;
    const CallSummary &summary = summaries_.of(*callee);
    if (parts.object == &argument)
      return lend(summary.self, *parent);
    const size_t index = llvm::find(parts.arguments, &argument) - parts.arguments.begin();
    return index < std::min(parts.arguments.size(), summary.parameters.size())
               ? lend(summary.parameters[index], *parent)
               : escape();
  }

  const Stmt *lend(Uses uses, const Expr &call) {
    isLent = true;
    writes = writes || (uses & use::kWrites);
    if ((uses & use::kKeeps) || ((uses & use::kReturns) && !call.isGLValue()))
      return escape();
    return (uses & use::kReturns) ? &call : nullptr;
  }

  const ParentMap &parents_;
  CallSummaries &summaries_;
};

/// Parents first, with the bodies of lambdas.
void forEachNode(const Stmt *root, llvm::function_ref<void(const Stmt &)> visit) {
  if (!root)
    return;
  visit(*root);
  for (const Stmt *child : root->children())
    forEachNode(child, visit);
}

bool isThreadIdx(const ValueDecl &decl) {
  const auto *variable = dyn_cast<VarDecl>(&decl);
  return variable && spaceOf(*variable) == VariableSpace::Builtin &&
         variable->getName() == "threadIdx";
}

bool isOwnVariable(const VarDecl &variable) {
  return variable.hasLocalStorage() && spaceOf(variable) == VariableSpace::Host &&
         !variable.getType()->isReferenceType();
}

bool readsMemory(const Expr &source) {
  const Expr &place = *source.IgnoreParenImpCasts();
  if (const auto *choice = dyn_cast<ConditionalOperator>(&place))
    return readsMemory(*choice->getTrueExpr()) || readsMemory(*choice->getFalseExpr());
  if (const auto *update = dyn_cast<BinaryOperator>(&place); update && update->isAssignmentOp())
    return readsMemory(*update->getLHS());
  const VarDecl *variable = variableOf(place);
  // An element counts, since its index may be out of bounds where the program would not read it.
  bool isIndexed = false;
  forEachEvaluated(&place, [&](const Stmt &node) { isIndexed |= isa<ArraySubscriptExpr>(node); });
  return !variable || isIndexed ||
         !(isOwnVariable(*variable) || spaceOf(*variable) == VariableSpace::Builtin ||
           (!variable->getType()->isReferenceType() &&
            variable->isUsableInConstantExpressions(variable->getASTContext()) &&
            !variable->getType()->isRecordType()));
}

/// The operand that an assignment, `++` or `--` changes; null for any other node.
const Expr *targetOf(const Stmt &node) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&node); binary && binary->isAssignmentOp())
    return binary->getLHS();
  const auto *unary = dyn_cast<UnaryOperator>(&node);
  return unary && unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
}

/// Whether a call could trap if it were made where the program does not make it. Only device
/// functions of the user's get a GPU's division.
bool mayDivideByZero(const FunctionDecl &function, EffectAnalysis &effects) {
  bool divides = false;
  for (const FunctionDecl *one : effects.bodiesRunBy(function))
    if (spaceOf(*one) == FunctionSpace::Host ||
        one->getASTContext().getSourceManager().isInSystemHeader(one->getLocation()))
      forEachEvaluated(*one, [&](const Stmt &node) {
        const auto *operation = dyn_cast<BinaryOperator>(&node);
        divides |= operation && llvm::is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign},
                                                   operation->getOpcode());
      });
  return divides;
}

SmallVector<const Stmt *> headOf(const Stmt &control) {
  if (const auto *branch = dyn_cast<IfStmt>(&control))
    return {branch->getInit(), branch->getCond()};
  if (const auto *loop = dyn_cast<ForStmt>(&control))
    return {loop->getInit(), loop->getCond(), loop->getInc()};
  if (const auto *loop = dyn_cast<WhileStmt>(&control))
    return {loop->getCond()};
  if (const auto *loop = dyn_cast<DoStmt>(&control))
    return {loop->getCond()};
  return {};
}

/// Clang keeps only the value of a vector type's size, so no walk of its tree finds these.
std::vector<unsigned> namesInVectorSizes(const Stmt &body, const SourceLog &log) {
  std::vector<unsigned> names;
  const TokenRange range = log.rangeOf(body.getSourceRange()).value_or(TokenRange{});
  unsigned endOfAttributes = 0; // Elsewhere, vector_size may be a function of the user's.
  for (unsigned i = range.first; i < range.last; ++i) {
    if (log.tokens[i].kind == tok::kw___attribute ||
        (log.tokens[i].kind == tok::l_square && log.tokens[i + 1].kind == tok::l_square))
      endOfAttributes = log.closing(i + 1);
    if (i > endOfAttributes || StringRef(log.tokens[i].spelling).trim('_') != "vector_size" ||
        log.tokens[i + 1].kind != tok::l_paren)
      continue;
    for (const unsigned end = log.closing(++i); i < end; ++i)
      if (log.tokens[i].kind == tok::identifier &&
          !llvm::is_contained({tok::period, tok::arrow, tok::coloncolon}, log.tokens[i - 1].kind))
        names.push_back(i);
  }
  return names;
}

/// The innermost local that is in scope at the token, and has it for a name.
const VarDecl *lookUp(unsigned token, const std::map<unsigned, Local> &locals,
                      const SourceLog &log) {
  for (const auto &[name, local] : llvm::reverse(locals))
    if (name < token && token < local.endOfScope &&
        log.tokens[name].spelling == log.tokens[token].spelling)
      return local.written;
  return nullptr;
}

} // namespace

void Inputs::merge(const Inputs &other) {
  unknown |= other.unknown;
  thread |= other.thread;
  memory |= other.memory;
  floats |= other.floats;
  updates |= other.updates;
}

bool Local::isStatic() const {
  return !written->hasLocalStorage() || spaceOf(*written) != VariableSpace::Host;
}

bool Local::isReference() const {
  return llvm::any_of(instances,
                      [](const VarDecl *one) { return one->getType()->isReferenceType(); });
}

bool Local::isScalar() const {
  return llvm::all_of(instances, [](const VarDecl *one) { return one->getType()->isScalarType(); });
}

bool Local::changes() const {
  return (escapes || !writes.empty()) && llvm::any_of(instances, [](const VarDecl *one) {
           return isOwnVariable(*one) && isWritable(one->getType());
         });
}

KernelLocals::KernelLocals(const FunctionText &kernel, const SourceLog &log,
                           EffectAnalysis &effects)
    : log_(log), effects_(effects), summaries_(effects) {
  readText(*kernel.written);
  for (const FunctionDecl *instance : kernel.instances)
    readInstance(*instance);
}

const Local *KernelLocals::at(unsigned token) const {
  const auto found = byToken_.find(token);
  return found == byToken_.end() ? nullptr : found->second;
}

std::vector<const Local *> KernelLocals::in(TokenRange range) const {
  std::vector<const Local *> result;
  for (auto one = byToken_.lower_bound(range.first);
       one != byToken_.end() && one->first <= range.last; ++one)
    result.push_back(one->second);
  return result;
}

Inputs KernelLocals::inputsOfHead(const Stmt &control) const {
  const auto found = heads_.find(control.getBeginLoc());
  return found == heads_.end() ? Inputs() : found->second;
}

Local *KernelLocals::localFor(const ValueDecl &decl) {
  const auto *binding = dyn_cast<BindingDecl>(&decl);
  const auto *variable = dyn_cast_or_null<VarDecl>(binding ? binding->getDecomposedDecl() : &decl);
  const auto name =
      variable && !variable->isImplicit() ? log_.indexOf(variable->getLocation()) : std::nullopt;
  const auto found = name ? locals_.find(*name) : locals_.end();
  return found == locals_.end() ? nullptr : &found->second;
}

void KernelLocals::declare(const VarDecl &variable, const Stmt &scope) {
  const std::optional<unsigned> name = log_.indexOf(variable.getLocation());
  if (!name || variable.isImplicit())
    return;
  Local &local = locals_[*name];
  local.written = &variable;
  local.name = *name;
  local.endOfScope = log_.indexOf(scope.getEndLoc()).value_or(log_.tokens.size());
  byToken_[*name] = &local;
  mayHideThreadIdx_ = mayHideThreadIdx_ && log_.tokens[*name].spelling != "threadIdx";
}

void KernelLocals::readText(const FunctionDecl &written) {
  for (const ParmVarDecl *parameter : written.parameters())
    declare(*parameter, *written.getBody());
  std::vector<TokenRange> innerFunctions; // Lambdas and local classes.
  const auto noteInner = [&](SourceRange place) {
    if (const auto range = log_.rangeOf(place))
      innerFunctions.push_back(*range);
  };
  forEachNode(written.getBody(), [&](const Stmt &scope) {
    for (const Stmt *child : scope.children())
      if (const auto *declaration = dyn_cast_or_null<DeclStmt>(child))
        for (const Decl *decl : declaration->decls()) {
          if (const auto *variable = dyn_cast<VarDecl>(decl))
            declare(*variable, scope);
          else if (isa<RecordDecl>(decl))
            noteInner(decl->getSourceRange());
        }
    if (const auto *lambda = dyn_cast<LambdaExpr>(&scope)) {
      noteInner(lambda->getSourceRange());
      for (const ParmVarDecl *parameter : lambda->getCallOperator()->parameters())
        declare(*parameter, *lambda);
    }
  });
  const auto mention = [&](unsigned token, const ValueDecl &decl) {
    Local *local = localFor(decl);
    const bool isInner = llvm::any_of(innerFunctions, [&](TokenRange inner) {
      return inner.first <= token && token <= inner.last && (!local || local->name < inner.first);
    });
    mayHideThreadIdx_ = mayHideThreadIdx_ && !(isInner && isThreadIdx(decl));
    if (local && byToken_.try_emplace(token, local).second)
      local->mentions.push_back(token);
    if (local)
      local->isCaptured = local->isCaptured || isInner;
  };
  // This walk also reaches the names in types.
  forEachStatement(written, [&](const Stmt &node) {
    const auto *name = dyn_cast<DeclRefExpr>(&node);
    if (const auto token = name ? log_.indexOf(name->getLocation()) : std::nullopt)
      mention(*token, *name->getDecl());
  });
  for (const unsigned token : namesInVectorSizes(*written.getBody(), log_))
    if (const VarDecl *variable = lookUp(token, locals_, log_))
      mention(token, *variable);
}

void KernelLocals::readInitialiser(const VarDecl &instance) {
  Local *local = localFor(instance);
  if (!local)
    return;
  local->instances.push_back(&instance);
  const QualType type = instance.getType();
  if (instance.isTemplated()) // It is inside a generic lambda.
    return;
  if (!isa<ParmVarDecl>(instance) &&
      !instance.isUsableInConstantExpressions(instance.getASTContext()))
    local->initialiser.merge(inputsOf(instance.getInit()));
  bool &isPinned = local->isPinned;
  isPinned |= isa<DecompositionDecl>(instance) ||
              (!type->isReferenceType() &&
               !type.isTriviallyCopyableType(instance.getASTContext()) && !type->isScalarType());
  forEachEvaluated(
      isa<ParmVarDecl>(instance) ? nullptr : instance.getInit(), [&](const Stmt &node) {
        const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&node);
        const auto *made = dyn_cast<CXXConstructExpr>(&node);
        isPinned |= isa<CXXThisExpr>(node) || (temporary && temporary->getExtendingDecl()) ||
                    (made && !made->getConstructor()->isTrivial() &&
                     (summaries_.of(*made->getConstructor()).self & use::kKeeps));
        // The result of a call is made in the variable itself.
        const auto *call = dyn_cast<CallExpr>(&node);
        isPinned |=
            call && call->isPRValue() && type->getBaseElementTypeUnsafe()->isRecordType() &&
            call->getType()->isRecordType() && mayHoldAddress(call->getType()) &&
            (!call->getDirectCallee() || summaries_.of(*call->getDirectCallee()).keepsOwnAddress);
      });
}

void KernelLocals::readInstance(const FunctionDecl &instance) {
  for (const ParmVarDecl *parameter : instance.parameters())
    readInitialiser(*parameter);
  const ParentMap parents(instance.getBody());
  // Of the whole expression. One inside a lambda or a statement expression may not be run at all.
  const auto inputsAround = [&](const Stmt *node) {
    while (isa_and_nonnull<Expr>(parents.getParent(node)))
      node = parents.getParent(node);
    for (const Stmt *outer = parents.getParent(node); outer; outer = parents.getParent(outer))
      if (isa<Expr>(outer))
        return Inputs{.unknown = true};
    return inputsOf(node);
  };
  forEachNode(instance.getBody(), [&](const Stmt &node) {
    for (const Stmt *part : headOf(node))
      if (!isa_and_nonnull<DeclStmt>(part))
        heads_[node.getBeginLoc()].merge(inputsOf(part));
    if (const auto *declaration = dyn_cast<DeclStmt>(&node))
      for (const Decl *decl : declaration->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          readInitialiser(*variable);
    const auto *name = dyn_cast<DeclRefExpr>(&node);
    Local *local = name ? localFor(*name->getDecl()) : nullptr;
    if (!local && !(name && isThreadIdx(*name->getDecl())))
      return;
    const Usage usage(*name, parents, summaries_);
    if (!local) {
      mayHideThreadIdx_ = mayHideThreadIdx_ && !usage.escapes;
      return;
    }
    local->escapes |= usage.escapes;
    local->isLent |= usage.isLent;
    if (usage.writes)
      local->writes[log_.indexOf(name->getLocation()).value_or(0)].merge(inputsAround(name));
  });
}

bool KernelLocals::changesNothing(const FunctionDecl &function) {
  const CallSummary &summary = summaries_.of(function);
  const auto changes = [](Uses uses) { return (uses & (use::kWrites | use::kKeeps)) != 0; };
  return !(effects_.of(function) & ~(effect::kThreadIdx | effect::kBlockIdx)) &&
         summary.memory == 0 && !summary.isPartial && llvm::none_of(summary.parameters, changes) &&
         (isa<CXXConstructorDecl>(function) || !changes(summary.self));
}

Inputs KernelLocals::inputsOf(const Stmt *root) {
  Inputs result;
  forEachEvaluated(root, [&](const Stmt &node) { result.merge(ownInputsOf(node)); });
  return result;
}

Inputs KernelLocals::ownInputsOf(const Stmt &node) {
  const auto *value = dyn_cast<Expr>(&node);
  if (!value || value->isInstantiationDependent())
    return {.unknown = true};
  Inputs result{.floats = value->isPRValue() && value->getType()->isFloatingType()};
  if (const Expr *target = targetOf(node)) {
    const auto *name = dyn_cast<DeclRefExpr>(target->IgnoreParens());
    const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    result.updates = true;
    result.unknown = !variable || !isOwnVariable(*variable);
  } else if (const auto *name = dyn_cast<DeclRefExpr>(&node)) {
    result.thread = isThreadIdx(*name->getDecl());
  } else if (const auto *conversion = dyn_cast<CastExpr>(&node)) {
    const CastKind kind = conversion->getCastKind();
    result.memory = (kind == CK_LValueToRValue || kind == CK_LValueToRValueBitCast) &&
                    readsMemory(*conversion->getSubExpr());
  } else if (const auto *member = dyn_cast<MemberExpr>(&node)) {
    result.memory = member->getMemberDecl()->getType()->isReferenceType();
  } else if (const auto *call = dyn_cast<CallExpr>(&node)) {
    const FunctionDecl *callee = call->getDirectCallee();
    const auto isNumber = [](const Expr *one) {
      return one->isPRValue() && one->getType()->isArithmeticType();
    };
    result.unknown = !callee || partsOf(*call).object || !isNumber(call) ||
                     !llvm::all_of(call->arguments(), isNumber) || !changesNothing(*callee);
    result.memory = !result.unknown && mayDivideByZero(*callee, effects_);
    result.thread = callee && (effects_.of(*callee) & effect::kThreadIdx);
  } else {
    result.unknown =
        !isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr,
             CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr, CXXScalarValueInitExpr,
             SubstNonTypeTemplateParmExpr, SizeOfPackExpr, TypeTraitExpr, ParenExpr, InitListExpr,
             UnaryOperator, BinaryOperator, ConditionalOperator, ArraySubscriptExpr>(node);
  }
  return result;
}

bool KernelLocals::isBarrier(const Stmt &statement) {
  const auto *value = dyn_cast<Expr>(&statement);
  const auto *call = value ? dyn_cast<CallExpr>(value->IgnoreImplicit()->IgnoreParens()) : nullptr;
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  if (!callee || call->isInstantiationDependent() || isa<CUDAKernelCallExpr>(call) ||
      (effects_.of(*callee) & (effect::kBarrier | effect::kRecursive)) != effect::kBarrier)
    return false;
  bool isIdle = true; // The arguments, which go with the call.
  forEachEvaluated(value, [&](const Stmt &node) {
    std::vector<Call> calls;
    if (const auto *part = dyn_cast<Expr>(&node);
        !part || !part->isPRValue() || !part->isEvaluatable(callee->getASTContext()))
      appendCalls(node, calls);
    isIdle =
        isIdle && !targetOf(node) && llvm::all_of(calls, [&](const Call &one) {
          return one.kind == Call::Kind::Direct && (&node == call || changesNothing(*one.callee));
        });
  });
  if (!isIdle)
    return false;
  if (findQualifier(*callee, "effect"))
    return callee->getReturnType()->isVoidType(); // The others count votes.
  const auto *body = dyn_cast_or_null<CompoundStmt>(callee->getBody());
  return body && body->size() == 1 && isBarrier(*body->body_front());
}

} // namespace cu2cpp
