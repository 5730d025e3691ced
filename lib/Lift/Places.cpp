// Expressions that stand for an object. Each becomes a path from a variable, a global or a pointer.
#include "Lift/Lifter.h"

#include "Analysis/Spaces.h"
#include "Plan/Budget.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace cu2cpp {
namespace {

using plan::Op;

std::optional<plan::Builtin::Name> builtinNamed(const Expr &source) {
  const auto *reference = dyn_cast<DeclRefExpr>(source.IgnoreParenImpCasts());
  const auto *variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
  if (!variable || spaceOf(*variable) != VariableSpace::Builtin)
    return std::nullopt;
  constexpr StringRef kNames[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
  return plan::Builtin::Name(llvm::find(kNames, variable->getName()) - kNames);
}

/// A load through a choice of addresses is a choice of loads, which needs no addresses.
plan::Expr withoutChosenAddress(plan::Expr place) {
  if (place.op != Op::Deref || place.base().op != Op::Select || !place.type->copyable ||
      !place.type->spelling)
    return place;
  plan::Expr &choice = place.base();
  return plan::select(std::move(choice.test()),
                      withoutChosenAddress(plan::dereference(std::move(choice.ifTrue()))),
                      withoutChosenAddress(plan::dereference(std::move(choice.ifFalse()))));
}

plan::Expr partOf(plan::Expr whole, const plan::Field &field, plan::Type type) {
  plan::Expr result = plan::unary(Op::Field, std::move(whole), type);
  result.field = &field;
  return result;
}

} // namespace

Lifter::Place Lifter::place(const Expr &source) {
  const auto deeper = descend(expressionDepth_, plan::kMostExpressionDepth);
  const auto *prefix = dyn_cast<UnaryOperator>(&source);
  const auto *infix = dyn_cast<BinaryOperator>(&source);
  const auto *access = dyn_cast<MemberExpr>(&source);
  const auto *name = dyn_cast<DeclRefExpr>(&source);
  if (const Expr *inner = unwrapped(source))
    return place(*inner);
  // Types are spelt without their typedefs.
  if (const QualType type = source.getType();
      type->getAs<TypedefType>() && type->isObjectType() && !type->isIncompleteType() &&
      ast_.getTypeAlign(type) < ast_.getTypeAlign(type.getCanonicalType()))
    decline("'" + type.getAsString() + "' is less aligned than the type that it names");
  if (source.isPRValue() || isa<MaterializeTemporaryExpr>(source)) {
    plan::Variable &temporary = materialize(load(source), "temporary");
    temporaries_.insert(&temporary);
    return plan::read(temporary);
  }
  if (name || access) {
    Place named =
        name ? reference(*name->getDecl(), source, Want::Place) : member(*access, Want::Place);
    if (named.isPlace())
      return named;
    plan::Variable &copy = materialize(std::move(named), "constant");
    temporaries_.insert(&copy);
    return plan::read(copy);
  }
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&source);
      element && element->getBase()->getType()->isPointerType()) {
    std::vector<Value> sides =
        inOrder({{element->getLHS(), Want::Value}, {element->getRHS(), Want::Value}});
    if (element->getBase() != element->getLHS())
      std::swap(sides[0], sides[1]);
    return plan::subscript(sides[0].op == Op::Decay ? std::move(sides[0].inner())
                                                    : std::move(sides[0]),
                           std::move(sides[1]));
  }
  if (prefix && prefix->getOpcode() == UO_Deref && !source.getType()->isFunctionType())
    return plan::dereference(value(*prefix->getSubExpr()));
  if (prefix && prefix->isIncrementDecrementOp())
    return increment(*prefix, Want::Place);
  if (infix && infix->isAssignmentOp())
    return assignment(*infix, Want::Place);
  if (infix && infix->isCommaOp()) {
    discard(*infix->getLHS());
    return place(*infix->getRHS());
  }
  if (const auto *choice = dyn_cast<ConditionalOperator>(&source))
    return conditional(*choice, Want::Place);
  if (const auto *conversion = dyn_cast<CastExpr>(&source))
    return reinterpreted(*conversion);
  if (const auto *made = dyn_cast<CallExpr>(&source))
    return call(*made, Want::Place);
  if (const auto *function = dyn_cast<PredefinedExpr>(&source))
    return place(*function->getFunctionName());
  if (const auto *text = dyn_cast<StringLiteral>(&source); text && text->isOrdinary()) {
    std::string spelling;
    llvm::raw_string_ostream stream(spelling);
    text->outputString(stream);
    return global(text, spelling, plan::Global::Constant, source.getType());
  }
  decline(std::string("it has a ") + source.getStmtClassName());
}

