// The size past which a kernel is left as written. Several passes take time that grows with the
// product of size and depth, and the host compiler's vectoriser grows faster still.
#pragma once

#include <cstddef>

namespace cu2cpp::plan {

constexpr size_t kMostStatements = 6000;
constexpr size_t kMostNodes = 60000;
/// Of loops over lanes. Each costs the host compiler 10 to 30 ms.
constexpr size_t kMostLoops = 500;
/// Of statements within statements. Each may become two pairs of braces, and Clang allows 256.
constexpr unsigned kMostDepth = 100;
constexpr unsigned kMostExpressionDepth = 1500;

} // namespace cu2cpp::plan
