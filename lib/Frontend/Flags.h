// The flags that make Clang read CUDA source as nvcc does.
#pragma once

#include "Frontend/Parse.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cu2cpp {

/// The path of the clang++ that belongs to our Clang libraries. It need not be installed.
std::string clangDriverPath();

/// The flags that every parse needs, ours or clangd's. They go after the user's.
std::vector<std::string> cudaFlags(const std::string &toolkitInclude);

/// The whole command line for one view of the input.
std::vector<std::string> clangCommand(const ParseOptions &options, Side side);

/// Whether a host compiler's flag changes the macros or the headers that a file sees.
bool affectsPreprocessing(std::string_view hostFlag);

/// The value of __CUDA_ARCH__ for a name such as sm_90, sm_90a or compute_75.
std::optional<int> archValue(std::string_view name);

} // namespace cu2cpp
