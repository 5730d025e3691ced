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

using plan::kHole;
using plan::Op;

/// Inlining that only helps stops once the kernel has this many statements.
constexpr size_t kInliningBudget = 1500;

bool mayHoldAddress(QualType type) {
  type = QualType(type->getBaseElementTypeUnsafe(), 0);
  if (type->isPointerType() || type->isReferenceType())
    return true;
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && record->hasDefinition() &&
         (llvm::any_of(record->fields(),
                       [](const FieldDecl *one) { return mayHoldAddress(one->getType()); }) ||
          llvm::any_of(record->bases(),
                       [](const CXXBaseSpecifier &one) { return mayHoldAddress(one.getType()); }));
}

/// Whether the callee has somewhere to leave the address of an argument.
bool mayKeepAddresses(const FunctionDecl &callee, QualType result) {
  const auto *method = dyn_cast<CXXMethodDecl>(&callee);
  const auto isWritable = [](QualType target) {
    return !target.isNull() && !target.isConstQualified() && mayHoldAddress(target);
  };
  return mayHoldAddress(result) ||
         (method && method->isInstance() && isWritable(method->getThisType()->getPointeeType())) ||
         llvm::any_of(callee.parameters(), [&](const ParmVarDecl *one) {
           return isWritable(one->getType()->getPointeeType());
         });
}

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

std::string holes(size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i)
    result += std::string(i ? ", " : "") + kHole;
  return result;
}

bool isLocalClosure(const Expr *source) {
  const CXXRecordDecl *record = source ? source->getType()->getAsCXXRecordDecl() : nullptr;
  const auto *around =
      record && record->isLambda() ? dyn_cast<FunctionDecl>(record->getDeclContext()) : nullptr;
  return around && spaceOf(*around) != FunctionSpace::Host;
}

/// An overloaded assignment works out its right side first, as the built-in one does.
bool goesRightToLeft(const Expr &call) {
  const auto *operation = dyn_cast<CXXOperatorCallExpr>(&call);
  return operation && operation->isAssignmentOp();
}

ArrayRef<const Expr *> withoutDefaults(ArrayRef<const Expr *> arguments) {
  return arguments.take_until([](const Expr *one) { return isa<CXXDefaultArgExpr>(one); });
}

} // namespace

