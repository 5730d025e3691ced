// How device code flushes subnormal floats under --ftz. The processor can do it for nothing, but
// then flushes doubles and bfloat16 too, unlike a GPU. So code that may meet those runs without
// that mode, and flushes the operands and results of its arithmetic on floats itself.
#pragma once

#include "Analysis/Subnormals.h"
#include "Emit/Inventory.h"

#include "clang/Lex/Preprocessor.h"

namespace cu2cpp {

struct Flushing {
  /// The instances of kernels that run in the processor's mode.
  std::set<const clang::FunctionDecl *> kernelsInMode;
  /// Whether the file has device-wide algorithms of CUB or Thrust, and all of them do.
  bool algorithmsInMode = false;
  /// Whether code that runs without it reaches arithmetic on floats in a system header.
  bool inLibraries = false;
  /// In all the code that may run without it.
  FlushPoints points;
};

/// Empty unless the options ask for flushing.
Flushing planFlushing(const clang::ASTContext &ast, const Inventory &inventory,
                      const clang::Preprocessor &preprocessor, EffectAnalysis &effects);

} // namespace cu2cpp
