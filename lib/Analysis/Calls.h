// The calls that running a piece of code makes.
#pragma once

#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"

#include <vector>

namespace cu2cpp {

struct Call {
  enum class Kind {
    Direct,
    Indirect, ///< Through a pointer (`callee` is null) or a virtual function.
    Launch,   ///< With <<<>>>; `callee` is null if it goes through a pointer.
  };
  Kind kind;
  const clang::FunctionDecl *callee;
  clang::SourceLocation location;
};

/// Lists the calls in the body and member initialisers of a function that is no template pattern:
/// constructors, destructors, operators, new, delete and default arguments too. Leaves out
/// unevaluated and constant-evaluated operands, and the bodies of lambdas that it only creates.
std::vector<Call> callsIn(const clang::FunctionDecl &function);

} // namespace cu2cpp
