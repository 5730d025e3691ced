// Spells the chevrons of launches in the one way that Clang reads.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cu2cpp {

/// Joins `<< <` and `>> >` in launches, moving the gap behind them so that all else keeps its
/// offset, and splits `operator<<<` with a space. Lines keep their numbers. Returns nothing if
/// the text needs no change. A zero byte must follow `text`.
std::optional<std::string> respaceChevrons(std::string_view text);

} // namespace cu2cpp
