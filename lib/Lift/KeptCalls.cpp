// Calls that stay calls: how each is spelt, and what it may do to its arguments.
#include "Lift/Lifter.h"

#include "Analysis/Arithmetic.h"
#include "Analysis/Spaces.h"
#include "Lowering/Walk.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cu2cpp {
namespace {

using plan::kHole;
using plan::Op;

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
  const auto hasRoom = [](QualType target) {
    return !target.isNull() && isWritable(target) && mayHoldAddress(target);
  };
  return mayHoldAddress(result) ||
         (method && method->isInstance() && hasRoom(method->getThisType()->getPointeeType())) ||
         llvm::any_of(callee.parameters(), [&](const ParmVarDecl *one) {
           return hasRoom(one->getType()->getPointeeType());
         });
}

bool onlyReadsArguments(const CXXConstructorDecl &constructor) {
  return constructor.hasTrivialBody() &&
         llvm::none_of(constructor.inits(), [&](const CXXCtorInitializer *one) {
           return one->getInit()->HasSideEffects(constructor.getASTContext());
         });
}

/// Whether the types of the arguments had a say in which function is called.
bool isChosenByTypes(const Expr &call, const FunctionDecl &callee) {
  if (callee.getPrimaryTemplate())
    return true;
  if (const auto *made = dyn_cast<CXXConstructExpr>(&call))
    return made->hadMultipleCandidates();
  const Expr *named = cast<CallExpr>(call).getCallee()->IgnoreParenImpCasts();
  const auto *plain = dyn_cast<DeclRefExpr>(named);
  const auto *member = dyn_cast<MemberExpr>(named);
  return plain ? plain->hadMultipleCandidates() : member && member->hadMultipleCandidates();
}

/// Whether `passed` could choose another overload as `operand`, since our variables are never const
/// or temporary.
bool losesConst(const Expr &passed, const plan::Expr &operand) {
  const Expr &written = *passed.IgnoreParenImpCasts();
  if (operand.op == Op::Decay)
    return written.getType().isConstQualified() && plan::rootOf(operand.operands[0]);
  if (!passed.isGLValue() || !passed.getType().isConstQualified())
    return false;
  if (!written.isLValue())
    return plan::rootOf(operand);
  return written.getType().isConstQualified() &&
         !(isa<ArraySubscriptExpr>(written) && !plan::rootOf(operand));
}

/// Whether an overload declared after the call could take it over, once the call is in the kernel.
bool hasLaterRival(const CallExpr &call, const FunctionDecl &callee) {
  const ASTContext &ast = callee.getASTContext();
  const auto matches = [&](const Expr *argument, const ParmVarDecl *parameter) {
    return ast.hasSameUnqualifiedType(argument->IgnoreParenImpCasts()->getType(),
                                      parameter->getType().getNonReferenceType());
  };
  const bool exact = std::ranges::equal(call.arguments(), callee.parameters(), matches);
  if (isa<CXXMethodDecl>(callee) || (exact && !callee.getPrimaryTemplate()))
    return false;
  const auto suits = [&](const Expr *argument, const ParmVarDecl *parameter) {
    return matches(argument, parameter) ||
           (!exact && argument->getType()->isArithmeticType() &&
            parameter->getType().getNonReferenceType()->isArithmeticType());
  };
  const auto isRival = [&](const Decl *one) {
    const auto *other = dyn_cast<FunctionDecl>(one);
    return other && !declaresSameEntity(other, &callee) &&
           ast.getSourceManager().isBeforeInTranslationUnit(call.getExprLoc(),
                                                            other->getFirstDecl()->getLocation()) &&
           std::ranges::equal(call.arguments(), other->parameters(), suits);
  };
  return llvm::any_of(callee.getDeclContext()->getRedeclContext()->lookup(callee.getDeclName()),
                      isRival);
}

/// Whether calling a virtual function on the object as written runs that very function.
bool reachesItself(const CallExpr &call, const CXXMethodDecl &method, const Expr *object) {
  const auto *named = dyn_cast<MemberExpr>(call.getCallee()->IgnoreParens());
  return !(named && named->hasQualifier()) &&
         declaresSameEntity(method.getDevirtualizedMethod(object, false), &method);
}

void wrapHole(std::string &text, size_t index, const std::string &function) {
  size_t at = text.find(kHole);
  while (index-- > 0)
    at = text.find(kHole, at + 1);
  text.replace(at, 1, function + '(' + kHole + ')');
}

/// Leaves out the constant defaults. The passes must see what any other reads or does.
ArrayRef<const Expr *> withoutDefaults(ArrayRef<const Expr *> arguments, const ASTContext &ast) {
  while (!arguments.empty() && isa<CXXDefaultArgExpr>(arguments.back()) &&
         arguments.back()->isEvaluatable(ast))
    arguments = arguments.drop_back();
  return arguments;
}

} // namespace

