// Finds what the traits in cu2cpp/lambda_traits.h need to be told.
#pragma once

#include "clang/Basic/SourceLocation.h"

#include <vector>

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace cu2cpp {

struct TraitUses {
  /// The traits' names in the `static_assert`s of libraries. Those guard against the type that nvcc
  /// puts in a lambda's place in host code, and here there is none.
  std::vector<clang::CharSourceRange> guards;
  bool hasOthers = false;
};

/// Fills `uses` as the file is read.
void watchLambdaTraits(clang::Preprocessor &preprocessor, TraitUses &uses);

struct ExtendedLambda {
  clang::CharSourceRange text; ///< In a file, perhaps in the definition of a macro.
  const char *kind;            ///< An enumerator of cu2cpp::LambdaKind.
};

/// The lambdas with `__device__` that host code creates.
std::vector<ExtendedLambda> findExtendedLambdas(const clang::ASTContext &context);

} // namespace cu2cpp
