// Mends the faults in C++ that nvcc forgives and Clang does not, so that a second parse accepts
// them and the output builds with any compiler.
#pragma once

#include "Frontend/LambdaTraits.h"
#include "Frontend/SourceFiles.h"
#include "Frontend/UnusedTemplates.h"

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
///     T::Type(x)           typename T::Type(x)         where T is dependent
///     member(x)            this->member(x)             for a member of a dependent base
///     bytes + 1            (char *)(bytes) + 1         for a pointer to void, outside templates
///     void k<int>()        void __global__ k<int>()    in the specialization of a kernel
///     p->member            cu2cpp::later(p, [] {})->member    in a template, if *p is incomplete
///     this->kSize          cu2cpp::ClassOf<decltype(*this)>::kSize    in a constant expression
///     int warpSize = 32;   int cu2cpp_warpSize = 32;   which nvcc takes for the definition
///     tuple                ::cuda::std::tuple          where std's shows through our cuda::std
///     constexpr void f()   inline void f()             in a template with a non-literal local
///     [[nodiscard]]        nothing                     where only g++ takes it
///     #pragma unroll       nothing                     among the arguments of a macro
///
/// And in device code, which the host's compiler never sees under nvcc:
///
///     return;              return {};                  in a function with a result
///     (int)pointer         (int)(long)pointer
///     pointer > 0          pointer > (void *)0
///     const float x = 1;   const constexpr float x = 1;   where a constant expression reads it
///     int x = 1;           int x; x = 1;               where a case label follows in its scope
///
/// A template that has errors only in the device's view, and is never instantiated, loses its body.
/// In a file that uses nvcc's traits of lambdas, each extended lambda is passed through a call.
class Repairer : public clang::DiagnosticConsumer {
public:
  /// Files in the folder `toolkit` are ours, and are never edited.
  Repairer(clang::DiagnosticConsumer &next, std::string toolkit)
      : next_(next), toolkit_(std::move(toolkit)) {}

  /// The diagnostics between these two calls come from this parse.
  void startParse(const clang::CompilerInstance &compiler, Side side);
  void finishParse();

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

  bool hasEdits() const { return !files_.empty(); }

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
  void deferMemberAccess(clang::SourceLocation accessOperator);
  void nameMemberByType(clang::SourceLocation object);
  void qualifyAsLibcudacxx(clang::SourceLocation name);
  void dropAttribute(clang::SourceLocation start);
  void dropUnrollPragma(clang::SourceLocation word);
  void makeConstexpr(const clang::NamedDecl &declaration);
  void dropConstexpr(const clang::FunctionDecl &function);
  void renameWarpSize(clang::SourceLocation name);
  void dropBody(const clang::FunctionDecl &function);
  void recordExtendedLambdas();
  /// Leaves the system's headers alone, where an error mostly comes of a mistake in the caller.
  void edit(clang::SourceLocation at, unsigned removed, std::string inserted);
  void editAnyLibrary(clang::SourceLocation at, unsigned removed, std::string inserted);

  clang::DiagnosticConsumer &next_;
  std::string toolkit_;
  const clang::CompilerInstance *compiler_ = nullptr;
  const clang::Sema *sema_ = nullptr; ///< That of the latest diagnostic.
  Side side_ = Side::Host;
  bool hostHasErrors_ = false;
  TraitUses traitUses_;
  Functions faultyTemplates_;
  unsigned latestError_ = 0;
  clang::SourceLocation latestPlace_;
  std::map<llvm::sys::fs::UniqueID, File> files_;
};

} // namespace cu2cpp
