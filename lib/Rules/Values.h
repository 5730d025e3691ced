// What is plain, within one host function, about its numbers and about where its pointers point.
#pragma once

#include "Rules/Survey.h"

#include "Analysis/LaunchSizes.h"
#include "clang/AST/DeclTemplate.h"

namespace cu2cpp::plain {

using namespace clang;

using Shape = std::array<uint64_t, 3>;

/// How many variables a value is followed through.
constexpr int kMaxSteps = 6;

/// Which memory a pointer is into, and what shows it.
struct Origin {
  bool isDevice;
  SourceLocation location;
};

/// The class of a standard container that keeps its elements in one block.
inline const ClassTemplateSpecializationDecl *asContainer(QualType type) {
  const auto *record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      type.getNonReferenceType()->getAsCXXRecordDecl());
  if (!record || !record->isInStdNamespace())
    return nullptr;
  if (record->getName() == "array")
    return record;
  const CXXRecordDecl *allocator =
      record->getName() == "vector" ? record->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl()
                                    : nullptr;
  return allocator && allocator->isInStdNamespace() ? record : nullptr;
}

/// The container that the expression calls the member `name` of; null if it is something else.
inline const Expr *containerOf(const Expr *value, StringRef name) {
  const auto *call = dyn_cast<CXXMemberCallExpr>(value);
  const Expr *object = call ? call->getImplicitObjectArgument() : nullptr;
  return object && identifierOf(call->getMethodDecl()) == name && asContainer(object->getType())
             ? object->IgnoreParenImpCasts()
             : nullptr;
}

/// Each answer is nothing where a value could come from elsewhere.
class Values {
public:
  Values(const Survey &survey, const Code &code) : context_(survey.context()), code_(code) {
    for (const Stmt *node : code.nodes)
      if (const VarDecl *variable = variableNamedBy(node); variable && variable->hasLocalStorage())
        if (const Access access = code.accessOf(*cast<Expr>(node));
            access.kind == Access::Kind::Write || access.kind == Access::Kind::Escape)
          changes_[variable].push_back(access.consumer);
  }

  Values(const Values &) = delete;
  Values &operator=(const Values &) = delete;

  const Expr *resolve(const Expr *value) const { return sizes_.resolve(value); }
  std::optional<uint64_t> number(const Expr *value) const { return sizes_.number(value); }

  /// The sizes of a dim3, with 1 for those that are not known.
  Shape shape(const Expr *value) const {
    const CXXConstructExpr *call = sizes_.constructorOfDim3(value);
    Shape sizes = {1, 1, 1};
    for (unsigned i = 0; call && i < sizes.size(); ++i)
      sizes[i] = number(call->getArg(i)).value_or(1);
    return sizes;
  }

  std::optional<Origin> originOfPointer(const Expr *value, int steps = kMaxSteps) const {
    value = value->IgnoreParenCasts();
    const auto *call = dyn_cast<CallExpr>(value);
    const StringRef callee = identifierOf(call ? call->getDirectCallee() : nullptr);
    if (value->getType()->isArrayType())
      return originOfObject(value, steps);
    if (const auto *address = dyn_cast<UnaryOperator>(value);
        address && address->getOpcode() == UO_AddrOf)
      return originOfObject(address->getSubExpr(), steps);
    if (const auto *sum = dyn_cast<BinaryOperator>(value);
        sum && sum->isAdditiveOp() && sum->getLHS()->getType()->isPointerType())
      return originOfPointer(sum->getLHS(), steps);
    if (const Expr *container = containerOf(value, "data"))
      return originOfObject(container, steps);
    const auto *allocation = dyn_cast<CXXNewExpr>(value);
    if (callee == "malloc" || callee == "calloc" ||
        (allocation && allocation->getOperatorNew()->isReplaceableGlobalAllocationFunction() &&
         !allocation->getOperatorNew()->hasBody()))
      return Origin{false, value->getExprLoc()};
    const VarDecl *variable = variableNamedBy(value);
    return variable && steps > 0 ? originOfValues(*variable, steps - 1) : std::nullopt;
  }

