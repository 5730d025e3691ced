// The types of a plan's values. They are interned, and compared by identity and never by name.
#pragma once

#include "Plan/Text.h"

#include <cstddef>
#include <vector>

namespace cu2cpp::plan {

enum class TypeKind { Void, Bool, Signed, Unsigned, Enum, Float, Pointer, Array, Record, Other };

struct TypeNode;

/// A handle. Two spellings of one type, such as `size_t` and `unsigned long`, are equal.
class Type {
public:
  /// void
  Type();
  explicit Type(const TypeNode &node) : node_(&node) {}

  const TypeNode *operator->() const { return node_; }
  bool operator==(const Type &other) const;

  bool is(TypeKind kind) const;
  bool isInteger() const { return is(TypeKind::Signed) || is(TypeKind::Unsigned); }
  /// An integer of a size that arithmetic is done in.
  bool isWideInteger() const;
  bool isPointer() const { return is(TypeKind::Pointer); }
  bool isArray() const { return is(TypeKind::Array); }
  bool isScalar() const;
  /// The element of an array of any rank; any other type itself.
  Type innermost() const;

private:
  const TypeNode *node_;
};

struct TypeNode {
  /// One of the scalars that a struct is made of.
  struct Leaf {
    size_t offset, bytes;
    TypeKind kind;
  };

  TypeKind kind = TypeKind::Other;
  size_t bytes = 0; ///< 0 if it is not known.
  /// A form that a variable's name can follow; none if the kernel cannot name the type.
  Text spelling;
  const TypeNode *canonical = this;

  const TypeNode *elementNode = nullptr; ///< What a pointer points to, or an array holds.
  size_t count = 0;                      ///< Of an array; 0 stands for an unknown bound.
  bool toConst = false, toVolatile = false;
  bool isSigned = false;

  bool copyable = true;    ///< A copy of its bytes makes a new object, which needs no destructor.
  bool assignable = true;  ///< Such a copy can also replace an object's value.
  bool startsUnset = true; ///< Declaring one runs no code.
  std::vector<Leaf> leaves;

  Type element() const { return Type(*elementNode); }
};

Type boolType();
Type intType();
Type unsignedType();
Type longType();

/// Whether a value can be kept anywhere, and moved from one variable to another.
inline bool isPlain(Type type) { return type->copyable && type->assignable && !type.isArray(); }

inline bool Type::operator==(const Type &other) const {
  return node_->canonical == other.node_->canonical;
}
inline bool Type::is(TypeKind kind) const { return node_->kind == kind; }
inline bool Type::isWideInteger() const { return isInteger() && node_->bytes >= 4; }
inline bool Type::isScalar() const {
  return node_->kind >= TypeKind::Bool && node_->kind <= TypeKind::Pointer;
}

} // namespace cu2cpp::plan
