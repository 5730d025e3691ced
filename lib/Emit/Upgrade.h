// Brings emitted C++ of an earlier format up to date.
#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace cu2cpp {

/// Takes the lowered forms out of a file of format 1, and states the new format. All else stays
/// byte for byte, as does a file that is up to date. The file may have been reformatted.
llvm::Expected<std::string> upgrade(const std::string &text);

} // namespace cu2cpp
