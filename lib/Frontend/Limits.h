// The limits on input, which docs/commands.md states.
#pragma once

#include <cstddef>

namespace cu2cpp {

constexpr size_t kMaxFileBytes = size_t(32) << 20;
constexpr unsigned kMaxBracketDepth = 1024;
constexpr size_t kMaxMacroExpansions = 2'000'000;
/// Bounds every other kind of nesting.
constexpr size_t kStackBytes = size_t(128) << 20;

} // namespace cu2cpp
