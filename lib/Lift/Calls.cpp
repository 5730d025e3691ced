// Decides what becomes of each call, and inlines those that should be.
#include "Lift/Lifter.h"

#include "Analysis/Arithmetic.h"
#include "Analysis/Assembly.h"
#include "Analysis/Calls.h"
#include "Analysis/Invoker.h"
#include "Analysis/Spaces.h"
#include "Plan/Budget.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cu2cpp {
namespace {

using plan::Op;

/// Inlining that only helps stops once the kernel has this many statements.
constexpr size_t kInliningBudget = 1500;

/// Such a struct is passed in vector registers, and Clang does not vectorise a loop that has those.
bool holdsFloats(QualType type) {
  const RecordDecl *record = type->getAsRecordDecl();
  return record && llvm::any_of(record->fields(), [](const FieldDecl *one) {
           return one->getType()->getBaseElementTypeUnsafe()->isSpecificBuiltinType(
                      BuiltinType::Float) ||
                  holdsFloats(one->getType());
         });
}

/// As make_float2 is.
bool makesVector(const FunctionDecl &callee) {
  const RecordDecl *record = callee.getReturnType()->getAsRecordDecl();
  return record && callee.getName() == "make_" + record->getNameAsString() &&
         callee.getNumParams() == std::distance(record->field_begin(), record->field_end());
}

/// `*pointer`, as a subscript if it can be, since the passes look for those.
plan::Expr loadFrom(plan::Expr pointer) {
  if (pointer.op == Op::Convert && pointer.inner().type.isPointer() &&
      pointer.inner().type->element() == pointer.type->element())
    return loadFrom(std::move(pointer.inner()));
  return pointer.op == Op::Add
             ? plan::subscript(std::move(pointer.left()), std::move(pointer.right()))
             : plan::dereference(std::move(pointer));
}

bool isLocalClosure(const Expr *source) {
  const CXXRecordDecl *record = source ? source->getType()->getAsCXXRecordDecl() : nullptr;
  const auto *around =
      record && record->isLambda() ? dyn_cast<FunctionDecl>(record->getDeclContext()) : nullptr;
  return around && spaceOf(*around) != FunctionSpace::Host;
}

/// As std::min and CUDA's own are on two integers of one type.
bool isIntegerExtreme(const FunctionDecl &callee) {
  const ASTContext &ast = callee.getASTContext();
  const QualType type = callee.getReturnType().getNonReferenceType();
  return (callee.getName() == "min" || callee.getName() == "max") && callee.getNumParams() == 2 &&
         type->isBuiltinType() && type->isIntegerType() && ast.getTypeSize(type) <= 64 &&
         llvm::all_of(callee.parameters(), [&](const ParmVarDecl *one) {
           return ast.hasSameUnqualifiedType(one->getType().getNonReferenceType(), type);
         });
}

/// Whether `later` may change what `operand` names, after a reference is bound to it.
bool mayChangeBound(const Expr &operand, const Expr &later, const ASTContext &ast) {
  return operand.isGLValue() && !isa<MaterializeTemporaryExpr>(operand.IgnoreParenNoopCasts(ast)) &&
         later.HasSideEffects(ast);
}

/// The function that a constant expression names or points to, or null.
const FunctionDecl *constantFunction(const Expr &source, const ASTContext &ast) {
  Expr::EvalResult result;
  const bool isKnown = source.getType()->isFunctionType() ? source.EvaluateAsLValue(result, ast)
                                                          : source.EvaluateAsRValue(result, ast);
  return isKnown && !result.HasSideEffects && result.Val.isLValue()
             ? dyn_cast_or_null<FunctionDecl>(
                   result.Val.getLValueBase().dyn_cast<const ValueDecl *>())
             : nullptr;
}

/// An algorithm or a comparison of the standard library or Thrust, or a part of one. A function of
/// numbers alone is a math function, whose operands and result its caller flushes.
bool isGenericLibraryCode(const FunctionDecl &function) {
  static const llvm::Regex kName("^(std|__gnu_cxx)::|^thrust::(operator[=!<>]|min$|max$|detail::)");
  const auto isNumber = [](const ParmVarDecl *one) { return one->getType()->isArithmeticType(); };
  return function.isTemplateInstantiation() && !llvm::all_of(function.parameters(), isNumber) &&
         kName.match(function.getQualifiedNameAsString());
}

/// Whether a call that stayed a call would miss what --ftz asks of the callee.
bool flushesOnlyInlined(const FunctionDecl &callee, const LiftContext &context) {
  if (!context.flushed || context.flushed->count() == 0 || !isGenericLibraryCode(callee))
    return false;
  FlushPoints points;
  for (const FunctionDecl *body : context.effects.bodiesRunBy(callee))
    if (isGenericLibraryCode(*body))
      points.addFrom(*body, context.effects);
  return points.count() != 0;
}

} // namespace