Lifter::Value Lifter::load(const Expr &source) {
  if (source.isPRValue())
    return value(source);
  const auto deeper = descend(expressionDepth_, plan::kMostExpressionDepth);
  const auto *conversion = dyn_cast<CastExpr>(&source);
  if (const Expr *inner = unwrapped(source))
    return load(*inner);
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&source))
    return value(*temporary->getSubExpr());
  if (conversion && conversion->getCastKind() == CK_NoOp && !source.getType().isVolatileQualified())
    return load(*conversion->getSubExpr());
  if (const auto *name = dyn_cast<DeclRefExpr>(&source))
    return reference(*name->getDecl(), source, Want::Value);
  if (const auto *access = dyn_cast<MemberExpr>(&source))
    return member(*access, Want::Value);
  if (const auto *choice = dyn_cast<ConditionalOperator>(&source))
    return conditional(*choice, Want::Value);
  const auto *made = dyn_cast<CallExpr>(&source);
  return withoutChosenAddress(made ? call(*made, Want::Value) : place(source));
}

void Lifter::discard(const Expr &source) {
  const auto deeper = descend(expressionDepth_, plan::kMostExpressionDepth);
  const auto *conversion = dyn_cast<CastExpr>(&source);
  const auto *step = dyn_cast<UnaryOperator>(&source);
  const auto *infix = dyn_cast<BinaryOperator>(&source);
  if (const Expr *inner = unwrapped(source)) {
    discard(*inner);
  } else if (conversion &&
             (conversion->getCastKind() == CK_ToVoid || conversion->getCastKind() == CK_NoOp)) {
    discard(*conversion->getSubExpr());
  } else if (infix && infix->isCommaOp()) {
    discard(*infix->getLHS());
    discard(*infix->getRHS());
  } else if (infix && infix->isAssignmentOp()) {
    assignment(*infix, Want::Nothing);
  } else if (step && step->isIncrementDecrementOp()) {
    increment(*step, Want::Nothing);
  } else if (const auto *choice = dyn_cast<ConditionalOperator>(&source)) {
    conditional(*choice, Want::Nothing);
  } else if (const auto *made = dyn_cast<CallExpr>(&source)) {
    call(*made, Want::Nothing);
  } else if (!isa<DeclRefExpr>(source)) {
    source.isPRValue() || isa<MemberExpr>(source) ? load(source) : place(source);
  }
}

Lifter::Place Lifter::reference(const ValueDecl &decl, const Expr &source, Want want) {
  if (const auto bound = frame_.bindings.find(&decl); bound != frame_.bindings.end()) {
    const bool mayFold =
        want == Want::Value && bound->second.isPlace() && decl.getType().isConstQualified();
    return (mayFold ? constant(source) : std::nullopt).value_or(bound->second);
  }
  const auto *variable = dyn_cast<VarDecl>(&decl);
  const VariableSpace space = variable ? spaceOf(*variable) : VariableSpace::Host;
  if (space == VariableSpace::Shared)
    return sharedVariable(*variable);
  if (const auto which = builtinNamed(source)) {
    std::vector<Value> axes;
    std::vector<const plan::Field *> fields;
    for (const FieldDecl *field : source.getType()->getAsRecordDecl()->fields()) {
      axes.push_back(plan::builtin(*which, plan::Builtin::Axis(fields.size())));
      fields.push_back(&types_.fieldFor(*field));
    }
    return aggregate(source.getType(), std::move(axes), std::string(3, plan::kValueHole), fields);
  }
  const bool local =
      decl.getParentFunctionOrMethod() && !(variable && variable->hasExternalStorage());
  const Spelling name =
      local || context_.unlikeHost.contains(&decl) ? std::nullopt : names_.of(decl);
  if (std::optional<Value> known = space == VariableSpace::Host && (want == Want::Value || !name)
                                       ? constant(source)
                                       : std::nullopt)
    return name && decl.getDeclContext()->getRedeclContext()->isFileContext()
               ? spelt(std::move(*known), *name)
               : std::move(*known);
  const QualType type = decl.getType();
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const bool isConstant = type.isConstant(ast_) && !(record && record->hasMutableFields());
  std::string spelling = spell(variable && !variable->isLocalExternDecl() ? name : std::nullopt,
                               "'" + decl.getNameAsString() + "'");
  if (variable && context_.ownCopies && context_.ownCopies->contains(variable->getCanonicalDecl()))
    spelling = "cu2cpp::ownCopy(" + spelling + ')';
  return global(decl.getCanonicalDecl(), std::move(spelling),
                type->isReferenceType()                          ? plan::Global::Unknown
                : isConstant || space == VariableSpace::Constant ? plan::Global::Constant
                                                                 : plan::Global::Device,
                source.getType());
}

