// Parses a library's headers once, for the files that all start with them.
//
// The library is parsed as the host sees it, and stays an #include in the output. So it must hold
// no kernels, and its __host__ __device__ functions must be right on the device as the host has
// them.
#pragma once

#include "Frontend/Parse.h"

namespace cu2cpp {

/// Parses the input, which is a header, and saves the tree in `output` unless there are errors.
void precompile(const ParseOptions &options, const std::string &output,
                clang::DiagnosticConsumer &consumer);

} // namespace cu2cpp
