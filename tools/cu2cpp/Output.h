// Writes the files that cu2cpp makes.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace cu2cpp {

/// Replaces the file with `text` in one step, or leaves it as it was. "-" is stdout.
llvm::Error writeFile(const std::string &path, llvm::StringRef text);

/// A make rule that says that `target` depends on `files`.
std::string makeRule(const std::string &target, const std::vector<std::string> &files);

} // namespace cu2cpp
