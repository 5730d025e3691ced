// A third party's library, whose functions have names that CUDA uses too.
#pragma once
#pragma GCC system_header // as any header that -isystem finds is

struct Span { float lo, hi; };
__device__ inline Span make_Span(float start, float length) { return {start, start + length}; }

namespace serial {
__device__ inline unsigned max(unsigned a, unsigned b) { return int(a - b) > 0 ? a : b; }
}
