// Rounds sizes up to whole units.
#pragma once

#include <cstddef>

namespace cu2cpp::runtime {

constexpr size_t roundUp(size_t value, size_t unit) { return (value + unit - 1) / unit * unit; }

} // namespace cu2cpp::runtime
