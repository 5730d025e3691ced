// Finds *trials*: the expressions and members that a substitution or a type trait asks for, where a
// failure is no error.
#pragma once

#include "clang/AST/Decl.h"

namespace cu2cpp {

/// The canonical type, less a reference and qualifiers.
clang::QualType valueType(clang::QualType type);

/// The clause after the parameters, or null.
const clang::Expr *requiresClauseOf(const clang::FunctionDecl &function);

/// Whether a trial had a say in choosing `decl` among overloads or specialisations. With a `name`,
/// only the trials that spell it count. With none, those that may use a constructor, a conversion
/// or an operator do.
bool wasChosenByTrial(const clang::NamedDecl &decl, llvm::StringRef name);

/// Whether the value of `node` depends on a trial. `name` is as above.
bool holdsTrial(const clang::Expr &node, llvm::StringRef name);

} // namespace cu2cpp
