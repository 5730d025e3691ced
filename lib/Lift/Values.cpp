// The types of lifted values, and the variables that hold them.
#include "Lift/Lifter.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace cu2cpp {
namespace {

using plan::Op;

/// Whether a copy can stand for `source`. One cannot for a temporary's base or its larger members,
/// since they lead back to the whole: see `whole`.
bool isTemporary(const Expr &source) {
  const Expr *inner = source.IgnoreParens();
  if (const auto *full = dyn_cast<FullExpr>(inner))
    return isTemporary(*full->getSubExpr());
  if (isa<MaterializeTemporaryExpr>(inner) || inner->isPRValue())
    return true;
  if (const auto *conversion = dyn_cast<CastExpr>(inner))
    return conversion->getCastKind() == CK_NoOp && isTemporary(*conversion->getSubExpr());
  if (const auto *choice = dyn_cast<ConditionalOperator>(inner))
    return isTemporary(*choice->getTrueExpr()) && isTemporary(*choice->getFalseExpr());
  const auto *member = dyn_cast<MemberExpr>(inner);
  return member && !member->isArrow() && isa<FieldDecl>(member->getMemberDecl()) &&
         member->getMemberDecl()->getType()->isScalarType() && isTemporary(*member->getBase());
}

} // namespace

bool Lifter::isPlace(const Value &value) {
  if (value.op == Op::Member || (value.op == Op::Index && value.operands[0].type.isArray()))
    return isPlace(value.operands[0]);
  if (value.op == Op::Conditional)
    return isPlace(value.operands[1]) && isPlace(value.operands[2]);
  return value.op == Op::Variable || value.op == Op::Global || value.op == Op::Deref ||
         value.op == Op::Index || value.op == Op::Assign || value.isLvalue;
}

plan::Type Lifter::typeOf(QualType type) {
  if (const auto known = types_.find(type.getAsOpaquePtr()); known != types_.end())
    return known->second;
  plan::Type result;
  QualType element = type;
  for (; const ArrayType *array = ast_.getAsArrayType(element); element = array->getElementType()) {
    const auto *sized = dyn_cast<ConstantArrayType>(array);
    if (isa<VariableArrayType>(array))
      decline("it has an array of variable length");
    result.extents.push_back(sized ? sized->getSize().getZExtValue() : 0);
  }
  element = element.getUnqualifiedType();
  result.name = names_.of(element).value_or("");
  if (!element->isIncompleteType() && element->isObjectType())
    result.bytes = ast_.getTypeSizeInChars(element).getQuantity();
  if (const CXXRecordDecl *record = element->getAsCXXRecordDecl()) {
    result.kind = plan::Type::Record;
    result.plain = record->hasDefinition() && element.isTriviallyCopyableType(ast_) &&
                   record->hasSimpleCopyAssignment() && record->hasSimpleCopyConstructor();
  } else if (element->isPointerType()) {
    result.kind = plan::Type::Pointer;
    const QualType pointee = element->getPointeeType();
    const CXXRecordDecl *target = pointee->getAsCXXRecordDecl();
    if (!pointee->isIncompleteType() && pointee->isObjectType() && pointee->isConstantSizeType() &&
        (!target || target->getNumBases() == 0))
      result.pointeeBytes = ast_.getTypeSizeInChars(pointee).getQuantity();
  } else if (element->isBuiltinType() && result.bytes <= 8) {
    result.kind = element->isBooleanType()           ? plan::Type::Bool
                  : element->isSignedIntegerType()   ? plan::Type::Signed
                  : element->isUnsignedIntegerType() ? plan::Type::Unsigned
                  : element->isRealFloatingType()    ? plan::Type::Float
                                                     : plan::Type::Other;
  }
  return types_[type.getAsOpaquePtr()] = result;
}

std::string Lifter::spell(const Spelling &spelling, const std::string &what) const {
  if (!spelling)
    decline(what + " cannot be named from the kernel");
  return *spelling;
}

plan::Variable &Lifter::addVariable(const std::string &name, const plan::Type &type) {
  if (type.name.empty())
    decline("the type of '" + name + "' cannot be named from the kernel");
  return plan_.add(name, type);
}

Lifter::Value Lifter::node(Op op, QualType type, std::string text, std::vector<Value> operands) {
  Value result;
  result.op = op;
  result.type = typeOf(type);
  result.text = std::move(text);
  result.operands = std::move(operands);
  result.elementBytes =
      (op != Op::Index && type->isPointerType() ? typeOf(type->getPointeeType()) : result.type)
          .totalBytes();
  return result;
}

Lifter::Value Lifter::addressOf(Value place, QualType type) {
  if (place.op == Op::Deref)
    return std::move(place.operands[0]);
  if (!isPlace(place))
    place = spill(std::move(place), "temporary");
  return node(Op::Address, ast_.getPointerType(type), "", {std::move(place)});
}

Lifter::Value Lifter::spill(Value content, const std::string &name) {
  if (content.op == Op::Closure)
    return content;
  plan::Variable &holder = addVariable(name, content.type);
  emit(plan::declare(holder, std::move(content), place_));
  return plan::read(holder);
}

Lifter::Value Lifter::detached(Value place, const Expr &source) {
  const Value *written = &place;
  while (written->op == Op::Cast && written->text.empty())
    written = written->operands.data();
  if (!source.isGLValue() || !isTemporary(source) || !isPlace(*written) || !place.type.plain ||
      place.type.isArray() || place.type.name.empty())
    return place;
  Value copy = plan::leaf(Op::Cast, place.type);
  copy.text = place.type.name;
  copy.operands.push_back(std::move(place));
  return copy;
}

Lifter::Value Lifter::whole(Value object, const Expr &source) {
  return isTemporary(source) && isPlace(object) ? spill(std::move(object), "temporary") : object;
}

Lifter::Value Lifter::bind(Value place, const Expr &source, const std::string &name) {
  if (isTemporary(source) || !isPlace(place))
    return spill(std::move(place), name);
  Value *part = &place;
  for (; part->op == Op::Member || (part->op == Op::Index && part->operands[0].type.isArray());
       part = part->operands.data())
    if (part->op == Op::Index && !part->operands[1].constant)
      part->operands[1] = spill(std::move(part->operands[1]), name + "Index");
  if (part->op == Op::Index || part->op == Op::Deref) {
    for (Value &operand : part->operands)
      operand = spill(operand, name + (operand.type.isPointer() ? "Pointer" : "Index"));
  } else if (part->op != Op::Variable && part->op != Op::Global) {
    const plan::Type type = place.type;
    return plan::dereference(spill(addressOf(std::move(place), source.getType()), name), type);
  }
  return place;
}

std::vector<Lifter::Value> Lifter::values(ArrayRef<const Expr *> sources) {
  std::vector<Value> result;
  for (const Expr *source : sources) {
    Value next;
    plan::Body before = capture([&] { next = value(*source); });
    const plan::Variables written = plan::writtenIn(before);
    for (size_t i = 0; i < result.size() && !before.empty(); ++i)
      if (!plan::isPure(result[i]) || plan::effectsOf(result[i]) ||
          plan::intersects(plan::variablesIn(result[i]), written))
        result[i] = bind(std::move(result[i]), *sources[i], "earlier");
    for (plan::Stmt &stmt : before)
      emit(std::move(stmt));
    result.push_back(std::move(next));
  }
  return result;
}

} // namespace cu2cpp
