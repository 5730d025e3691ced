// Where a GPU flushes subnormal floats to zero under --ftz, for code that has to do so itself.
#pragma once

#include "Analysis/Effects.h"

#include "clang/AST/Expr.h"

#include <set>

namespace cu2cpp {

/// Whether the function, or one that it is known to call, may meet a subnormal number that a GPU
/// does not flush: a double, a bfloat16 in arithmetic, or an operand of PTX without `.ftz`.
bool keepsSubnormals(const clang::FunctionDecl &function, EffectAnalysis &effects);

/// The operands and results of arithmetic on floats. A copy is not flushed, since programs keep
/// integers in floats.
struct FlushPoints {
  /// Adds those of one definition, without its callees.
  void addFrom(const clang::FunctionDecl &function, EffectAnalysis &effects);
  size_t count() const { return values.size() + updates.size(); }

  std::set<const clang::Expr *> values;
  /// Compound assignments whose target is flushed, before and after.
  std::set<const clang::Expr *> updates;
};

} // namespace cu2cpp
