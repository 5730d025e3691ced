// Follows values through one loop, to see what they may decide.
#pragma once

#include "Analysis/Loop.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <functional>

namespace cu2cpp {

using Variables = llvm::DenseSet<const clang::VarDecl *>;

/// The variables of a function that only an assignment which names them can change.
Variables unaliasedLocals(const clang::Stmt &body);

/// The variables that `node` itself may set. Null stands for memory that a pointer leads to.
Variables targetsOf(const clang::Stmt &node);

/// Everything in a loop whose value, or whether it runs, may depend on some source nodes.
class Influence {
public:
  using IsSource = std::function<bool(const clang::Stmt &)>;

  /// Without `unaliased`, values are followed through named variables only. With it, all other
  /// memory counts as one more variable, which is itself a source if `memoryIsSource`.
  Influence(const Loop &loop, IsSource isSource, const Variables *unaliased = nullptr,
            bool memoryIsSource = false);

  bool reaches(const clang::Stmt *value) const;
  /// Whether the sources may decide that the loop ends.
  bool decidesExit() const;
  /// Whether they may decide to skip the rest of a round, and with it a test that ends the loop.
  bool decidesContinue() const;

private:
  void spread(const clang::Stmt &node);
  void addControlled(const clang::Stmt &root);
  bool mayReadMemory(const clang::Stmt &node) const;

  const Loop &loop_;
  IsSource isSource_;
  const Variables *unaliased_;
  Variables variables_; ///< Null stands for memory.
  llvm::DenseSet<const clang::Stmt *> controlled_;
};

} // namespace cu2cpp
