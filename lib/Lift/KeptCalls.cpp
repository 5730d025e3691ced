// Calls that stay calls: what each may do, and how it is spelt.
//
// The host compiler resolves the call again. Each operand is given exactly its parameter's type and
// category, so that no other overload can be a better match.
#include "Lift/Lifter.h"

#include "Analysis/Arithmetic.h"
#include "Analysis/Spaces.h"
#include "Lift/Copies.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cu2cpp {
namespace {

using plan::Intrinsic;
using plan::Passing;

DeclContextLookupResult overloadsOf(const FunctionDecl &callee) {
  const DeclContext *scope = callee.getDeclContext()->getRedeclContext();
  // The namespace around an inline one has the names of both.
  while (scope->isInlineNamespace())
    scope = scope->getParent()->getRedeclContext();
  return scope->lookup(callee.getDeclName());
}

/// Whether the types of the operands have a say in which function is called.
bool isChosenByTypes(const FunctionDecl &callee) {
  return callee.getPrimaryTemplate() || callee.getFriendObjectKind() ||
         !overloadsOf(callee).isSingleResult() ||
         (callee.isOverloadedOperator() && !isa<CXXMethodDecl>(callee));
}

/// Whether another overload would take this argument as a reference that is not const. Whether it
/// matches then depends on more than the argument's type.
bool hasRivalByReference(const FunctionDecl &callee, size_t index) {
  return llvm::any_of(overloadsOf(callee), [&](const NamedDecl *one) {
    const FunctionDecl *other = one->getUnderlyingDecl()->getAsFunction();
    // A pack takes all the arguments from its own place on.
    const size_t count = other ? other->getNumParams() : 0;
    const bool inPack =
        count > 0 && index >= count - 1 && other->parameters().back()->isParameterPack();
    const QualType type = inPack ? other->parameters().back()->getType().getNonPackExpansionType()
                          : index < count ? other->getParamDecl(index)->getType()
                                          : QualType();
    return !type.isNull() && !other->isImplicit() && type->isReferenceType() &&
           !type->getPointeeType().isConstQualified();
  });
}

/// Whether an overload declared after the call could take it over, once the call is in the kernel.
/// Only a template, or a call that leaves out an argument, can lose to another exact match.
bool hasLaterRival(const CallExpr &call, const FunctionDecl &callee) {
  const ASTContext &ast = callee.getASTContext();
  const SourceManager &sources = ast.getSourceManager();
  const auto matches = [&](const ParmVarDecl *own, const ParmVarDecl *other) {
    return other->getType()->isDependentType() ||
           ast.hasSameUnqualifiedType(own->getType().getNonReferenceType(),
                                      other->getType().getNonReferenceType());
  };
  const size_t given = llvm::count_if(call.arguments(),
                                      [](const Expr *one) { return !isa<CXXDefaultArgExpr>(one); });
  const auto isRival = [&](const NamedDecl *one) {
    const FunctionDecl *other = one->getAsFunction();
    return other && !declaresSameEntity(one, callee.getPrimaryTemplate()) &&
           !declaresSameEntity(one, &callee) && !sources.isInSystemHeader(other->getLocation()) &&
           sources.isBeforeInTranslationUnit(call.getExprLoc(),
                                             other->getFirstDecl()->getLocation()) &&
           std::ranges::equal(callee.parameters().take_front(given),
                              other->parameters().take_front(given), matches);
  };
  return (callee.getPrimaryTemplate() || given < call.getNumArgs()) &&
         !isa<CXXMethodDecl>(callee) && llvm::any_of(overloadsOf(callee), isRival);
}

/// Whether the argument is written with another type than the one that its parameter takes.
bool isConverted(const Expr *argument) {
  const QualType written = argument->IgnoreUnlessSpelledInSource()->getType();
  return !written->isArrayType() && written->getCanonicalTypeUnqualified() !=
                                        argument->getType()->getCanonicalTypeUnqualified();
}

/// Whether another template of the user's could be deduced from arguments that are converted first.
bool hasRivalTemplate(const FunctionDecl &callee, size_t arguments) {
  const SourceManager &sources = callee.getASTContext().getSourceManager();
  return callee.getPrimaryTemplate() &&
         llvm::any_of(overloadsOf(callee), [&](const NamedDecl *one) {
           const auto *other = dyn_cast<FunctionTemplateDecl>(one->getUnderlyingDecl());
           return other && !declaresSameEntity(other, callee.getPrimaryTemplate()) &&
                  !sources.isInSystemHeader(other->getLocation()) &&
                  other->getTemplatedDecl()->getMinRequiredArguments() <= arguments &&
                  other->getTemplatedDecl()->getNumParams() >= arguments;
         });
}

/// Whether it is a friend that takes no object of the class that defines it.
bool isStrangersFriend(const FunctionDecl &callee) {
  const auto *host = dyn_cast<CXXRecordDecl>(callee.getLexicalDeclContext());
  return callee.getFriendObjectKind() && host &&
         llvm::none_of(callee.parameters(), [&](const ParmVarDecl *one) {
           return declaresSameEntity(one->getType().getNonReferenceType()->getAsCXXRecordDecl(),
                                     host);
         });
}

/// Whether calling a virtual function on the object as written runs that very function.
bool reachesItself(const CallExpr &call, const CXXMethodDecl &method, const Expr *object) {
  const auto *named = dyn_cast<MemberExpr>(call.getCallee()->IgnoreParens());
  return !(named && named->hasQualifier()) &&
         declaresSameEntity(method.getDevirtualizedMethod(object, false), &method);
}

bool isTemporary(const Expr &source) {
  const auto *conversion = dyn_cast<CastExpr>(&source);
  const Expr *inner = conversion && conversion->getCastKind() == CK_NoOp ? conversion->getSubExpr()
                                                                         : unwrapped(source);
  return inner ? isTemporary(*inner) : isa<MaterializeTemporaryExpr>(source);
}

Intrinsic atomicFor(const FunctionDecl &callee) {
  const QualType type = callee.getReturnType();
  if (!callee.getIdentifier() || !findQualifier(callee, "effect") || !type->isBuiltinType() ||
      !callee.getDeclContext()->getRedeclContext()->isTranslationUnit() ||
      callee.getASTContext().getTypeSize(type) > 64)
    return Intrinsic::None;
  // Additions to a run may be made under a lock, which the host's atomics would not take.
  if (callee.getName() == "atomicAdd_system")
    return Intrinsic::None;
  // Every scope is served as the widest.
  return llvm::StringSwitch<Intrinsic>(callee.getName().split('_').first)
#define ATOMIC(kind) .Case("atomic" #kind, Intrinsic::Atomic##kind)
#define INTRINSIC(identity, spelling, effects)
#include "Plan/Intrinsics.def"
      .Default(Intrinsic::None);
}

Effects effectsFor(Uses uses) {
  return ((uses & use::kReads) ? effect::kReads : 0) |
         ((uses & use::kWrites) ? effect::kWrites : 0);
}

} // namespace

