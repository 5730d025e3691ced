// Tells the parts of CUDA that cu2cpp lacks from a program's own mistakes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cu2cpp {

/// A better text for one of Clang's errors, if it is about a function or a header that CUDA has and
/// we lack. `file` is where the error arose.
std::optional<std::string> explainAsUnsupported(std::string_view text, std::string_view file);

} // namespace cu2cpp