Lifter::Value Lifter::call(const CallExpr &source, Want want) {
  const FunctionDecl *callee = source.getDirectCallee();
  if (isa<CUDAKernelCallExpr>(source))
    decline("it launches a kernel");
  if (!callee || &behindInvoker(*callee) != callee)
    return indirectCall(source);
  if (isa<UserDefinedLiteral>(source))
    decline("it has a user-defined literal");
  CallParts parts = partsOf(source);
  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  // The object of a static member is still evaluated.
  const Expr *named = source.getCallee()->IgnoreParenImpCasts();
  if (const auto *access = dyn_cast<MemberExpr>(named); access && !parts.object)
    discard(*access->getBase());
  else if (!access && !isa<DeclRefExpr>(named))
    return indirectCall(source);
  if (parts.object && method && method->isStatic())
    discard(*std::exchange(parts.object, nullptr));

  if (std::optional<Value> result = collective(source, *callee))
    return std::move(*result);
  if (liftsTileOperation(source, *callee))
    return Value();
  if (isReferenceCast(*callee))
    return want == Want::Value ? load(*parts.arguments[0]) : place(*parts.arguments[0]);
  if (method && method->isTrivial() && method->getOverloadedOperator() == OO_Equal &&
      goesRightToLeft(source) && plan::isPlain(types_.of(parts.object->getType()))) {
    const bool readsLast = mayChangeBound(*parts.arguments[0], *parts.object, ast_);
    std::vector<Value> sides = inOrder(
        {{parts.arguments[0], readsLast ? Want::Place : Want::Value}, {parts.object, Want::Place}});
    const Place target = want == Want::Nothing ? sides[1] : freeze(sides[1], "target");
    emit(plan::assign(target, std::move(sides[0]), site_));
    return target;
  }
  if (want != Want::Place)
    if (std::optional<Value> result = libraryCall(source, *callee, parts.arguments))
      return std::move(*result);

  const Effects effects = context_.effects.of(*callee);
  const FunctionDecl *definition = callee->getDefinition();
  const bool possible = definition && definition->hasBody() && !findQualifier(*callee, "effect") &&
                        !(effects & effect::kRecursive) && !(method && method->isVirtual()) &&
                        !callee->isVariadic() && !callee->isTrivial();
  if ((effects & effect::kCooperates) || isLocalClosure(parts.object) ||
      llvm::any_of(parts.arguments, isLocalClosure) || flushesOnlyInlined(*callee, context_)) {
    if (!definition)
      decline("it calls a function whose body is not known here");
    if (!possible)
      decline("it calls '" + callee->getNameAsString() + "', which cannot be inlined");
    return inlined(source, *definition, parts);
  }
  if (possible && !notInlinable_.contains(definition) && gainsFromInlining(*definition)) {
    try {
      Value result;
      emit(capture([&] { result = inlined(source, *definition, parts); }));
      return result;
    } catch (const plan::Declined &) {
      notInlinable_.insert(definition);
    }
  }
  return withInlineFetch(keptCall(source, *callee, parts, want), *callee);
}

Lifter::Value Lifter::functionValue(const Expr &source) {
  const Expr &bare = *source.IgnoreParenImpCasts();
  const auto *prefix = dyn_cast<UnaryOperator>(&bare);
  const auto *name = dyn_cast<DeclRefExpr>(&bare);
  if (const Expr *inner = unwrapped(bare))
    return functionValue(*inner);
  if (prefix && (prefix->getOpcode() == UO_Deref || prefix->getOpcode() == UO_AddrOf) &&
      prefix->getSubExpr()->getType()->getPointeeOrArrayElementType()->isFunctionType())
    return functionValue(*prefix->getSubExpr());
  if (const auto bound = name ? frame_.bindings.find(name->getDecl()) : frame_.bindings.end();
      bound != frame_.bindings.end() && functions_.contains(bound->second.variable))
    return bound->second;
  const auto *function = name ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr;
  if (!function)
    function = constantFunction(bare, ast_);
  if (!function)
    decline("it uses a pointer to a function that is not known here");
  plan::Variable &address =
      plan_.add("function", types_.of(source.getType()), plan::Variable::Object);
  functions_[&address] = function;
  return plan::read(address);
}

