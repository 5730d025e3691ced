// The command line of cu2cpp.
#pragma once

#include "Emit/Translator.h"
#include "Rules/Check.h"

#include <string>
#include <variant>
#include <vector>

namespace cu2cpp {

constexpr int kExitSuccess = 0, kExitBadInput = 1, kExitBadUsage = 2;

struct CommandLine {
  std::vector<std::string> inputs;
  std::string output = "-";
  std::string dependencyFile, dependencyTarget;
  std::string buildDirectory;
  bool checkOnly = false;
  bool upgrade = false;
  bool precompile = false;
  bool sarif = false;
  bool serveEditor = false;
  bool setUpClangd = false;
  CheckOptions check; ///< Without the input and the toolkit.
  TranslateOptions translation;
};

/// The options; or, once the help, the version or a mistake is printed, the exit status.
std::variant<CommandLine, int> readCommandLine(int argc, char **argv);

} // namespace cu2cpp
