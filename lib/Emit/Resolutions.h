// Lists what the expressions and types in a view's code resolved to, in a form that can be compared
// with the other view's.
#pragma once

#include "Emit/Views.h"
#include "Frontend/Parse.h"

namespace cu2cpp {

/// What one expression or type means in one instantiation.
struct Resolution {
  std::string place; ///< Holds across the views.
  std::string meaning;
  const clang::Expr *node; ///< Null if it is no expression.
  const clang::NamedDecl *target;
  const clang::NamedDecl *owner; ///< The declaration that holds it.
  clang::SourceLocation use;     ///< The nearest place in the user's code that leads here.
};

/// Covers all that the code depends on. With a side, it keeps to the code that runs there.
std::vector<Resolution> resolutionsIn(View view, std::optional<Side> side);

/// Like fullName(), for any declaration.
std::string portableName(const clang::NamedDecl &decl);

/// The written arguments of a call or a construction, before they are converted.
std::vector<const clang::Expr *> argumentsOf(const clang::Expr &node);

/// The operator that `node` applies, if an overload could take its place.
clang::OverloadedOperatorKind overloadableOperator(const clang::Expr &node);

} // namespace cu2cpp