Lifter::Value Lifter::indirectCall(const CallExpr &source) {
  const FunctionDecl &callee =
      behindInvoker(*functions_.at(functionValue(*source.getCallee()).variable));
  const FunctionDecl *definition = callee.getDefinition();
  // Such a function takes a pointer so that one copy of it serves many lambdas.
  if (isLambdaCallOperator(&callee) && frame_.function->hasAttr<NoInlineAttr>())
    decline("it hands a lambda to a __noinline__ function as a pointer");
  // The analysis of the kernel could not see where the call leads.
  if (!definition || findQualifier(callee, "effect") || callee.isVariadic() ||
      (context_.effects.of(callee) & (effect::kSpins | effect::kRecursive)))
    decline("it calls '" + callee.getNameAsString() + "' through a pointer, and cannot inline it");
  return inlined(source, *definition, partsOf(source));
}

/// The functions of CUDA and of the C library that the plan has better words for.
std::optional<Lifter::Value> Lifter::libraryCall(const CallExpr &source, const FunctionDecl &callee,
                                                 Arguments arguments) {
  const unsigned id = callee.getBuiltinID();
  if (id == Builtin::BIalloca || id == Builtin::BI__builtin_alloca)
    decline("it calls alloca");
  // The operand of an assumption is not evaluated.
  if (id == Builtin::BI__builtin_assume || id == Builtin::BI__builtin_unreachable)
    return Value();
  if (id == Builtin::BI__builtin_expect)
    return inOrder({{arguments[0], Want::Value}, {arguments[1], Want::Value}})[0];
  if (splitsSineAndCosine(callee, arguments))
    return Value();
  if (!callee.getIdentifier() || isa<CXXMethodDecl>(callee) ||
      !(isCudas(callee) || (callee.isInStdNamespace() && isLibrary(callee))))
    return std::nullopt;
  // These only tell a GPU which cache to use.
  constexpr StringRef kHintedLoads[] = {"__ldg", "__ldca", "__ldcs", "__ldlu"};
  if (llvm::is_contained(kHintedLoads, callee.getName()) && types_.of(source.getType())->copyable)
    return loadFrom(value(*arguments[0]));
  const bool isExtreme = isIntegerExtreme(callee);
  if (!isExtreme && !(makesVector(callee) && holdsFloats(source.getType())))
    return std::nullopt;
  std::vector<std::pair<const Expr *, Want>> sources;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const bool readsLast = llvm::any_of(arguments.drop_front(i + 1), [&](const Expr *later) {
      return mayChangeBound(*arguments[i], *later, ast_);
    });
    sources.emplace_back(arguments[i], readsLast ? Want::Place : Want::Value);
  }
  std::vector<Value> operands = inOrder(sources);
  if (isExtreme)
    return plan::call(callee.getName() == "min" ? plan::Intrinsic::Min : plan::Intrinsic::Max,
                      std::move(operands), types_.of(source.getType()));
  std::vector<const plan::Field *> fields;
  for (const FieldDecl *field : source.getType()->getAsRecordDecl()->fields())
    fields.push_back(&types_.fieldFor(*field));
  return aggregate(source.getType(), std::move(operands),
                   std::string(fields.size(), plan::kValueHole), fields);
}

bool Lifter::splitsSineAndCosine(const FunctionDecl &callee, Arguments arguments) {
  if (!callee.getIdentifier() || arguments.size() != 3 ||
      !callee.getDeclContext()->getRedeclContext()->isTranslationUnit() ||
      !(deviceVersionOf(callee) || isCudas(callee)))
    return false;
  using Pair = std::array<const char *, 2>;
  const Pair functions =
      llvm::StringSwitch<Pair>(callee.getName())
          .Cases("sincos", "sincosf", {"cu2cpp::device::sin", "cu2cpp::device::cos"})
          .Cases("sincospi", "sincospif", {"::sinpi", "::cospi"})
          .Case("__sincosf", {"::__sinf", "::__cosf"})
          .Default({});
  if (!functions[0])
    return false;
  std::vector<Value> given = inOrder(
      {{arguments[0], Want::Value}, {arguments[1], Want::Value}, {arguments[2], Want::Value}});
  const Value angle = spill(std::move(given[0]), "angle");
  const std::array<Place, 2> targets = {freeze(plan::dereference(std::move(given[1])), "sine"),
                                        freeze(plan::dereference(std::move(given[2])), "cosine")};
  for (size_t i = 0; i < 2; ++i)
    emit(plan::assign(targets[i],
                      pureCall(functions[i],
                               functions[i] + ('(' + std::string(1, plan::kValueHole)) + ')',
                               {angle}, angle.type),
                      site_));
  return true;
}

