// Proves that index arithmetic does not wrap, by requirements that a launch can test.
#pragma once

#include "Plan/Analysis/Uses.h"

#include <functional>

namespace cu2cpp::plan {

/// Each function gives nothing if the value depends on more than built-ins and parameters, or is
/// likely to wrap in an ordinary launch.
class IntervalProver {
public:
  IntervalProver(Plan &plan, const Constants &constants) : plan_(plan), constants_(constants) {}

  using Predicate = std::function<bool(const Expr &)>;

  /// That an affine value is its 64-bit base plus its stride times tx, with no wrapping. The base
  /// is worked out in 64 bits along the nodes that are affine, and from the true values of the
  /// others.
  Proof isExact(const Expr &value, const Predicate &isAffine);

  /// That a value is not negative.
  Proof isNatural(const Expr &value);

  /// That a value is at least `room` below the largest of its type.
  Proof leavesRoom(const Expr &value, int64_t room);

private:
  void start(const Predicate *isAffine);
  std::optional<Expr> demand(const Expr &value, bool natural, int64_t room = 0);
  std::optional<Expr> expand(const Expr &value);
  std::optional<Expr> expandDivision(const Expr &value);
  std::optional<Expr> expandOperand(const Expr &operand, const Expr &user);

  Plan &plan_;
  const Constants &constants_;
  const Predicate *isAffine_ = nullptr;
  Proof proof_;
  bool subtracts_ = false;
  unsigned size_ = 0;
};

/// An operand of an affine value that is not affine itself, as its base takes it: `n` in
/// `threadIdx.x + n` stays negative if it is. That changes no bit that the value keeps.
const Expr &asAddend(const Expr &operand);

} // namespace cu2cpp::plan
