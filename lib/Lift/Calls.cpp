#include "Lift/Lifter.h"

#include "Analysis/Arithmetic.h"
#include "Analysis/Assembly.h"
#include "Analysis/Calls.h"
#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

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
  return record && callee.getIdentifier() &&
         callee.getName() == "make_" + record->getNameAsString() &&
         callee.getASTContext().getSourceManager().isInSystemHeader(callee.getLocation()) &&
         callee.getNumParams() == std::distance(record->field_begin(), record->field_end());
}

/// __ldg and its like only tell a GPU which cache to use.
bool isHintedLoad(const FunctionDecl &callee) {
  constexpr StringRef kNames[] = {"__ldg", "__ldca", "__ldcs", "__ldlu"};
  return callee.getIdentifier() && llvm::is_contained(kNames, callee.getName()) &&
         callee.getASTContext().getSourceManager().isInSystemHeader(callee.getLocation());
}

/// `*pointer`, as a subscript if it can be, since the passes look for those.
plan::Expr loadFrom(plan::Expr pointer, const plan::Type &type) {
  while (pointer.op == Op::Cast && pointer.text.empty() && pointer.operands[0].type.isPointer())
    pointer = plan::Expr(pointer.operands[0]);
  if (pointer.op != Op::Binary || pointer.text != "+" || !pointer.operands[0].type.isPointer())
    return plan::dereference(std::move(pointer), type);
  pointer.op = Op::Index;
  pointer.text.clear();
  pointer.type = type;
  return pointer;
}

bool isLocalClosure(const Expr *source) {
  const CXXRecordDecl *record = source ? source->getType()->getAsCXXRecordDecl() : nullptr;
  const auto *around =
      record && record->isLambda() ? dyn_cast<FunctionDecl>(record->getDeclContext()) : nullptr;
  return around && spaceOf(*around) != FunctionSpace::Host;
}

} // namespace

Lifter::Value Lifter::call(const CallExpr &source) {
  const FunctionDecl *callee = source.getDirectCallee();
  if (!callee || isa<CUDAKernelCallExpr>(source))
    decline(callee ? "it launches a kernel" : "it calls through a pointer");
  if (isa<UserDefinedLiteral>(source))
    decline("it has a user-defined literal");
  if (std::optional<Value> result = collective(source, *callee))
    return *result;
  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  ArrayRef<const Expr *> arguments(source.getArgs(), source.getNumArgs());
  const Expr *object = nullptr;
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(&source))
    object = member->getImplicitObjectArgument();
  else if (method && isa<CXXOperatorCallExpr>(source))
    object = std::exchange(arguments, arguments.drop_front()).front();
  if (method && method->isTrivial() && method->getOverloadedOperator() == OO_Equal &&
      object->isGLValue()) {
    std::vector<Value> sides = values({arguments[0], object});
    return plan::assign(std::move(sides[1]), std::move(sides[0]));
  }
  if (const unsigned id = callee->getBuiltinID();
      id == Builtin::BImove || id == Builtin::BIforward || id == Builtin::BI__builtin_expect)
    return plan::explicitly(value(*arguments[0]));

  if (isHintedLoad(*callee))
    return loadFrom(value(*arguments[0]), typeOf(source.getType()));
  if (splitsSineAndCosine(*callee, arguments))
    return node(Op::Literal, source.getType(), "void()", {});
  if (makesVector(*callee) && holdsFloats(source.getType())) {
    std::vector<Value> parts = values(arguments);
    for (Value &part : parts)
      part = plan::explicitly(std::move(part));
    return node(Op::Call, source.getType(),
                typeOf(source.getType()).name + '{' + holes(arguments.size()) + '}',
                std::move(parts));
  }

  const Effects effects = effects_.of(*callee);
  const FunctionDecl *definition = callee->getDefinition();
  const bool possible = definition && definition->hasBody() && !findQualifier(*callee, "effect") &&
                        !(effects & effect::kRecursive) && !(method && method->isVirtual());
  if ((effects & effect::kCooperates) || isLocalClosure(object) ||
      llvm::any_of(arguments, isLocalClosure)) {
    if (!possible)
      decline("it calls '" + callee->getNameAsString() + "', which cannot be inlined");
    return inlined(source, *definition, object, arguments);
  }
  if (possible && gainsFromInlining(*definition)) {
    try {
      Value result;
      for (plan::Stmt &stmt :
           capture([&] { result = inlined(source, *definition, object, arguments); }))
        emit(std::move(stmt));
      return result;
    } catch (const plan::Declined &) { // NOLINT(bugprone-empty-catch): it stays a call.
    }
  }
  return opaque(source, *callee, object, arguments);
}

bool Lifter::splitsSineAndCosine(const FunctionDecl &callee, ArrayRef<const Expr *> arguments) {
  if (!callee.getIdentifier() || arguments.size() != 3 ||
      !callee.getDeclContext()->getRedeclContext()->isTranslationUnit() ||
      !(deviceVersionOf(callee) || ast_.getSourceManager().isInSystemHeader(callee.getLocation())))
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
  std::vector<Value> given = values(arguments);
  const Value angle = spill(std::move(given[0]), "angle");
  for (Value &pointer : llvm::drop_begin(given))
    if (pointer.op != Op::Address || pointer.operands[0].op != Op::Variable)
      pointer = spill(std::move(pointer), "result");
  for (size_t i = 0; i < 2; ++i)
    emit(plan::evaluate(plan::assign(plan::dereference(std::move(given[i + 1]), angle.type),
                                     plan::call(functions[i], {angle}, angle.type)),
                        place_));
  return true;
}

