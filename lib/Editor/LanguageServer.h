// Serves diagnostics and fix-its for an editor's buffers, by the Language Server Protocol.
#pragma once

#include "Rules/Check.h"

#include <string>

namespace cu2cpp {

/// Runs until the editor says exit or closes the input, and returns whether it asked for a
/// shutdown first. With no `buildFolder`, each file's database is looked for above the file.
/// Throws std::runtime_error if the input is not the protocol's.
bool serveEditor(const CheckOptions &options, const std::string &buildFolder);

} // namespace cu2cpp
