// Takes the text of a declaration apart, so that each variable can be declared in another way.
#pragma once

#include "Emit/Rewrite.h"

#include "clang/AST/Stmt.h"

namespace cu2cpp {

/// One variable of a declaration: in `const float *a = p, b[2] = {1, 2};`, either `*a = p` or
/// `b[2] = {1, 2}`.
struct Declarator {
  const clang::VarDecl *variable;
  TokenRange specifiers; ///< `const float`
  TokenRange tokens;
  unsigned name;
  unsigned initialiser; ///< Its `=`, `(` or `{`; past `tokens` if it has none.
  /// Whether typeOf() gives the variable's type, as it does unless there is an attribute or the
  /// like.
  bool isPlain;

  bool hasInitialiser() const { return initialiser <= tokens.last; }
};

/// `tokens` are those of the whole statement. Empty if it declares anything but variables, or if
/// its declarators cannot be told apart.
std::vector<Declarator> splitDeclaration(const clang::DeclStmt &declaration, TokenRange tokens,
                                         const SourceLog &log);

/// The type in the user's own words, such as `const float[2]`. `keepsConst` concerns only a `const`
/// on the variable itself.
std::string typeOf(const Declarator &declarator, bool keepsConst, const SourceLog &log,
                   const Rewrite &edits, const std::set<std::string> &unstableMacros);

} // namespace cu2cpp