bool Lifter::gainsFromInlining(const FunctionDecl &callee) {
  using namespace effect;
  const Effects effects = effects_.of(callee);
  if (plan_.disabled.contains("inline") || size_ > kInliningBudget ||
      callee.hasAttr<NoInlineAttr>() || callee.isVariadic() || (effects & kStaticLocal))
    return false;
  if (ast_.getSourceManager().isInSystemHeader(callee.getLocation()))
    return (effects & (kThreadIdx | kBlockIdx)) && !(effects & kOpaque);
  // The compiler is told to inline the calls that remain, but not the calls inside those.
  const auto isUsers = [&](const Call &one) {
    return one.callee && !ast_.getSourceManager().isInSystemHeader(one.callee->getLocation());
  };
  if (holdsFloats(callee.getReturnType()) || llvm::any_of(callsIn(callee), isUsers) ||
      llvm::any_of(callee.parameters(),
                   [](const ParmVarDecl *one) { return holdsFloats(one->getType()); }))
    return true;
  // Other arithmetic on floats reads better as a call, but the analysis must see into indices.
  const QualType result = callee.getReturnType();
  const auto *method = dyn_cast<CXXMethodDecl>(&callee);
  return effects != 0 || result->isIntegerType() || result->isPointerType() ||
         result->isReferenceType() || result->isVoidType() ||
         (method && method->isInstance() && !method->isConst());
}

Lifter::Value Lifter::argument(const ParmVarDecl &parameter, const Expr &source) {
  const std::string name = localName(parameter, "argument");
  if (parameter.getType().isDestructedType())
    decline("'" + name + "' has a destructor");
  Value given = value(source);
  if (parameter.getType()->isReferenceType() || given.op == Op::Closure)
    return bind(std::move(given), source, name);
  plan::Variable &copy = addVariable(name, typeOf(parameter.getType()));
  emit(plan::declare(copy, std::move(given), place_));
  return plan::read(copy);
}

Lifter::Value Lifter::inlined(const CallExpr &source, const FunctionDecl &callee,
                              const Expr *object, ArrayRef<const Expr *> arguments) {
  std::optional<Value> right;
  if (goesRightToLeft(source))
    right = argument(*callee.parameters().back(), *arguments.back());
  Frame inner;
  const auto *own = object ? dyn_cast<CXXThisExpr>(object->IgnoreParenImpCasts()) : nullptr;
  // A member of a base must see the base, whose names the derived class may hide.
  if (own &&
      own->getType()->getPointeeCXXRecordDecl() == object->getType()->getPointeeCXXRecordDecl()) {
    inner.self = frame_.self;
  } else if (object) {
    Value self = value(*object);
    if (self.op == Op::Closure)
      inner = closures_[self.constant.value_or(0)];
    else if (const QualType type = object->getType(); type->isPointerType())
      inner.self =
          plan::dereference(spill(std::move(self), "self"), typeOf(type->getPointeeType()));
    else if (!type->getAsCXXRecordDecl()->isLambda())
      inner.self = bind(std::move(self), *object, "self");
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
    for (const Stmt *stmt : llvm::drop_end(body->body()))
      statement(stmt);
    Value result = value(*last->getRetValue());
    // A copy that is returned must not change with its original.
    return type->isReferenceType() || !type->isRecordType() || result.op == Op::Call
               ? plan::explicitly(std::move(result))
               : spill(std::move(result), "result");
  }
  if (!type->isVoidType()) {
    frame_.result = &addVariable(
        "result",
        typeOf(type->isReferenceType() ? ast_.getPointerType(type.getNonReferenceType()) : type));
    const CXXRecordDecl *record = type->getAsCXXRecordDecl();
    if (!frame_.result->type.plain || (record && !record->hasDefaultConstructor()))
      decline("the result of '" + callee.getNameAsString() + "' cannot be kept");
    emit(plan::declare(*frame_.result, std::nullopt, place_));
  }
  emitScope(frame_.returnLabel, "inCall", bodyOf(body));
  if (!frame_.result)
    return node(Op::Literal, type, "void()", {});
  return type->isReferenceType()
             ? plan::dereference(plan::read(*frame_.result), typeOf(type.getNonReferenceType()))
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
    if (capture.getCaptureKind() == LCK_ByCopy)
      captured.bindings[decl] = spill(value(*init), decl->getNameAsString());
    else if (source.isInitCapture(&capture))
      captured.bindings[decl] = bind(value(*init), *init, decl->getNameAsString());
  }
  closures_.push_back(std::move(captured));
  Value result;
  result.op = Op::Closure;
  result.constant = closures_.size() - 1;
  return result;
}

void Lifter::assembly(const GCCAsmStmt &stmt) {
  const PtxTranslation ptx = translateAssembly(stmt);
  Value result = node(Op::Call, ast_.VoidTy, "[](", values(operandsOf(stmt)));
  result.effects = effectsOfAssembly(stmt);
  if (!ptx.error.empty() || (result.effects & effect::kCooperates))
    decline("its inline PTX waits for other threads");
  for (unsigned i = 0; i < result.operands.size(); ++i) {
    const bool output = i < stmt.getNumOutputs();
    result.text +=
        std::string(i ? ", " : "") + (output ? "auto &" : "const auto ") + operandName(i);
    result.operands[i].passing = output ? Value::Modified : Value::Read;
  }
  result.text += ") { " + ptx.statements + " }(" + holes(result.operands.size()) + ')';
  emit(plan::evaluate(std::move(result), place_));
}

} // namespace cu2cpp
