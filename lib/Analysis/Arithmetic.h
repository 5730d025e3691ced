// Where plain C++ would not compute what a GPU does, so that the translation must step in.
#pragma once

#include "clang/AST/Expr.h"

#include <optional>
#include <string>

namespace cu2cpp {

/// The start of the call of cu2cpp/arithmetic.h that must wrap the right operand, if any: integer
/// division must not trap, a shift may pass the width, and `int += float` saturates.
std::optional<std::string> rightOperandGuard(const clang::BinaryOperator &operation,
                                             const clang::ASTContext &context);

/// Whether this is a conversion from floating point to an integer that may be out of range.
bool needsSaturation(const clang::CastExpr &cast, const clang::ASTContext &context);

/// What device code calls in place of a function of the C or C++ library, if anything.
std::optional<std::string> deviceVersionOf(const clang::FunctionDecl &function);

/// Whether it divides by a float under --use_fast_math, so that its divisor needs
/// cu2cpp::fastDivisor.
bool isFastDivision(const clang::BinaryOperator &operation, const clang::ASTContext &context);

/// Whether --ftz or --use_fast_math asks for subnormal floats to be flushed.
bool asksForFlushing(const clang::ASTContext &context);

} // namespace cu2cpp
