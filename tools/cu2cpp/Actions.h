// What cu2cpp can be asked to do. Each action returns its messages.
#pragma once

#include "CommandLine.h"

namespace cu2cpp {

/// Checks the named files, or else every CUDA file in the database, several at a time.
std::vector<Message> checkFiles(const CommandLine &line);

/// Writes the translation of the one input, unless there are errors.
std::vector<Message> translateFile(const CommandLine &line);

/// Saves the tree of the one input, which is a header, unless there are errors.
std::vector<Message> precompileFile(const CommandLine &line);

/// Writes the one input, which is emitted C++, in the current format. It may be its own output.
std::vector<Message> upgradeFile(const CommandLine &line);

/// Writes .clangd, and a database that clangd can read, in the current folder.
std::vector<Message> setUpClangd(const CommandLine &line);

} // namespace cu2cpp
