// Makes Clang accept the CUDA that nvcc does, where no flag can.
#pragma once

#include <memory>
#include <vector>

namespace clang {
class ASTConsumer;
class ASTContext;
class ClassTemplateDecl;
class CompilerInstance;
} // namespace clang

namespace cu2cpp {

/// Adjusts a compiler that is about to parse, and returns the consumer that it must parse with.
/// `checkOnly` is as in ParseOptions.
std::unique_ptr<clang::ASTConsumer> adoptNvccDialect(clang::CompilerInstance &compiler,
                                                     bool checkOnly);

/// The templates of texture and surface references. A file may use them as if they were global,
/// unless it gives the name a meaning of its own.
std::vector<clang::ClassTemplateDecl *> legacyTemplates(clang::ASTContext &context);

} // namespace cu2cpp