Lifter::Place Lifter::member(const MemberExpr &source, Want want) {
  const auto *field = dyn_cast<FieldDecl>(source.getMemberDecl());
  if (!field) {
    discard(*source.getBase());
    return reference(*source.getMemberDecl(), source, want);
  }
  if (const auto which = builtinNamed(*source.getBase()))
    return plan::builtin(*which, plan::Builtin::Axis(field->getFieldIndex()));
  if (!names_.canAccess(*field))
    decline("'" + field->getNameAsString() + "' is not public");
  const Expr &base = *source.getBase();
  Place object = source.isArrow() ? plan::dereference(value(base)) : place(base);
  if (!field->getType()->isReferenceType())
    return partOf(std::move(object), types_.fieldFor(*field), types_.of(source.getType()));
  // A reference is a pointer that only C++ can read.
  Value pointer =
      pureCall(field->getNameAsString(),
               std::string("__builtin_addressof(") + plan::kPointeeHole + '.' +
                   field->getNameAsString() + ')',
               {addressOf(std::move(object),
                          source.isArrow() ? base.getType()->getPointeeType() : base.getType())},
               types_.pointerTo(source.getType()));
  plan_.callees.back().passing = {plan::Passing::Reads};
  return plan::dereference(std::move(pointer));
}

Lifter::Place Lifter::basePart(Place object, const CastExpr &source) {
  const QualType whole = source.getSubExpr()->getType();
  const CXXRecordDecl *derived =
      whole->isPointerType() ? whole->getPointeeCXXRecordDecl() : whole->getAsCXXRecordDecl();
  for (const CXXBaseSpecifier *base : source.path()) {
    if (base->isVirtual())
      decline("it uses a virtual base");
    const plan::Type type = namedType(base->getType());
    object = partOf(std::move(object), types_.baseOf(*derived, base->getType()), type);
    derived = base->getType()->getAsCXXRecordDecl();
  }
  return object;
}

Lifter::Place Lifter::reinterpreted(const CastExpr &source) {
  const Expr &inner = *source.getSubExpr();
  const QualType from = inner.getType(), to = source.getType();
  switch (source.getCastKind()) {
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return basePart(place(inner), source);
  case CK_BaseToDerived:
    return plan::dereference(classPointer(source));
  case CK_UserDefinedConversion:
    return place(inner);
  case CK_NoOp:
    // Our own text for a place has the qualifiers that it was declared with.
    if (types_.of(from) == types_.of(to) && (to.isConstant(ast_) || !from.isConstant(ast_)) &&
        (from.isVolatileQualified() || !to.isVolatileQualified()))
      return place(inner);
    [[fallthrough]];
  case CK_LValueBitCast:
    return plan::dereference(convert(addressOf(place(inner), from), ast_.getPointerType(to)));
  default:
    decline(std::string("it has a cast of the kind ") + source.getCastKindName());
  }
}

Lifter::Value Lifter::addressOf(Place place, QualType type) {
  if (place.op == Op::Deref)
    return convert(std::move(place.base()), ast_.getPointerType(type));
  if (place.field && place.field->bits)
    decline("it chooses between bit-fields");
  return plan::unary(Op::Address, std::move(place), types_.pointerTo(type));
}

} // namespace cu2cpp
