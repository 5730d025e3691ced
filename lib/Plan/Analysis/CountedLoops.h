// Loops that step one integer towards a limit.
#pragma once

#include "Plan/Plan.h"

namespace cu2cpp::plan {

/// `for (...; counter comparison limit; counter = counter op amount)`, where nothing else in the
/// loop changes the counter. The pointers lead into the loop.
struct CountedLoop {
  Variable *counter;
  const Expr *start; ///< Null unless the loop declares the counter.
  Op comparison;
  const Expr *tested; ///< The counter, perhaps converted or as the base of an Affine.
  const Expr *limit;
  Op op;
  const Expr *amount;

  /// Whether it adds a positive constant, in the type that it is compared in.
  bool countsUp() const;
};

std::optional<CountedLoop> asCounted(const Stmt &loop);

/// How many times the body runs, if that is a constant and at most `most`. Exits are ignored.
std::optional<unsigned> tripCount(const Stmt &loop, unsigned most);

/// For `v = v + amount` on an integer; else null.
const Expr *amountAdded(const Stmt &stmt);

} // namespace cu2cpp::plan
