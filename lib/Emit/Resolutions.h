// Lists what the expressions and types in a view's code resolved to, in a form that can be compared
// with another parse of the same code.
#pragma once

#include "Emit/Views.h"
#include "Frontend/Parse.h"

#include "llvm/ADT/StringSet.h"

namespace cu2cpp {

/// A function, a variable, an enumerator or a class, in one instantiation.
struct Definition {
  std::string name; ///< Holds across parses. Locals and lambdas may share one.
  /// Of the definition itself, and then of its expressions and types, in order.
  std::vector<std::string> meanings;
  /// For each meaning, the nearest place in the user's code that leads there.
  std::vector<clang::SourceLocation> uses;
};
using Definitions = std::vector<Definition>;

/// Covers all that the code depends on. With a side, it keeps to the code that runs there.
/// `literals` names the constants to pass over, as if their values were written in their place.
Definitions definitionsIn(View view, std::optional<Side> side, const llvm::StringSet<> &literals);

/// Like fullName(), for any declaration.
std::string portableName(const clang::NamedDecl &decl);

/// The clause after the parameters, or null.
const clang::Expr *requiresClauseOf(const clang::FunctionDecl &function);

} // namespace cu2cpp
