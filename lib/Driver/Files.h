// Reads and writes the small text files that the driver handles itself.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cu2cpp::driver {

using Path = std::filesystem::path;

/// Throws BuildError, with the cause, unless `path` is a file that can be read.
void requireReadable(const Path &path);

/// Throws BuildError on failure.
std::string readText(const Path &path);

/// An empty path is the standard output. Throws BuildError on failure.
void writeText(const Path &path, std::string_view text);

} // namespace cu2cpp::driver
