// The files that let clangd read CUDA source with no toolkit.
#pragma once

#include "Editor/Database.h"

#include <string>

namespace cu2cpp {

/// Where, under the folder of .clangd, the database for clangd belongs.
constexpr const char *kClangdDatabaseFolder = ".cache/cu2cpp";

/// The text of .clangd: `existing`, with our section added or replaced. It applies to .cu and
/// .cuh files only. `hasDatabase` says that clangdDatabase() is written too.
std::string clangdConfig(const std::string &existing, const ParseOptions &options,
                         bool hasDatabase);

/// The database's CUDA commands in Clang's spelling, which is the only one that clangd knows.
std::string clangdDatabase(const Database &database);

} // namespace cu2cpp
