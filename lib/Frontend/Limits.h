// The limits on input, which docs/commands.md states.
#pragma once

#include <cstddef>

namespace cu2cpp {

constexpr size_t kMaxFileBytes = size_t(32) << 20;
constexpr unsigned kMaxBracketDepth = 1024;

} // namespace cu2cpp
