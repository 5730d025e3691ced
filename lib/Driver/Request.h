// What a cu2cc command line asks for, as plain data.
#pragma once

#include "Driver/Words.h"

#include <array>
#include <optional>
#include <set>
#include <string>

namespace cu2cpp::driver {

/// What to make. If the options ask for several, the one that stands first here wins.
enum class Goal {
  Help,
  Version,
  ListVirtualArchitectures,
  ListRealArchitectures,
  Dependencies,
  Preprocess,
  Check,
  Precompile,
  Translate,
  Compile,
  DeviceLink,
  Archive,
  Link
};

/// Translated is what -cuda makes; Binary is an object or a library.
enum class Language { Cuda, Translated, Cxx, C, Binary };

/// The host compiler's options that name a folder of headers and that nvcc does not have. In a
/// request, each is one word with its folder.
constexpr std::array kHostFolderOptions{"-iquote", "-idirafter"};

/// Options that concern make's dependency rules.
struct DependencyRequest {
  bool whileCompiling = false;
  bool skipSystemHeaders = false;
  bool phonyTargets = false;
  std::string file, target;
};

struct Request {
  Goal goal = Goal::Link;
  Words inputs;
  std::optional<Language> language; ///< Of every source, whatever its name.
  std::string output, outputFolder;
  DependencyRequest dependencies;

  Words macros; ///< -DX=1 and -UX, in order.
  Words includeFolders, systemIncludeFolders, preIncludes;
  std::string precompiledHeader;
  std::string standard;        ///< As in c++17; empty for the default.
  std::set<int> architectures; ///< 90 for sm_90.

  std::string hostCompiler, archiver = "ar";
  Words translatorFlags;
  Words hostFlags; ///< For compiling and linking.
  Words linkerFlags, archiverFlags, libraryFolders, libraries;
  bool debugDevice = false, optimizeDebugged = false;
  bool fuseMultiplyAdd = true;
  bool portable = false;
  bool shared = false;
  bool linkRuntime = true;

  bool run = false;
  Words runArguments;
  bool forwardUnknown = false;
  bool verbose = false, dryRun = false, clean = false;
  bool keep = false;
  std::string keepFolder = ".";
};

} // namespace cu2cpp::driver
