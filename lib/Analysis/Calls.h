// The calls that running a piece of code makes.
#pragma once

#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace cu2cpp {

using StmtVisitor = llvm::function_ref<void(const clang::Stmt &)>;

/// Visits, parents first, each node under `root` that may be evaluated when the program runs,
/// default arguments and default member initialisers included, but not the bodies of lambdas.
void forEachEvaluated(const clang::Stmt *root, StmtVisitor visit);

/// The same over the member initialisers and the body of a function, if it has a definition.
void forEachEvaluated(const clang::FunctionDecl &function, StmtVisitor visit);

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
/// Trivial constructors, destructors and assignments run no code and are not listed.
std::vector<Call> callsIn(const clang::FunctionDecl &function);

/// Appends the calls that `node` makes itself, apart from those of its children.
void appendCalls(const clang::Stmt &node, std::vector<Call> &calls);

/// Appends the calls that a destructor makes after its body, for members and bases.
void appendImplicitCalls(const clang::FunctionDecl &function, std::vector<Call> &calls);

} // namespace cu2cpp