std::string Lifter::holes(size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i)
    result += std::string(i ? ", " : "") + kHole;
  return result;
}

bool Lifter::goesRightToLeft(const Expr &call) {
  const auto *operation = dyn_cast<CXXOperatorCallExpr>(&call);
  return operation && operation->isAssignmentOp();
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
  const bool launders = (effects_.of(callee) & effect::kLaunders) != 0;
  result.effects = effects_.of(callee) & ~effect::kLaunders;
  if (source.isPRValue() && result.type.kind == plan::Type::Record && mayHoldAddress(type) &&
      (result.effects & (effect::kLocalMemory | effect::kOpaque)))
    result.role = Value::Anchored;
  if (result.effects & effect::kCooperates)
    decline("it waits for other threads in '" + callee.getNameAsString() + "'");
  for (const VarDecl *variable : effects_.sharedVariables(callee))
    if (!variable->hasExternalStorage())
      sharedInCalls_.insert(variable);
  const bool keeps = mayKeepAddresses(callee, type) || launders;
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
    operand.passing = keeps && isVariable              ? Value::Retained
                      : isWritable(target) || launders ? Value::Modified
                                                       : Value::Read;
    if (sources[i]->IgnoreImpCasts()->isXValue() && !isPlace(operand))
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
  // A qualifier keeps the arguments' namespaces out of the lookup.
  if (const auto *plain = dyn_cast<DeclRefExpr>(named);
      plain && plain->hasQualifier() && !byArguments && name == callee.getNameAsString() &&
      llvm::any_of(source.arguments(),
                   [](const Expr *one) { return !one->getType()->isArithmeticType(); }))
    return "::" + *name + rest;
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

void Lifter::keepOverload(Value &call, const Expr &source, const FunctionDecl &callee,
                          const Expr *object, ArrayRef<const Expr *> arguments) {
  if (const auto *method = dyn_cast<CXXMethodDecl>(&callee); method && object) {
    if (method->getRefQualifier() == RQ_RValue)
      wrapHole(call.text, 0,
               "static_cast<" + spell(names_.of(object->getType()), "a type") + " &&>");
    else if (method->isConst() &&
             !method->getParent()->lookup(callee.getDeclName()).isSingleResult())
      wrapHole(call.text, 0, "cu2cpp::asConst");
  }
  if (!isChosenByTypes(source, callee))
    return;
  for (size_t i = 0, hole = object ? 1 : 0; i < arguments.size(); ++i, ++hole) {
    const QualType written = arguments[i]->IgnoreParenImpCasts()->getType();
    if (losesConst(*arguments[i], call.operands[hole]))
      wrapHole(call.text, hole, "cu2cpp::asConst");
    else if (call.operands[hole].op == Op::Address && written->isPointerType() &&
             written->getPointeeType().isConstQualified())
      wrapHole(call.text, hole, "static_cast<" + spell(names_.of(written), "a type") + '>');
  }
}

Lifter::Value Lifter::opaque(const CallExpr &source, const FunctionDecl &callee, const Expr *object,
                             ArrayRef<const Expr *> arguments) {
  if (const auto *method = dyn_cast<CXXMethodDecl>(&callee);
      method && method->isVirtual() && !reachesItself(source, *method, object))
    decline("it calls a virtual function through a base");
  // We know a local struct by a copy of its definition, which the callee does not return.
  if (const CXXRecordDecl *record = source.getType()->getAsCXXRecordDecl();
      record && record->isLocalClass() && record->isLocalClass() != frame_.function &&
      record->isLocalClass() != &kernel_)
    decline("'" + callee.getNameAsString() + "' returns a local struct");
  if (frame_.function != &kernel_ && hasLaterRival(source, callee))
    decline("'" + callee.getNameAsString() + "' is overloaded after the call");
  arguments = withoutDefaults(arguments, ast_);
  const std::string form = formOfCall(source, callee, arguments.size());
  Value result = withArguments(source, callee, object, arguments);
  result.text = form;
  result.isLvalue = source.isGLValue();
  keepOverload(result, source, callee, object, arguments);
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
  const ArrayRef<const Expr *> arguments =
      withoutDefaults({source.getArgs(), source.getNumArgs()}, ast_);
  Value result = withArguments(source, constructor, nullptr, arguments);
  result.text = name + '(' + holes(arguments.size()) + ')';
  keepOverload(result, source, constructor, nullptr, arguments);
  if (onlyReadsArguments(constructor) && !(result.effects & effect::kWrites))
    for (Value &operand : result.operands)
      operand.passing = operand.passing == Value::Modified ? Value::Read : operand.passing;
  return result;
}

} // namespace cu2cpp
