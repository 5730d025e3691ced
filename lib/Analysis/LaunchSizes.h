// Works out the sizes that host code gives to launches and memory calls, without running it.
#pragma once

#include "clang/AST/ExprCXX.h"

#include <functional>
#include <optional>

namespace cu2cpp {

/// The most threads that __launch_bounds__ allows in a block, or 0.
unsigned launchBound(const clang::FunctionDecl &kernel);

class SizeEvaluator {
public:
  /// The initialiser of the variable that an expression names, if the caller trusts the variable to
  /// have kept that value. Otherwise null.
  using InitialValue = std::function<const clang::Expr *(const clang::Expr &)>;

  /// Which operators are followed where their operands are not constants.
  enum class Operators { Products, All };

  SizeEvaluator(const clang::ASTContext &context, InitialValue initialValue, Operators operators)
      : context_(context), initialValue_(std::move(initialValue)), operators_(operators) {}

  /// Looks through casts, copies, default arguments and trusted variables.
  const clang::Expr *resolve(const clang::Expr *value) const;

  /// Nothing if it is unknown or negative.
  std::optional<uint64_t> number(const clang::Expr *value) const { return number(value, kSteps); }

  /// The call of the constructor that gave a dim3 its three sizes, or null.
  const clang::CXXConstructExpr *constructorOfDim3(const clang::Expr *value) const;

private:
  /// How many variables or operators a value is followed through.
  static constexpr int kSteps = 8;

  std::optional<uint64_t> number(const clang::Expr *value, int steps) const;

  const clang::ASTContext &context_;
  InitialValue initialValue_;
  Operators operators_;
};

} // namespace cu2cpp
