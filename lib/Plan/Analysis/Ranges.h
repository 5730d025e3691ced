// The values that an index takes while a stretch of code runs, in terms of what is known before it.
#pragma once

#include "Plan/Analysis/Uniformity.h"

namespace cu2cpp::plan {

/// A constant plus multiples of values that the stretch does not change, in exact arithmetic.
struct Sum {
  struct Term {
    Expr value;
    int64_t factor;
  };
  std::vector<Term> terms;
  int64_t constant = 0;

  Sum plus(const Sum &other, int64_t factor = 1) const;
  int64_t factorOf(const Expr &value) const;
  bool hasSameTerms(const Sum &other) const { return plus(other, -1).terms.empty(); }
  /// As a long.
  Expr written() const;
};

/// A 32-bit value is `lane`, if there is one, plus something from `low` to `high`, modulo 2^32.
struct Range {
  std::optional<Expr> lane; ///< A value that is `base + tx`.
  Sum low, high;
  bool exact = true; ///< Nothing has wrapped.
};

/// Follows the variables of a stretch through its statements, which the caller visits in order.
class Ranges {
public:
  Ranges(const Body &stretch, const Uniformity &forms);

  std::optional<Range> of(const Expr &value) const;
  /// For a value that lanes agree on: a range that is exact, so that it can be compared with.
  std::optional<Range> ofLimit(const Expr &value) const;

  /// Takes in what a simple statement sets.
  void pass(const Stmt &stmt);
  void forget(const Variables &variables);
  /// For the body of a loop whose `init` has been passed: forgets all that it changes but its
  /// counter.
  void enter(const Stmt &loop);

private:
  std::optional<Range> ofUnchanged(const Expr &value) const;
  std::optional<Range> ofArithmetic(const Expr &value) const;

  const Uniformity *forms_;
  Variables changed_;
  std::map<const Variable *, Range> known_;
};

} // namespace cu2cpp::plan
