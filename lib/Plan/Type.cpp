#include "Plan/Type.h"

namespace cu2cpp::plan {
namespace {

struct BuiltinNode : TypeNode {
  BuiltinNode(TypeKind itsKind, size_t size, const char *name) {
    kind = itsKind;
    bytes = size;
    spelling = Text(name);
    isSigned = itsKind == TypeKind::Signed;
  }
};

const BuiltinNode kVoid(TypeKind::Void, 0, "void"), kBool(TypeKind::Bool, 1, "bool"),
    kInt(TypeKind::Signed, 4, "int"), kUnsigned(TypeKind::Unsigned, 4, "unsigned"),
    kLong(TypeKind::Signed, 8, "long");

} // namespace

Type::Type() : node_(&kVoid) {}

Type Type::innermost() const { return isArray() ? node_->element().innermost() : *this; }

Type boolType() { return Type(kBool); }
Type intType() { return Type(kInt); }
Type unsignedType() { return Type(kUnsigned); }
Type longType() { return Type(kLong); }

} // namespace cu2cpp::plan