struct Lifter::Operand {
  const Expr *source;
  QualType parameter; ///< For the object, a reference. Null for an extra argument of printf's kind.
  Uses uses;
  std::optional<size_t> index; ///< None for the object.
  /// The callee takes a reference, and cannot tell a copy from the object itself.
  bool passesCopy = false;

  bool isReference() const { return !parameter.isNull() && parameter->isReferenceType(); }
};

bool Lifter::goesRightToLeft(const Expr &call) {
  const auto *operation = dyn_cast<CXXOperatorCallExpr>(&call);
  return operation && operation->isAssignmentOp();
}

std::string Lifter::holeFor(const Operand &operand, const FunctionDecl &callee) {
  std::string hole(1, operand.isReference() && !operand.passesCopy ? plan::kPointeeHole
                                                                   : plan::kValueHole);
  const QualType type = operand.parameter;
  if (type.isNull())
    return hole;
  const auto castTo = [&] {
    return "static_cast<" + spell(names_.of(type), "a type") + ">(" + hole + ')';
  };
  if (type->isRValueReferenceType())
    return castTo();
  if (!isChosenByTypes(callee))
    return hole;
  // Our variables, and their addresses, are never const.
  const QualType target = type->getPointeeType();
  const std::string asConst = "cu2cpp::asConst(" + hole + ')';
  if (type->isReferenceType())
    return target.isVolatileQualified() ? castTo()
           : target.isConstant(ast_) &&
                   (!operand.passesCopy || !operand.index || callee.getPrimaryTemplate() ||
                    hasRivalByReference(callee, *operand.index))
               ? asConst
               : hole;
  if (!target.isNull() && (target.isConstant(ast_) || target.isVolatileQualified()))
    return castTo();
  return hasRivalByReference(callee, *operand.index) ? asConst : hole;
}

