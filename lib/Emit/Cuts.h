// Decides how the readable form cuts a kernel into loops over the threads of a block.
//
// The loops run each thread's statements in that thread's own order, and end at every barrier. For
// a kernel without races, any such order is right. What remains to be shown is that all threads
// agree on the code between the loops, and that each thread's variables last from loop to loop.
// docs/output.md lists the conditions.
#pragma once

#include "Emit/Declarators.h"
#include "Emit/Locals.h"

namespace cu2cpp {

/// Where a variable lives once the kernel is cut.
enum class Home {
  Loop,     ///< In the one loop that uses it, as it is written.
  Block,    ///< Outside the loops, since all threads agree on it or share it.
  Repeated, ///< In each loop that uses it, since it is an index that can be worked out again.
  Array,    ///< In a cu2cpp::PerThread.
};

struct CutScope;

/// A statement that is not inside one thread's control flow.
struct CutStatement {
  enum class Kind {
    Thread,      ///< Goes into a loop.
    Declaration, ///< Of variables, each of which goes to its home.
    Ahead,       ///< A declaration that moves, whole, to just ahead of its loop.
    Barrier,
    Once,    ///< Runs once for the block, between loops.
    Control, ///< An `if`, a loop or a pair of braces that runs once for the block.
  };
  Kind kind = Kind::Thread;
  const clang::Stmt *node = nullptr;
  TokenRange tokens{};
  std::vector<CutScope> scopes;        ///< Of a Control.
  std::vector<Declarator> declarators; ///< Of a Declaration.
  /// It must stay after the statements before it, so their loop ends here.
  bool startsLoop = false;
  unsigned loop = 0;    ///< Numbers the loops from one; zero for the last three kinds.
  bool isLast = false;  ///< Its loop is the last thing in its scope.
  bool isFinal = false; ///< Its loop is the last thing that the block does.
};

struct CutScope {
  TokenRange tokens{};
  std::optional<unsigned> brace; ///< The opening one, if the source has any.
  std::vector<CutStatement> statements;
};

struct Cut {
  CutScope body;
  std::map<const Local *, Home> homes; ///< Those that are left out stay in their loop.
  /// For a variable in an array whose declaration does not spell its type.
  std::map<const Local *, std::string> deducedTypes;

  Home homeOf(const Local &local) const {
    const auto found = homes.find(&local);
    return found == homes.end() ? Home::Loop : found->second;
  }
};

/// Thrown where a condition is not met.
struct CannotCut {
  std::string reason; ///< Completes "because ...".
  clang::SourceLocation place;
};

Cut cutAtBarriers(const FunctionText &kernel, KernelLocals &locals, const SourceLog &log,
                  EffectAnalysis &effects);

} // namespace cu2cpp