bool Lifter::gainsFromInlining(const FunctionDecl &callee) {
  using namespace effect;
  const Effects effects = context_.effects.of(callee);
  const QualType result = callee.getReturnType();
  // Passing such an object to a call would copy it once more than the source does.
  if (llvm::any_of(callee.parameters(), [&](const ParmVarDecl *one) {
        return one->getType()->isRecordType() && !types_.of(one->getType())->copyable;
      }))
    return true;
  // Its body may be all that the kernel can name of it.
  if (!isLibrary(callee) && !isa<CXXMethodDecl>(callee) && !callee.getFriendObjectKind() &&
      !names_.of(callee))
    return true;
  if (plan_.disabled.contains("inline") || statements_ > kInliningBudget ||
      callee.hasAttr<NoInlineAttr>() || (effects & kStaticLocal))
    return false;
  // A reference that a call returns keeps its argument in memory.
  if (isLibrary(callee))
    return ((effects & (kThreadIdx | kBlockIdx)) || result->isReferenceType()) &&
           !(effects & kOpaque);
  // The compiler is told to inline the calls that remain, but not the calls inside those.
  const auto isUsers = [&](const Call &one) { return one.callee && !isLibrary(*one.callee); };
  if (holdsFloats(result) || llvm::any_of(callsIn(callee), isUsers) ||
      llvm::any_of(callee.parameters(),
                   [](const ParmVarDecl *one) { return holdsFloats(one->getType()); }))
    return true;
  // Other arithmetic on floats reads better as a call, but the analysis must see into indices.
  const CallSummary &summary = context_.summaries.of(callee);
  const auto touches = [](Uses uses) { return (uses & ~use::kReads) != 0; };
  return effects != 0 || summary.memory || summary.needsFrame || summary.isPartial ||
         touches(summary.self) || llvm::any_of(summary.parameters, touches) ||
         result->isIntegerType() || result->isPointerType() || result->isReferenceType() ||
         result->isVoidType();
}

Lifter::Place Lifter::argument(const ParmVarDecl &parameter, const Expr &source) {
  const std::string name = localName(parameter, "argument");
  if (parameter.getType().isDestructedType())
    decline("'" + name + "' has a destructor");
  return parameter.getType()->isReferenceType() ? freeze(place(source), name)
                                                : plan::read(materialize(value(source), name));
}

Lifter::Value Lifter::inlined(const CallExpr &source, const FunctionDecl &callee,
                              const CallParts &parts) {
  const auto deeper = descend(expressionDepth_, plan::kMostExpressionDepth);
  const auto &[object, arguments] = parts;
  std::optional<Place> right;
  if (goesRightToLeft(source))
    right = argument(*callee.parameters().back(), *arguments.back());
  Frame inner;
  if (object) {
    const Place self = freeze(object->getType()->isPointerType() ? plan::dereference(value(*object))
                                                                 : place(*object),
                              "self");
    if (const auto captured = closures_.find(self.variable); captured != closures_.end())
      inner = captured->second;
    else if (const auto &method = cast<CXXMethodDecl>(callee); method.getParent()->isLambda())
      inner = capturesOf(method, self);
    else
      inner.self = self;
  }
  for (const auto &[parameter, given] : llvm::zip(callee.parameters(), arguments))
    inner.bindings[parameter] =
        right && given == arguments.back() ? *right : argument(*parameter, *given);
  inner.function = &callee;
  inner.result = nullptr;
  inner.returnLabel = ++labels_;
  const llvm::SaveAndRestore enter(frame_, std::move(inner));
  return inlinedBody(callee);
}

