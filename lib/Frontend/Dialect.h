// Makes Clang accept the CUDA that nvcc does, where no flag can.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace cu2cpp {

/// Adjusts a compiler that is about to parse, and returns the consumer that it must parse with.
/// `checkOnly` is as in ParseOptions.
std::unique_ptr<clang::ASTConsumer> adoptNvccDialect(clang::CompilerInstance &compiler,
                                                     bool checkOnly);

} // namespace cu2cpp
