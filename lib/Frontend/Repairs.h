// Mends the faults in C++ that nvcc forgives and Clang does not, so that a second parse accepts
// them and the output builds with any compiler.
#pragma once

#include "Frontend/SourceFiles.h"

#include "clang/Basic/Diagnostic.h"

#include <map>
#include <string>

namespace clang {
class CompilerInstance;
class Sema;
} // namespace clang

namespace cu2cpp {

/// Passes diagnostics on, and notes an edit for each of these. Lines keep their numbers.
///
///     object.get<1>(x)     object.template get<1>(x)   where the object's type is dependent
///     bytes + 1            (char *)(bytes) + 1         for a pointer to void, outside templates
///     void k<int>()        void __global__ k<int>()    in the specialization of a kernel
///
/// And in device code, which the host's compiler never sees under nvcc:
///
///     return;              return {};                  in a function with a result
///     (int)pointer         (int)(long)pointer
///     pointer > 0          pointer > (void *)0
///     int x = 1;           int x; x = 1;               where a case label follows in its scope
class Repairer : public clang::DiagnosticConsumer {
public:
  explicit Repairer(clang::DiagnosticConsumer &next) : next_(next) {}

  /// Names the parse that the following diagnostics come from; null if there is none.
  void watch(const clang::CompilerInstance *compiler) { compiler_ = compiler; }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

  /// Stores the edited files in `texts`, and returns whether there were any.
  bool repair(RepairedFiles &texts);

private:
  struct Edit {
    unsigned removed;
    std::string inserted;
  };
  struct File {
    std::string text;
    std::map<unsigned, Edit> edits; ///< By offset.
  };

  void consider(const clang::Diagnostic &diagnostic);
  void considerInDeviceCode(const clang::Diagnostic &diagnostic);
  void markAsTemplate(clang::SourceLocation start);
  void markAsKernel(clang::SourceLocation name);
  void separateInitialiser(clang::SourceLocation name);
  void edit(clang::SourceLocation at, unsigned removed, std::string inserted);

  clang::DiagnosticConsumer &next_;
  const clang::CompilerInstance *compiler_ = nullptr;
  const clang::Sema *sema_ = nullptr; ///< That of the latest diagnostic.
  unsigned latestError_ = 0;
  clang::SourceLocation latestPlace_;
  std::map<llvm::sys::fs::UniqueID, File> files_;
};

} // namespace cu2cpp
