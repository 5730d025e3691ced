// Works out what device functions do, through all that they call.
#pragma once

#include "Analysis/Effect.h"

#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"

#include <map>
#include <set>
#include <vector>

namespace cu2cpp {

/// Whether an object of this type can change: it is not const, or has a mutable member.
bool isWritable(clang::QualType type);

/// The variable that `lvalue` is, or is a member or an element of; null if a pointer leads there.
const clang::VarDecl *variableOf(const clang::Expr &lvalue);

/// If `node` itself loads or stores volatile memory that other threads can see, that lvalue.
const clang::Expr *volatileAccess(const clang::Stmt &node);

/// The words of CU2CPP_EFFECT as flags.
Effects effectsNamed(llvm::StringRef word);

class EffectAnalysis {
public:
  /// kReads and kWrites are here only as far as the runtime's headers declare them.
  /// Lift/Summaries.h works out what a function does to memory.
  Effects of(const clang::FunctionDecl &function);

  /// Where `function` first has one of `wanted`, itself or in a callee of the user's.
  clang::SourceLocation find(const clang::FunctionDecl &function, Effects wanted);

  /// The loops and labels in the function's own body that may repeat until another thread acts.
  const std::vector<const clang::Stmt *> &waitingLoops(const clang::FunctionDecl &function);

  /// The __shared__ variables that it or a known callee names.
  std::set<const clang::VarDecl *> sharedVariables(const clang::FunctionDecl &function);

  /// The definitions of `function` and of all that it calls, but for the runtime's primitives.
  std::vector<const clang::FunctionDecl *> bodiesRunBy(const clang::FunctionDecl &function);

private:
  struct Summary {
    Effects own = 0;
    std::vector<std::pair<Effects, clang::SourceLocation>> sites;
    std::vector<std::pair<const clang::FunctionDecl *, clang::SourceLocation>> callees;
    std::set<const clang::VarDecl *> shared;
  };

  const Summary &summary(const clang::FunctionDecl &function);
  std::set<const clang::FunctionDecl *> calleesOf(const clang::FunctionDecl &function);
  Effects withoutSpins(const clang::FunctionDecl &function);

  std::map<const clang::FunctionDecl *, Summary> summaries_;
  std::map<const clang::FunctionDecl *, Effects> withoutSpins_, complete_;
  std::map<const clang::FunctionDecl *, std::vector<const clang::Stmt *>> waitingLoops_;
};

} // namespace cu2cpp
