#include "Lift/Types.h"

#include "Lift/Copies.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cu2cpp {
namespace {

using plan::TypeKind;

TypeKind kindOf(QualType type, const ASTContext &ast) {
  if (type->isVoidType())
    return TypeKind::Void;
  if (type->isPointerType())
    return TypeKind::Pointer;
  if (type->isArrayType())
    return TypeKind::Array;
  if (type->isRecordType())
    return TypeKind::Record;
  if (type->isSpecificBuiltinType(BuiltinType::Float) ||
      type->isSpecificBuiltinType(BuiltinType::Double))
    return TypeKind::Float;
  if (type->isIncompleteType() || !type->isIntegralOrEnumerationType() || type->isBitIntType() ||
      ast.getTypeSize(type) > 64)
    return TypeKind::Other;
  return type->isEnumeralType()        ? TypeKind::Enum
         : type->isBooleanType()       ? TypeKind::Bool
         : type->isSignedIntegerType() ? TypeKind::Signed
                                       : TypeKind::Unsigned;
}

} // namespace

TypeTable::TypeTable(ASTContext &ast, Names &names, plan::Plan &plan)
    : ast_(ast), names_(names), plan_(plan) {
  for (const auto &[theirs, ours] :
       {std::pair(ast.VoidTy, plan::Type()), std::pair(ast.BoolTy, plan::boolType()),
        std::pair(ast.IntTy, plan::intType()), std::pair(ast.UnsignedIntTy, plan::unsignedType()),
        std::pair(ast.LongTy, plan::longType())})
    canonical_[QualType(theirs).getAsOpaquePtr()] = ours->canonical;
}

plan::Type TypeTable::pointerTo(QualType type) { return of(ast_.getPointerType(type)); }

plan::Type TypeTable::of(QualType type) {
  Qualifiers dropped;
  type = ast_.getUnqualifiedArrayType(type, dropped);
  const plan::TypeNode *&known = spelt_[type.getAsOpaquePtr()];
  if (known)
    return plan::Type(*known);
  plan::TypeNode &node = plan_.types.emplace_back();
  known = &node;
  node.canonical =
      canonical_.try_emplace(type.getCanonicalType().getAsOpaquePtr(), &node).first->second;
  describe(node, type);
  return plan::Type(node);
}

void TypeTable::describe(plan::TypeNode &node, QualType type) {
  node.kind = kindOf(type, ast_);
  node.spelling = plan::Text(names_.of(type).value_or(""));
  node.isSigned = type->isSignedIntegerOrEnumerationType();
  if (type->isObjectType() && !type->isIncompleteType() && type->isConstantSizeType())
    node.bytes = ast_.getTypeSizeInChars(type).getQuantity();
  if (const ArrayType *array = ast_.getAsArrayType(type)) {
    const auto *sized = dyn_cast<ConstantArrayType>(array);
    node.count = sized ? sized->getSize().getZExtValue() : 0;
    node.elementNode = of(array->getElementType()).operator->();
  } else if (type->isPointerType()) {
    const QualType pointee = type->getPointeeType();
    node.elementNode = of(pointee).operator->();
    node.toConst = pointee.isConstant(ast_);
    node.toVolatile = ast_.getBaseElementType(pointee).isVolatileQualified();
  } else if (const CXXRecordDecl *record = type->getAsCXXRecordDecl()) {
    node.copyable = node.assignable = false;
    if (record->hasDefinition()) {
      node.copyable = isCopyable(*record);
      node.assignable = isAssignable(*record);
      node.startsUnset = startsUnset(*record);
      addLeaves(node, type, 0);
    }
  }
}

void TypeTable::addLeaves(plan::TypeNode &node, QualType part, size_t offset) const {
  constexpr size_t kMostLeaves = 64;
  const TypeKind kind = part->isReferenceType() ? TypeKind::Pointer : kindOf(part, ast_);
  if (node.leaves.size() == kMostLeaves || part->isIncompleteType() || kind == TypeKind::Other)
    return;
  const size_t bytes = ast_.getTypeSizeInChars(part).getQuantity();
  if (const ConstantArrayType *array = ast_.getAsConstantArrayType(part)) {
    const size_t count = array->getSize().getZExtValue();
    for (size_t i = 0; i < std::min(count, kMostLeaves); ++i)
      addLeaves(node, array->getElementType(), offset + i * (bytes / count));
  } else if (const CXXRecordDecl *record = part->getAsCXXRecordDecl()) {
    const ASTRecordLayout &layout = ast_.getASTRecordLayout(record);
    for (const CXXBaseSpecifier &base : record->bases())
      if (!base.isVirtual())
        addLeaves(
            node, base.getType(),
            offset + layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity());
    for (const FieldDecl *field : record->fields())
      if (!field->isBitField())
        addLeaves(node, field->getType(),
                  offset + layout.getFieldOffset(field->getFieldIndex()) / 8);
  } else {
    node.leaves.push_back({offset, bytes, kind});
  }
}

const plan::Field &TypeTable::fieldFor(const FieldDecl &field) {
  const plan::Field *&known = fields_[{&field, nullptr}];
  if (!known)
    known = &plan_.fields.emplace_back(
        plan::Field{plan::Text(field.getName().str()), ast_.getFieldOffset(&field),
                    field.isBitField()
                        ? unsigned(field.getBitWidth()->EvaluateKnownConstInt(ast_).getZExtValue())
                        : 0,
                    false});
  return *known;
}

const plan::Field &TypeTable::captureFor(const FieldDecl &member) {
  const plan::Field *&known = fields_[{&member, nullptr}];
  const size_t bitOffset = ast_.getFieldOffset(&member);
  if (!known)
    known = &plan_.fields.emplace_back(plan::Field{
        plan::Text("cu2cpp::captured<" + of(member.getType())->spelling.forPrinting() + ", " +
                   std::to_string(bitOffset / ast_.getCharWidth()) + ", " +
                   std::to_string(
                       ast_.getASTRecordLayout(member.getParent()).getAlignment().getQuantity()) +
                   ">(" + plan::kValueHole + ')'),
        bitOffset, 0, false});
  return *known;
}

const plan::Field &TypeTable::baseOf(const CXXRecordDecl &derived, QualType base) {
  const CXXRecordDecl *record = base->getAsCXXRecordDecl();
  const plan::Field *&known = fields_[{&derived, record}];
  if (!known)
    known = &plan_.fields.emplace_back(plan::Field{
        plan::Text(of(base)->spelling.forPrinting() + " &"),
        size_t(ast_.toBits(ast_.getASTRecordLayout(&derived).getBaseClassOffset(record))), 0,
        true});
  return *known;
}

} // namespace cu2cpp
