// Changes the spellings that nvcc reads and Clang does not into ones that both read.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cu2cpp {

/// Makes these changes, each within its statement, so that other lines keep their numbers:
///
///     k << <1, 1 >> > ()             k <<< 1, 1 >>>  ()
///     k<<<{2, 2}, 1>>>()             k<<<dim3{2, 2}, 1>>>()
///     operator<<<T>                  operator<< <T>
///     asm("" :: "r"(a) "l"(b))       asm("" :: "r"(a) ,"l"(b))
///     __shared__ alignas(16) int x   alignas(16) __shared__ int x
///     #define U #pragma unroll       #define U _Pragma (R"(unroll)")
///
/// Returns nothing if the text needs no change. A zero byte must follow `text`.
std::optional<std::string> respell(std::string_view text);

} // namespace cu2cpp
