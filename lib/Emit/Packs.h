// Relates the expressions that a template's instances expand from packs to the template's text.
#pragma once

#include "Emit/Inventory.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/DenseSet.h"

namespace cu2cpp {

/// An instance replaces a fold with plain operations, whose tokens leave out the fold's parentheses
/// and often its ellipsis. A wrap around those tokens would apply to each element.
class Folds {
public:
  explicit Folds(const SourceLog &log) : log_(log) {}

  /// Takes each statement as written and then those of the instances, parents first.
  void note(const clang::Stmt &node);

  /// The tokens that give an operand its value.
  std::optional<TokenRange> rangeOf(const clang::Expr &operand) const;

private:
  void noteElement(const clang::Stmt &element);

  const SourceLog &log_;
  std::vector<const clang::CXXFoldExpr *> folds_;
  llvm::DenseSet<const clang::Stmt *> elements_;
};

/// How many expressions all instances make of some tokens. A pack makes one for each element.
struct Expansions {
  size_t all = 0;
  size_t floating = 0; ///< Those that are floating, or objects that may convert to such a value.
  bool hasTemporaryObject = false;
};
Expansions countExpansions(const FunctionText &function, TokenRange range, const SourceLog &log);

} // namespace cu2cpp