  /// The variable that the object is, or is an element or a field of.
  static const VarDecl *variableHolding(const Expr *object) {
    object = object->IgnoreParenImpCasts();
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(object))
      return element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType()
                 ? variableHolding(element->getBase())
                 : nullptr;
    if (const auto *field = dyn_cast<MemberExpr>(object))
      return field->isArrow() || field->getMemberDecl()->getType()->isReferenceType()
                 ? nullptr
                 : variableHolding(field->getBase());
    const VarDecl *variable = variableNamedBy(object);
    return variable && !variable->getType()->isReferenceType() ? variable : nullptr;
  }

  std::optional<Origin> originOfObject(const Expr *object, int steps = kMaxSteps) const {
    if (const VarDecl *variable = variableHolding(object))
      return spaceOf(*variable) == VariableSpace::Host
                 ? std::optional(Origin{false, variable->getLocation()})
                 : std::nullopt;
    const auto *element = dyn_cast<ArraySubscriptExpr>(object->IgnoreParens());
    return element ? originOfPointer(element->getBase(), steps) : std::nullopt;
  }

private:
  bool isOwn(const VarDecl &variable) const {
    return variable.hasLocalStorage() && !isa<ParmVarDecl>(variable) &&
           variable.getDeclContext() == code_.function;
  }

  /// The initialiser of the variable that `name` names, if the variable never changes.
  const Expr *lastingValue(const Expr &name) const {
    const VarDecl *variable = variableNamedBy(&name);
    if (!variable || variable->getType()->isReferenceType())
      return nullptr;
    const bool lasts = isOwn(*variable)
                           ? !changes_.contains(variable)
                           : variable->isFileVarDecl() && variable->getType().isConstQualified();
    return lasts ? variable->getInit() : nullptr;
  }

  /// The origin on which all the values that a pointer variable is given agree.
  std::optional<Origin> originOfValues(const VarDecl &variable, int steps) const {
    if (!isOwn(variable) || !variable.getType()->isPointerType())
      return std::nullopt;
    std::vector<std::optional<Origin>> origins;
    const auto assign = [&](const Expr *value) {
      if (value && !value->IgnoreParenCasts()->isNullPointerConstant(
                       context_, Expr::NPC_ValueDependentIsNotNull))
        origins.push_back(originOfPointer(value, steps));
    };
    assign(variable.getInit());
    for (const Stmt *change : changes_.lookup(&variable)) {
      const auto *assignment = dyn_cast_or_null<BinaryOperator>(change);
      if (assignment && assignment->getOpcode() == BO_Assign)
        assign(assignment->getRHS());
      else if (!assignment)
        origins.push_back(allocationThrough(change));
    }
    const bool agree = llvm::all_of(origins, [&](const std::optional<Origin> &origin) {
      return origin && origin->isDevice == origins.front()->isDevice;
    });
    return agree && !origins.empty() ? origins.front() : std::nullopt;
  }

  std::optional<Origin> allocationThrough(const Stmt *address) const {
    while (isa_and_nonnull<UnaryOperator, CastExpr, ParenExpr>(address))
      address = code_.parentOf(*address);
    const auto *call = dyn_cast_or_null<CallExpr>(address);
    const StringRef name = identifierOf(call ? call->getDirectCallee() : nullptr);
    if (name == "cudaMalloc" || name == "cudaMallocPitch" || name == "cudaMallocAsync")
      return Origin{true, call->getExprLoc()};
    return std::nullopt;
  }

  ASTContext &context_;
  const Code &code_;
  /// For each local variable, the nodes that write it or take its address.
  llvm::DenseMap<const VarDecl *, SmallVector<const Stmt *, 2>> changes_;
  SizeEvaluator sizes_{context_, [this](const Expr &name) { return lastingValue(name); },
                       SizeEvaluator::Operators::Products};
};

} // namespace cu2cpp::plain
