// What a kernel does with its parameters and local variables, over all its instantiations.
#pragma once

#include "Emit/Inventory.h"
#include "Lift/Summaries.h"

namespace cu2cpp {

/// What an expression depends on or does, beyond reading constants, the block's indices and the
/// locals that it names.
struct Inputs {
  bool unknown = false; ///< It has a form that is not on the list of those understood.
  bool thread = false;  ///< It reads threadIdx.
  bool memory = false;  ///< It reads memory, or for another reason must stay in its place.
  bool floats = false;  ///< It computes with floating point.
  bool updates = false; ///< It assigns to whole locals of scalar type.

  /// Whether the threads of a block get the same from it, if they agree on the locals. Were one to
  /// change the memory that the others read, with no barrier between, that would be a race.
  bool isUniform() const { return !unknown && !thread; }
  void merge(const Inputs &other);
};

struct Local {
  const clang::VarDecl *written = nullptr;
  std::vector<const clang::VarDecl *> instances;
  unsigned name = 0;       ///< The token that declares it.
  unsigned endOfScope = 0; ///< A token.
  std::vector<unsigned> mentions;
  Inputs initialiser;
  /// For each mention that changes it, the inputs of the whole expression around that.
  std::map<unsigned, Inputs> writes;
  bool isLent = false;     ///< A reference is bound to it for the length of a call.
  bool escapes = false;    ///< Its address may be kept.
  bool isCaptured = false; ///< A lambda that is inside its scope names it.
  /// It cannot be copied byte for byte: it has a destructor, may hold its own address, or keeps a
  /// temporary alive.
  bool isPinned = false;

  /// There is one for the block or the program, as of a __shared__ variable.
  bool isStatic() const;
  bool isReference() const;
  bool isScalar() const;
  /// Whether a thread's own variable may get another value. A reference never does.
  bool changes() const;
};

class KernelLocals {
public:
  KernelLocals(const FunctionText &kernel, const SourceLog &log, EffectAnalysis &effects);

  /// By the token that declares each.
  const std::map<unsigned, Local> &all() const { return locals_; }
  /// The local that this token declares or names; or null.
  const Local *at(unsigned token) const;
  /// Those that the tokens declare or name.
  std::vector<const Local *> in(TokenRange range) const;
  /// Of the expressions in the head of an `if` or a loop.
  Inputs inputsOfHead(const clang::Stmt &control) const;
  /// Whether a local called threadIdx may stand in for the built-in variable.
  bool mayHideThreadIdx() const { return mayHideThreadIdx_; }
  /// Whether the statement is __syncthreads(), or a call that does nothing else.
  bool isBarrier(const clang::Stmt &statement);

private:
  void readText(const clang::FunctionDecl &written);
  void readInstance(const clang::FunctionDecl &instance);
  void declare(const clang::VarDecl &variable, const clang::Stmt &scope);
  void readInitialiser(const clang::VarDecl &instance);
  Local *localFor(const clang::ValueDecl &decl);
  Inputs inputsOf(const clang::Stmt *root);
  Inputs ownInputsOf(const clang::Stmt &node);
  bool changesNothing(const clang::FunctionDecl &function);

  const SourceLog &log_;
  EffectAnalysis &effects_;
  CallSummaries summaries_;
  std::map<unsigned, Local> locals_;
  std::map<unsigned, const Local *> byToken_;
  std::map<clang::SourceLocation, Inputs> heads_;
  bool mayHideThreadIdx_ = true;
};

} // namespace cu2cpp
