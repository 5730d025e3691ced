// The shape of one loop in Clang's tree: what repeats, and what ends it.
#pragma once

#include "clang/AST/Expr.h"

#include <map>
#include <vector>

namespace cu2cpp {

bool isLoop(const clang::Stmt &node);

/// What decides which parts of `node` run, if it is a loop, a branch, `?:`, `&&` or `||`.
const clang::Expr *conditionOf(const clang::Stmt &node);

/// A test that each round makes. The loop ends when `test` gives `endsWhen`.
struct ExitTest {
  const clang::Expr *test;
  bool endsWhen;
};

struct Loop {
  explicit Loop(const clang::Stmt &loop);

  const clang::Stmt &stmt;
  /// Every node that may run in a round, parents first.
  std::vector<const clang::Stmt *> repeated;
  /// The statements that every round runs, unless the loop has ended first.
  std::vector<const clang::Stmt *> inEveryRound;
  /// With `!`, `&&` and `||` taken apart, as far as one operand is enough to end the loop.
  std::vector<ExitTest> exitTests;
  /// The loop or switch to which each break and continue belongs.
  std::map<const clang::Stmt *, const clang::Stmt *> owners;
};

} // namespace cu2cpp