Lifter::Value Lifter::call(const CallExpr &source) {
  const FunctionDecl *callee = source.getDirectCallee();
  if (!callee || isa<CUDAKernelCallExpr>(source))
    decline(callee ? "it launches a kernel" : "it calls through a pointer");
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

Lifter::Value Lifter::withArguments(const Expr &source, const FunctionDecl &callee,
                                    const Expr *object, ArrayRef<const Expr *> arguments) {
  const QualType type = source.getType();
  std::vector<const Expr *> sources(arguments.begin(), arguments.end());
  if (object)
    sources.insert(sources.begin(), object);
  const bool backwards = goesRightToLeft(source);
  Value result =
      node(Op::Call, type, "", backwards ? values({sources[1], sources[0]}) : values(sources));
  if (backwards)
    std::swap(result.operands[0], result.operands[1]);
  result.effects = effects_.of(callee);
  if (source.isPRValue() && result.type.kind == plan::Type::Record && mayHoldAddress(type) &&
      (result.effects & (effect::kLocalMemory | effect::kOpaque)))
    result.role = Value::Anchored;
  if (result.effects & effect::kCooperates)
    decline("it waits for other threads in '" + callee.getNameAsString() + "'");
  for (const VarDecl *variable : effects_.sharedVariables(callee))
    if (!variable->hasExternalStorage())
      sharedInCalls_.insert(variable);
  const bool keeps = mayKeepAddresses(callee, type);
  for (size_t i = 0; i < sources.size(); ++i) {
    Value &operand = result.operands[i];
    operand = detached(std::move(operand), *sources[i]);
    const size_t index = i - (object ? 1 : 0);
    QualType target = sources[i]->getType();
    if (object && i == 0 && target->isPointerType()) {
      target = target->getPointeeType();
      operand = plan::dereference(std::move(operand), typeOf(target));
    } else if (sources[i]->isPRValue()) {
      // A pointer is passed by value; what matters is the variable whose address it is, if any.
      const Value *inner = &operand;
      while (inner->op == Op::Cast)
        inner = inner->operands.data();
      if (!target->isPointerType() || (inner->op != Op::Address && inner->op != Op::Decay))
        continue;
      target = target->getPointeeType();
    } else if (index < callee.getNumParams() &&
               callee.getParamDecl(index)->getType()->isRValueReferenceType()) {
      if (isPlace(operand))
        operand.passing = Value::Modified;
      operand = node(Op::Call, target,
                     "static_cast<" + spell(names_.of(target), "a type") + " &&>(" + kHole + ')',
                     {std::move(operand)});
      continue;
    }
    const bool isVariable = plan::rootOf(operand) || sources[i]->isPRValue();
    operand.passing = keeps && isVariable          ? Value::Retained
                      : !target.isConstQualified() ? Value::Modified
                                                   : Value::Read;
    if (sources[i]->IgnoreImpCasts()->isXValue() && operand.op != Op::Variable)
      operand.passing = Value::Read;
  }
  return result;
}

std::string Lifter::formOfCall(const CallExpr &source, const FunctionDecl &callee,
                               size_t arguments) {
  const std::string what = "'" + callee.getNameAsString() + "'";
  if (!names_.canAccess(callee))
    decline(what + " is not public");
  const auto *method = dyn_cast<CXXMethodDecl>(&callee);
  const Expr *named = source.getCallee()->IgnoreParenImpCasts();
  ArrayRef<TemplateArgumentLoc> written;
  if (const auto *plain = dyn_cast<DeclRefExpr>(named))
    written = plain->template_arguments();
  else if (const auto *member = dyn_cast<MemberExpr>(named))
    written = member->template_arguments();
  std::vector<TemplateArgument> given;
  for (const TemplateArgumentLoc &one : written)
    given.push_back(one.getArgument());
  const std::string rest =
      (given.empty() ? "" : '<' + spell(names_.of(given), "a template argument") + '>') + '(' +
      holes(arguments) + ')';
  if (const auto *converts = dyn_cast<CXXConversionDecl>(&callee))
    return kHole + (".operator " + spell(names_.of(converts->getConversionType()), "a type")) +
           "()";
  if (method && method->isInstance() && !isa<CXXOperatorCallExpr>(source))
    return kHole + std::string(given.empty() ? "." : ".template ") + callee.getNameAsString() +
           rest;
  const Spelling name =
      deviceVersionOf(callee) && given.empty() ? deviceVersionOf(callee) : names_.of(callee);
  const auto *operation = dyn_cast<CXXOperatorCallExpr>(&source);
  // Only the arguments' types can lead to a friend, or to a function that comes after the kernel.
  const bool byArguments =
      callee.getFriendObjectKind() ||
      (!name && !method && llvm::any_of(source.arguments(), [&](const Expr *one) {
        const TagDecl *tag = one->getType()->getAsTagDecl();
        return tag && !names_.isDeclared(*tag);
      }));
  if (!operation)
    return (byArguments ? callee.getNameAsString() : spell(name, what)) + rest;
  if (!method && !byArguments && name != callee.getNameAsString())
    return spell(name, what) + rest;
  const std::string op = getOperatorSpelling(operation->getOperator()), hole(1, kHole);
  switch (operation->getOperator()) {
  case OO_Call:
    return hole + '(' + holes(arguments) + ')';
  case OO_Subscript:
    return hole + '[' + hole + ']';
  case OO_Arrow:
  case OO_PlusPlus:
  case OO_MinusMinus:
    return method ? hole + ".operator" + op + rest : "operator" + op + rest;
  default:
    return '(' +
           (source.getNumArgs() == 1 ? op + hole + ' ' : ' ' + hole + ' ' + op + ' ' + hole + ' ') +
           ')';
  }
}

Lifter::Value Lifter::opaque(const CallExpr &source, const FunctionDecl &callee, const Expr *object,
                             ArrayRef<const Expr *> arguments) {
  arguments = withoutDefaults(arguments);
  const std::string form = formOfCall(source, callee, arguments.size());
  Value result = withArguments(source, callee, object, arguments);
  result.text = form;
  result.isLvalue = source.isGLValue();
  if (const auto *method = dyn_cast<CXXMethodDecl>(&callee);
      method && object && method->isConst() &&
      !method->getParent()->lookup(callee.getDeclName()).isSingleResult())
    result.text.replace(form.find(kHole), 1, std::string("cu2cpp::asConst(") + kHole + ')');
  const bool isAtomic = callee.getIdentifier() && callee.getName().starts_with("atomic") &&
                        findQualifier(callee, "effect") &&
                        callee.getDeclContext()->getRedeclContext()->isTranslationUnit();
  if (isAtomic) {
    result.role = Value::Atomic;
    result.text = (form.starts_with("::") ? "" : "::") + form;
  } else if (callee.getIdentifier() && arguments.size() == 2 && result.type.isInteger() &&
             ast_.getSourceManager().isInSystemHeader(callee.getLocation())) {
    result.role = llvm::StringSwitch<Value::Role>(callee.getName())
                      .Case("min", Value::Least)
                      .Case("max", Value::Most)
                      .Default(Value::Unknown);
  }
  return result;
}

Lifter::Value Lifter::construct(const CXXConstructExpr &source) {
  const CXXConstructorDecl &constructor = *source.getConstructor();
  if (constructor.isCopyOrMoveConstructor() && (constructor.isTrivial() || source.isElidable()))
    return value(*source.getArg(0));
  const std::string name = spell(names_.of(source.getType().getUnqualifiedType()), "a type");
  if (source.getType().isDestructedType() || constructor.getAccess() != AS_public ||
      source.isStdInitListInitialization())
    decline("it makes a '" + name + "', which is no plain value");
  const ArrayRef<const Expr *> arguments = withoutDefaults({source.getArgs(), source.getNumArgs()});
  Value result = withArguments(source, constructor, nullptr, arguments);
  result.text = name + '(' + holes(arguments.size()) + ')';
  // With an empty body, it can only copy its arguments or keep their addresses.
  if (constructor.hasTrivialBody() && !(result.effects & effect::kWrites))
    for (Value &operand : result.operands)
      operand.passing = operand.passing == Value::Modified ? Value::Read : operand.passing;
  return result;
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