Lifter::Value Lifter::inlinedBody(const FunctionDecl &callee) {
  const auto *body = dyn_cast<CompoundStmt>(callee.getBody());
  if (!body)
    decline("'" + callee.getNameAsString() + "' has an unusual body");
  const QualType type = callee.getReturnType();
  const auto *last = body->body_empty() ? nullptr : dyn_cast<ReturnStmt>(body->body_back());
  unsigned returns = 0;
  forEachEvaluated(body, [&](const Stmt &node) { returns += isa<ReturnStmt>(node); });
  if (last && returns == 1 && !type->isVoidType()) {
    liftSequence(ArrayRef(body->body_begin(), body->body_end()).drop_back());
    // A local that is returned is the caller's object itself, as compilers have it.
    if (const VarDecl *local = last->getNRVOCandidate(); local && local->isNRVOVariable())
      if (const Place &named = frame_.bindings[local];
          named.op == Op::Variable && named.variable->isLocal()) {
        results_.insert(named.variable);
        return named;
      }
    return type->isReferenceType() ? place(*last->getRetValue()) : value(*last->getRetValue());
  }
  if (!type->isVoidType()) {
    frame_.result = &addVariable("result", type->isReferenceType()
                                               ? types_.pointerTo(type.getNonReferenceType())
                                               : types_.of(type));
    // A local that points into itself would be left behind.
    if (!plan::isPlain(frame_.result->type) || (type->isRecordType() && mayHoldAddress(type) &&
                                                context_.summaries.of(callee).keepsOwnAddress))
      decline("the result of '" + callee.getNameAsString() + "' cannot be kept");
    emit(plan::declare(*frame_.result, std::nullopt, site_));
  }
  emitScope(frame_.returnLabel, "inCall", bodyOf(body));
  if (!frame_.result)
    return Value();
  return type->isReferenceType() ? plan::dereference(plan::read(*frame_.result))
                                 : plan::read(*frame_.result);
}

Lifter::Value Lifter::closure(const LambdaExpr &source) {
  if (source.isMutable())
    decline("it has a mutable lambda");
  Frame captured = frame_;
  for (const auto &[capture, init] : llvm::zip(source.captures(), source.capture_inits())) {
    if (capture.getCaptureKind() == LCK_StarThis)
      decline("a lambda copies *this");
    if (!capture.capturesVariable())
      continue;
    const ValueDecl *decl = capture.getCapturedVar();
    const auto *variable = dyn_cast<VarDecl>(decl);
    if (variable && spaceOf(*variable) == VariableSpace::Shared)
      continue;
    const std::string name = localName(*decl, "captured");
    if (capture.getCaptureKind() == LCK_ByCopy) {
      // Copies of the lambda share this one.
      if (const CXXRecordDecl *record = init->getType()->getAsCXXRecordDecl();
          record && record->hasMutableFields())
        decline("a lambda copies an object that can change");
      captured.bindings[decl] = plan::read(materialize(value(*init), name));
    } else if (source.isInitCapture(&capture)) {
      captured.bindings[decl] = freeze(place(*init), name);
    }
  }
  plan::Variable &lambda = plan_.add("lambda", types_.of(source.getType()), plan::Variable::Object);
  closures_[&lambda] = std::move(captured);
  return plan::read(lambda);
}

void Lifter::assembly(const GCCAsmStmt &stmt) {
  const PtxTranslation ptx = translateAssembly(stmt);
  if (liftsWarpMatrix(stmt, ptx))
    return;
  const Effects effects = effectsOfAssembly(stmt);
  if (!ptx.error.empty() || (effects & effect::kCooperates))
    decline("its inline PTX waits for other threads");
  std::vector<std::pair<const Expr *, Want>> sources;
  for (const Expr *one : operandsOf(stmt))
    sources.emplace_back(one, sources.size() < stmt.getNumOutputs() ? Want::Place : Want::Value);
  std::vector<Value> operands = inOrder(sources);
  std::vector<plan::Passing> passing;
  std::string parameters, holes;
  for (unsigned i = 0; i < operands.size(); ++i) {
    const bool isOutput = i < stmt.getNumOutputs();
    if (isOutput)
      operands[i] = addressOf(std::move(operands[i]), sources[i].first->getType());
    passing.push_back(isOutput ? plan::Passing::Changes : plan::Passing::Value);
    parameters +=
        std::string(i ? ", " : "") + (isOutput ? "auto &" : "const auto ") + operandName(i);
    holes += std::string(i ? ", " : "") + (isOutput ? plan::kPointeeHole : plan::kValueHole);
  }
  Value result = pureCall("asm", "[](" + parameters + ") { " + ptx.statements + " }(" + holes + ')',
                          std::move(operands), plan::Type());
  plan_.callees.back().effects = effects;
  plan_.callees.back().passing = std::move(passing);
  complete(std::move(result), Want::Nothing);
}

} // namespace cu2cpp
