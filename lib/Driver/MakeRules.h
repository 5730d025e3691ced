// Edits the dependency rules that compilers write for make.
#pragma once

#include <string>
#include <string_view>

namespace cu2cpp::driver {

/// What -MP adds to `rule`: an empty rule for each prerequisite but the first, which is the source.
std::string phonyRules(std::string_view rule);

} // namespace cu2cpp::driver
