// What a function that stays a call may do to memory, and to what its pointers and references lead
// to. It is worked out from a list of the forms that are understood. A function that has any other
// reads, writes and keeps all that it can reach.
#pragma once

#include "Analysis/Effects.h"

namespace cu2cpp {

/// A set of the flags below: what may be done with an object.
using Uses = unsigned;

namespace use {
constexpr Uses kReads = 1U << 0, kWrites = 1U << 1;
constexpr Uses kKeeps = 1U << 2;   ///< Its address becomes a value.
constexpr Uses kReturns = 1U << 3; ///< The function returns a reference to it.
constexpr Uses kExceeds = 1U << 4; ///< Bytes beyond it are reached from its address.
constexpr Uses kIndexes = 1U << 5; ///< A part of it is chosen at run time.
constexpr Uses kAll = (1U << 6) - 1;
} // namespace use

struct CallSummary {
  Uses memory; ///< Of all but the function's own locals, and the objects below.
  Uses self;
  std::vector<Uses> parameters; ///< For pointers and references.
  /// One of its locals, or an object that it is lent, may have to stay in memory.
  bool needsFrame;
  /// The address of one of its own objects becomes a value, so its result may point into itself.
  bool keepsOwnAddress;
  /// It is undefined for some arguments, though it reaches no memory.
  bool isPartial;

  static CallSummary worst(const clang::FunctionDecl &function);
};

class CallSummaries {
public:
  explicit CallSummaries(EffectAnalysis &effects) : effects_(effects) {}

  const CallSummary &of(const clang::FunctionDecl &function);

private:
  CallSummary ofDeclared(const clang::FunctionDecl &function);

  EffectAnalysis &effects_;
  std::map<const clang::FunctionDecl *, CallSummary> known_;
};

/// What an expression merely stands for, as one in parentheses does; else null.
const clang::Expr *unwrapped(const clang::Expr &source);

/// The object of a member call, if any, and the arguments that go to the callee's parameters.
struct CallParts {
  const clang::Expr *object = nullptr;
  llvm::ArrayRef<const clang::Expr *> arguments;
};
CallParts partsOf(const clang::CallExpr &call);

/// As std::move is: it gives back a reference to its argument, and does nothing else.
bool isReferenceCast(const clang::FunctionDecl &function);

bool mayHoldAddress(clang::QualType type);

} // namespace cu2cpp