std::vector<std::string> Lifter::bindOperands(Value &call, plan::Callee &described,
                                              const Expr &source, const FunctionDecl &callee,
                                              const CallParts &parts, Want want) {
  const CallSummary &summary = context_.summaries.of(callee);
  const Effects effects = context_.effects.of(callee);
  if (effects & effect::kCooperates)
    decline("it waits for other threads in '" + callee.getNameAsString() + "'");
  // Our variables are never constant expressions.
  if (callee.isConsteval())
    decline("only the compiler can call '" + callee.getNameAsString() + "'");
  for (const VarDecl *variable : context_.effects.sharedVariables(callee))
    if (!variable->hasExternalStorage())
      sharedInCalls_.insert(variable);
  // What becomes of an object that the call returns a reference or a pointer to.
  const Uses ofResult = want == Want::Nothing                       ? 0
                        : want == Want::Value && source.isGLValue() ? use::kReads
                                                                    : use::kKeeps;
  const auto settled = [&](Uses uses) { return uses | ((uses & use::kReturns) ? ofResult : 0); };
  described.effects = effects | effectsFor(settled(summary.memory));
  described.needsNoFrame = !summary.needsFrame;
  // What it keeps in its frame may be indexed out of bounds.
  described.isTotal = !summary.isPartial && !summary.needsFrame;

  std::vector<Operand> operands;
  if (parts.object) {
    const auto &method = cast<CXXMethodDecl>(callee);
    const QualType self = method.getThisType()->getPointeeType();
    operands.push_back({parts.object,
                        method.getRefQualifier() == RQ_RValue ? ast_.getRValueReferenceType(self)
                                                              : ast_.getLValueReferenceType(self),
                        settled(summary.self), std::nullopt});
  }
  for (size_t i = 0; i < parts.arguments.size(); ++i)
    operands.push_back(i < callee.getNumParams()
                           ? Operand{parts.arguments[i], callee.getParamDecl(i)->getType(),
                                     settled(summary.parameters[i]), i}
                           : Operand{parts.arguments[i], QualType(), use::kAll, i});
  // Constant defaults are left to the host compiler, which knows the line of the call.
  const auto isLeftOut = [&](const Expr *one) {
    const auto *preset = dyn_cast<CXXDefaultArgExpr>(one);
    return preset && one->isEvaluatable(ast_) && names_.isDeclared(*preset->getParam());
  };
  while (!operands.empty() && isLeftOut(operands.back().source)) {
    described.effects |= effectsFor(operands.back().uses);
    operands.pop_back();
  }

  const bool changesNothing =
      !(described.effects & effect::kSideEffects) &&
      llvm::none_of(operands, [](const Operand &one) { return one.uses & use::kWrites; });
  const bool operandsAct =
      llvm::any_of(operands, [&](const Operand &one) { return one.source->HasSideEffects(ast_); });
  std::vector<std::pair<const Expr *, Want>> sources;
  for (Operand &operand : operands) {
    const bool isObject = operand.isReference() && operand.source->isGLValue();
    const plan::Type type = types_.of(operand.source->getType());
    operand.passesCopy = isObject && operand.parameter->isLValueReferenceType() &&
                         operand.parameter->getPointeeType().isConstQualified() &&
                         plan::isPlain(type) && !(operand.uses & ~(use::kReads | use::kReturns)) &&
                         changesNothing &&
                         (isTemporary(*operand.source) || (type.isScalar() && !operandsAct));
    sources.emplace_back(operand.source,
                         isObject && !operand.passesCopy ? Want::Place : Want::Value);
  }
  if (goesRightToLeft(source))
    std::ranges::reverse(sources);
  call.operands = inOrder(sources);
  if (goesRightToLeft(source))
    std::ranges::reverse(call.operands);

  std::vector<std::string> holes;
  for (const auto &[operand, given] : llvm::zip(operands, call.operands)) {
    if (operand.isReference() && operand.source->isGLValue() && !operand.passesCopy)
      given = addressOf(std::move(given), operand.source->getType());
    const bool leads = given.type.isPointer() && !operand.passesCopy;
    const bool borrows = leads && !(operand.uses & use::kKeeps);
    described.passing.push_back(!borrows                        ? Passing::Value
                                : (operand.uses & use::kWrites) ? Passing::Changes
                                                                : Passing::Reads);
    described.effects |= leads && !borrows ? effectsFor(operand.uses) : 0;
    holes.push_back(holeFor(operand, callee));
  }
  return holes;
}

