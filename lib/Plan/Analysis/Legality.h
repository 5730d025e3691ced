// Every question of aliasing and order: whether two accesses may touch the same memory, and whether
// a value may be worked out at another time than it is written. What is not known gets the worst
// answer.
#pragma once

#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {

/// Whether it can be evaluated by a thread that would not have: it reads no memory, cannot fault
/// and ends.
bool canSpeculate(const Expr &value);

/// Whether it keeps its value through code that writes these variables and has these effects.
bool isInvariant(const Expr &value, const Variables &written, Effects effects);

/// Whether it is a chain of comparisons that are cheap, and give the same wherever they stand.
bool isFixedTest(const Expr &test, const Constants &constants);

/// What a growing stretch of statements does.
class Footprint {
public:
  void add(const Stmt &stmt);
  /// Whether `later`, which only sets a variable, may go ahead of them all.
  bool canReorder(const Stmt &later) const;
  Effects effects() const { return effects_; }

private:
  Variables named_, written_;
  Effects effects_ = 0;
};

/// Visits the loads of scalars that a value is sure to make and that are `wanted`, but not the
/// loads within those. They may be made just ahead of it.
template <Is<Expr> E, class Wanted, class Visit>
void forEachSureLoad(E &value, const Wanted &wanted, const Visit &visit) {
  if (value.isPlace() && value.type.isScalar() && value.type->spelling && !localOf(value) &&
      wanted(value))
    return visit(value);
  E *inner = &value;
  // A place that is only addressed, or that a part is taken from, is not loaded itself.
  for (; inner->isAddress() || inner->isPart(); inner = &inner->base())
    if (inner->operands.size() > 1)
      forEachSureLoad(inner->index(), wanted, visit);
  const bool chooses = inner->op == Op::Select || inner->op == Op::And || inner->op == Op::Or;
  for (E &operand : inner->operands) {
    forEachSureLoad(operand, wanted, visit);
    if (chooses)
      return;
  }
}

/// The same for a statement's own value. A loop may change memory before it tests its condition.
template <Is<Stmt> S, class Wanted, class Visit>
void forEachSureLoad(S &stmt, const Wanted &wanted, const Visit &visit) {
  if (stmt.hasValue() && stmt.kind <= Kind::If && stmt.kind != Kind::Release)
    forEachSureLoad(stmt.value(), wanted, visit);
}

/// What an address lies in.
struct Origin {
  enum Kind {
    Unknown,
    Argument, ///< What a pointer among the kernel's parameters points into.
    Global,
    Constant, ///< Memory that no kernel changes.
    Shared,
    Local, ///< An object of the thread's own.
  };

  Kind kind = Unknown;
  /// The parameter, or the part of one, that holds the pointer; else the variable or global. There
  /// is none for "some shared variable".
  std::optional<Expr> root;

  bool operator==(const Origin &other) const;
};

struct MemoryAccess {
  Origin origin;
  bool writes;
  const Expr *place; ///< Null if a call makes the access.
};

/// Knows where the pointers in a plan's variables lead. The answers hold while no pass adds such
/// variables or assignments.
class Aliases {
public:
  explicit Aliases(Plan &plan);

  Origin originOfPointer(const Expr &pointer) const;
  Origin originOfPlace(const Expr &place) const;

  /// Those of the statement itself, the reads first.
  std::vector<MemoryAccess> accessesOf(const Stmt &stmt) const;

  /// The proof that no address lies in both. Two pointer arguments may be one array, const or not,
  /// so unless one is __restrict__ the proof rests on a test at the launch.
  Proof apart(const Origin &a, const Origin &b) const;

  /// The proof that a 32-bit index into this array or pointer has its value as an int, in every
  /// thread that uses it and at the start of that thread's strip.
  Proof intCanIndex(const Expr &array) const;

private:
  /// Nothing for a variable that no assignment has been seen for.
  std::optional<Origin> trace(const Expr &pointer) const;
  std::optional<Origin> tracePlace(const Expr &place) const;
  std::optional<Expr> addressIn(const Origin &origin) const;

  Plan &plan_;
  std::map<const Variable *, Origin> pointers_;
};

} // namespace cu2cpp::plan
