// Parses CUDA source with no toolkit: text -> AST.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class DiagnosticConsumer;
class DiagnosticsEngine;
class Preprocessor;
} // namespace clang

namespace cu2cpp {

/// Which of nvcc's two views of a file: only the device's defines __CUDA_ARCH__.
enum class Side { Host, Device };

struct ParseOptions {
  std::string input;
  /// The folder of our CUDA headers.
  std::string toolkitInclude;
  /// In a compiler's spelling and one word each: -IDIR, -isystemDIR, -DX=1, -UX, -includeFILE,
  /// -std=c++17, and the host compiler's flags that define macros, such as -O2 and -march=native.
  std::vector<std::string> flags;
  /// The value of __CUDA_ARCH__.
  int arch = 900;
  /// The compiler whose macros the user's files see, as under nvcc's -ccbin.
  std::string hostCompiler = "g++";
  /// Skips the bodies of the libraries' plain functions, which only a translation needs.
  bool checkOnly = false;
  /// Leaves the trees empty, which is enough to learn what files are read.
  bool preprocessOnly = false;
  /// Text that stands in for files on disk, by absolute path: an editor's buffers.
  std::map<std::string, std::string> unsavedFiles;
};

/// One parsed view of a file. Everything that it hands out lives as long as it does.
class Unit {
public:
  virtual ~Unit() = default;
  virtual clang::ASTContext &context() const = 0;
  virtual clang::Preprocessor &preprocessor() const = 0;
  /// Still open for reports.
  virtual clang::DiagnosticsEngine &diagnostics() const = 0;
};

/// Both views. They are one object unless a file outside the system's and our own headers, or a
/// -D flag, mentions __CUDA_ARCH__.
struct Program {
  std::shared_ptr<Unit> host, device;
};

/// Is shown each preprocessor before it reads anything, to add callbacks or a token watcher.
using ParseObserver = std::function<void(Side, clang::Preprocessor &)>;

/// Parses the file with <cuda_runtime.h> implied. Problems go to `consumer`, which must outlive the
/// result; a view is null if it could not be started. If Repairs.h can mend some, the consumer is
/// cleared and the file is parsed again.
Program parse(const ParseOptions &options, clang::DiagnosticConsumer &consumer,
              const ParseObserver &observe = nullptr);

/// The files that either view read, each once, the input first.
std::vector<std::string> filesRead(const Program &program);

} // namespace cu2cpp