std::string Lifter::formOfCall(const CallExpr &source, const FunctionDecl &callee,
                               ArrayRef<std::string> holes) {
  const std::string what = "'" + callee.getNameAsString() + "'";
  if (!names_.canAccess(callee))
    decline(what + " is not public");
  const auto *method = dyn_cast<CXXMethodDecl>(&callee);
  const bool hasObject = method && method->isImplicitObjectMemberFunction();
  const Expr *named = source.getCallee()->IgnoreParenImpCasts();
  const auto *plain = dyn_cast<DeclRefExpr>(named);
  const auto *member = dyn_cast<MemberExpr>(named);
  const bool hasBrackets =
      plain ? plain->hasExplicitTemplateArgs() : member->hasExplicitTemplateArgs();
  std::vector<TemplateArgument> given;
  for (const TemplateArgumentLoc &one :
       plain ? plain->template_arguments() : member->template_arguments())
    given.push_back(one.getArgument());
  const std::string brackets =
      hasBrackets ? '<' + spell(names_.of(given), "a template argument") + '>' : "";
  const std::string list = '(' + llvm::join(holes.drop_front(hasObject), ", ") + ')';
  const std::string rest = brackets + list;
  if (const auto *converts = dyn_cast<CXXConversionDecl>(&callee))
    return holes[0] + ".operator " + spell(names_.of(converts->getConversionType()), "a type") +
           "()";
  if (hasObject)
    return holes[0] + (hasBrackets ? ".template " : ".") + callee.getNameAsString() + rest;
  const Spelling name =
      deviceVersionOf(callee) && !hasBrackets ? deviceVersionOf(callee) : names_.of(callee);
  // Only the arguments' types can lead to a friend, or to a function that comes after the kernel.
  const bool byArguments =
      callee.getFriendObjectKind() ||
      (!name && !method && llvm::any_of(source.arguments(), [&](const Expr *one) {
        const TagDecl *tag = one->getType()->getAsTagDecl();
        return tag && !names_.isDeclared(*tag);
      }));
  if (byArguments && names_.isHidden(callee.getNameAsString()))
    decline(what + " is hidden by a parameter");
  if (method && hasBrackets)
    return spell(name ? names_.qualifierOf(callee) : name, what) + "template " +
           callee.getNameAsString() + rest;
  if (byArguments)
    return callee.getNameAsString() + rest;
  // Parentheses keep the arguments' namespaces out of the lookup.
  const bool looksFurther = name == callee.getNameAsString() && !callee.getBuiltinID() &&
                            llvm::any_of(source.arguments(), [](const Expr *one) {
                              const Type *inner = one->getType()->getPointeeOrArrayElementType();
                              return !inner->isBuiltinType();
                            });
  return looksFurther ? '(' + *name + brackets + ')' + list : spell(name, what) + rest;
}

Lifter::Value Lifter::complete(Value call, Want want) {
  if (!plan::hasSideEffects(*call.callee))
    return call;
  if (want == Want::Nothing) {
    emit(plan::invoke(std::move(call), nullptr, site_));
    return Value();
  }
  plan::Variable &result = addVariable("result", call.type);
  result.anchored = call.callee->anchorsResult;
  results_.insert(&result);
  emit(plan::invoke(std::move(call), &result, site_));
  return plan::read(result);
}

void Lifter::checkResolution(const CallExpr &source, const FunctionDecl &callee,
                             Arguments arguments) {
  const std::string what = "'" + callee.getNameAsString() + "'";
  if (frame_.function != &kernel_) {
    if (hasLaterRival(source, callee))
      decline(what + " is overloaded after the call");
    if (callee.getTemplateSpecializationKind() == TSK_ExplicitSpecialization &&
        !names_.isDeclared(*callee.getMostRecentDecl()))
      decline(what + " is specialised after the kernel");
  }
  if (llvm::any_of(arguments, isConverted) &&
      (hasRivalTemplate(callee, arguments.size()) || isStrangersFriend(callee)))
    decline(what + " is found only before its arguments are converted");
}

