// The marks by which emitted C++ tells a later runtime what it is.
#pragma once

#include <string>

namespace clang {
class Preprocessor;
}

namespace cu2cpp {

/// The format that this release emits. Files of format 1 do not state theirs.
constexpr unsigned kFormat = 2;

/// The directive that states the format, without a line end.
std::string formatDirective();

/// The #if line under which a lowered form stands. It names the version of the runtime's helpers
/// that `preprocessor` has read.
std::string loweredGuard(const clang::Preprocessor &preprocessor);

} // namespace cu2cpp
