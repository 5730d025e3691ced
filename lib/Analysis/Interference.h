// Whether the order in which two expressions are evaluated can matter.
#pragma once

#include "clang/AST/Expr.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <map>

namespace cu2cpp {

/// What `node` assigns to, increments or decrements; null if it is no such operation.
const clang::Expr *targetOf(const clang::Stmt &node);

/// Goes by the names that the expressions and their callees use, and does not follow pointers to
/// what they may alias. A function without a body, such as `rand`, counts as changing a state of
/// its own.
class InterferenceAnalysis {
public:
  /// Whether one of them changes something that another uses.
  bool interfere(llvm::ArrayRef<const clang::Expr *> expressions);

private:
  struct Footprint {
    /// Variables, and functions without a body. Null stands for `*this`.
    llvm::SmallPtrSet<const clang::Decl *, 4> used, changed;
    /// Whether it writes to more than local variables.
    bool writesThrough = false;
  };

  void add(const clang::Stmt &node, Footprint &footprint);
  /// Only what outlasts a call.
  const Footprint &ofCallee(const clang::FunctionDecl &function);

  std::map<const clang::FunctionDecl *, Footprint> callees_;
};

} // namespace cu2cpp
