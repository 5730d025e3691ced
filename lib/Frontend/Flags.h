// The flags that make Clang read CUDA source as nvcc does.
#pragma once

#include "Frontend/Parse.h"

#include <string>
#include <string_view>
#include <vector>

namespace cu2cpp {

/// The path of the clang++ that belongs to our Clang libraries. It need not be installed.
std::string clangDriverPath();

/// Where the headers that come with that Clang are.
const char *clangResourceFolder();

/// The flags that every parse needs, ours or clangd's. They go after the user's.
std::vector<std::string> cudaFlags(const std::string &toolkitInclude);

/// The user's flags as Clang must get them, after our defaults.
std::vector<std::string> userFlags(const std::vector<std::string> &flags);

/// The whole command line for one view of the input.
std::vector<std::string> clangCommand(const ParseOptions &options, Side side);

/// Whether a host compiler's flag changes the macros or the headers that a file sees.
bool affectsPreprocessing(std::string_view hostFlag);

} // namespace cu2cpp