Lifter::Value Lifter::keptCall(const CallExpr &source, const FunctionDecl &callee, CallParts parts,
                               Want want) {
  const QualType type = source.getType();
  if (const auto *method = dyn_cast<CXXMethodDecl>(&callee);
      method && method->isVirtual() && !reachesItself(source, *method, parts.object))
    decline("it calls a virtual function through a base");
  // We know a local struct by a copy of its definition, which the callee does not know.
  if (const CXXRecordDecl *record = type->getAsCXXRecordDecl();
      record && record->isLocalClass() && record->isLocalClass() != frame_.function &&
      record->isLocalClass() != &kernel_)
    decline("'" + callee.getNameAsString() + "' returns a local struct");
  checkResolution(source, callee, parts.arguments);
  if (type.isDestructedType() && source.isPRValue())
    decline("it has a temporary with a destructor");
  // The copy that a load makes could not be left to the call.
  if (want == Want::Value && source.isGLValue() &&
      !(plan::isPlain(types_.of(type)) && types_.of(type)->spelling))
    want = Want::Place;

  plan::Callee &described = plan_.callees.emplace_back();
  const bool givesPlace = want == Want::Place && source.isGLValue();
  Value result = plan::call(described, {}, givesPlace ? types_.pointerTo(type) : types_.of(type));
  std::string form =
      formOfCall(source, callee, bindOperands(result, described, source, callee, parts, want));
  if (givesPlace)
    form = "cu2cpp::addressOf(" + form + ')';
  else if (source.isGLValue() && want == Want::Value)
    form = "cu2cpp::Type<" + result.type->spelling.forPrinting() + ">(" + form + ')';
  described.name = plan::Text(callee.getNameAsString());
  described.form = plan::Text(std::move(form));
  described.intrinsic = atomicFor(callee);
  described.anchorsResult =
      source.isPRValue() && type->isRecordType() &&
      (!result.type->copyable ||
       (mayHoldAddress(type) && context_.summaries.of(callee).keepsOwnAddress));
  result = complete(std::move(result), want);
  return givesPlace ? plan::dereference(std::move(result)) : std::move(result);
}

Lifter::Value Lifter::construct(const CXXConstructExpr &source) {
  const CXXConstructorDecl &constructor = *source.getConstructor();
  const QualType type = source.getType();
  const plan::Type made = types_.of(type);
  const bool copies = constructor.isCopyOrMoveConstructor() && !type->isArrayType();
  if (copies &&
      (source.isElidable() ||
       (copiesMembers(constructor) && (made->copyable || type->getAsCXXRecordDecl()->isLambda()))))
    return load(*source.getArg(0));
  const std::string name = namedType(ast_.getBaseElementType(type))->spelling.forPrinting();
  if (type.isDestructedType() || constructor.getAccess() != AS_public ||
      source.isStdInitListInitialization())
    decline("it makes a '" + name + "', which is no plain value");
  if (constructor.isTrivial() && !copies) {
    Value zero = zeroOf(type);
    // Braces would not do for a member whose constructor is explicit.
    if (!type->isArrayType())
      plan_.callees.back().form = plan::Text(name + "()");
    return zero;
  }

  plan::Callee &described = plan_.callees.emplace_back();
  Value result = plan::call(described, {}, made);
  const std::vector<std::string> holes =
      bindOperands(result, described, source, constructor,
                   {nullptr, {source.getArgs(), source.getNumArgs()}}, Want::Value);
  if (type->isArrayType() && !holes.empty())
    decline("an array has an unusual initialiser");
  described.name = plan::Text(name);
  described.constructsByDefault = type->isArrayType();
  described.form =
      plan::Text(type->isArrayType() ? "{}" : name + '(' + llvm::join(holes, ", ") + ')');
  described.anchorsResult =
      !made.innermost()->copyable || (context_.summaries.of(constructor).self & use::kKeeps);
  return complete(std::move(result), Want::Value);
}

} // namespace cu2cpp
