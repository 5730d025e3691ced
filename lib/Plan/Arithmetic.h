// What the operators compute, for constant folding and the interpreter alike.
//
// A scalar is held in 64 bits: an integer extended as its sign says, and a floating value as a
// double.
#pragma once

#include "Plan/Expr.h"

namespace cu2cpp::plan {

/// An integer, a bool or an enum.
bool isIntegral(Type type);

/// Drops the bits that an integer of this type does not have, and extends what is left.
uint64_t wrapped(uint64_t value, Type type);

uint64_t converted(uint64_t value, Type from, Type to);

/// For Negate, Complement and Not.
uint64_t computed(Op op, uint64_t value, Type type);

/// For the operators from Add to NotEqual, on numbers. `type` is that of the left operand.
uint64_t computed(Op op, uint64_t left, uint64_t right, Type type);

/// The value of an operator on integers whose operands are all known.
std::optional<int64_t> foldedValue(const Expr &node);

} // namespace cu2cpp::plan
