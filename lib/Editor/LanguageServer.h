// The Language Server Protocol's requests and notifications, and when each is dealt with.
#pragma once

#include "Emit/Translator.h"
#include "Rules/Check.h"

#include <string>

namespace cu2cpp {

/// Runs until the editor says exit or closes the input, and returns whether it asked for a
/// shutdown first. With no `buildFolder`, each file's database is looked for above the file.
/// Throws std::runtime_error if the input is not the protocol's.
bool serveEditor(const CheckOptions &options, const TranslateOptions &translation,
                 const std::string &buildFolder);

} // namespace cu2cpp
