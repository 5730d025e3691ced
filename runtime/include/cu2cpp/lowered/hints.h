// What a lowered form tells the host compiler.
#pragma once

#include "../qualifiers.h"

/// Asks for vectors in the loop that follows. With PROVED the translator has shown that its rounds
/// are independent, and with CHECKED the compiler must. `span` says how many rounds there are.
#define CU2CPP_SIMD(proof, span) CU2CPP_SIMD_##proof CU2CPP_SPAN_##span

#ifdef __clang__
// A loop that cannot be vectorised after all is no fault of the user's.
#pragma clang diagnostic ignored "-Wpass-failed"
#define CU2CPP_SIMD_PROVED _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
#define CU2CPP_SIMD_CHECKED _Pragma("clang loop vectorize(enable) interleave_count(1)")
// A short row would be unrolled before it can be vectorised. A warp's two vectors should be, after.
#define CU2CPP_SPAN_ANY _Pragma("clang loop unroll(disable)")
#define CU2CPP_SPAN_ROW CU2CPP_SPAN_ANY
#define CU2CPP_SPAN_WARP
#define CU2CPP_SPAN_32 CU2CPP_SPAN_ANY _Pragma("clang loop vectorize_width(32)")
#define CU2CPP_NO_SIMD _Pragma("clang loop vectorize(disable)")
// A row is too short to be worth a call.
#define CU2CPP_OWN_COPIES __attribute__((no_builtin("memcpy", "memmove", "memset")))
#define CU2CPP_UNROLL _Pragma("clang loop unroll(full)")
#define CU2CPP_NO_WARNINGS                                                                         \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Weverything\"")
#define CU2CPP_WARNINGS _Pragma("clang diagnostic pop")
#else
#define CU2CPP_SIMD_PROVED _Pragma("GCC ivdep")
#define CU2CPP_SIMD_CHECKED
#define CU2CPP_SPAN_ANY
// The whole row of a tile would be unrolled before it can be vectorised.
#define CU2CPP_SPAN_ROW _Pragma("GCC unroll 1")
#define CU2CPP_SPAN_WARP
#define CU2CPP_SPAN_32
#define CU2CPP_NO_SIMD
#define CU2CPP_OWN_COPIES
#define CU2CPP_UNROLL _Pragma("GCC unroll 32")
// The user's own text stands beside the lowered form, and draws any warning that is due.
// GCC has no name for all warnings.
// clang-format off
#define CU2CPP_NO_WARNINGS _Pragma("GCC diagnostic push") \
  _Pragma("GCC diagnostic ignored \"-Waggressive-loop-optimizations\"") \
  _Pragma("GCC diagnostic ignored \"-Warray-bounds\"") \
  _Pragma("GCC diagnostic ignored \"-Wcast-align\"") \
  _Pragma("GCC diagnostic ignored \"-Wcast-qual\"") \
  _Pragma("GCC diagnostic ignored \"-Wconversion\"") \
  _Pragma("GCC diagnostic ignored \"-Wdouble-promotion\"") \
  _Pragma("GCC diagnostic ignored \"-Wfloat-conversion\"") \
  _Pragma("GCC diagnostic ignored \"-Wfloat-equal\"") \
  _Pragma("GCC diagnostic ignored \"-Wmaybe-uninitialized\"") \
  _Pragma("GCC diagnostic ignored \"-Wold-style-cast\"") \
  _Pragma("GCC diagnostic ignored \"-Wparentheses\"") \
  _Pragma("GCC diagnostic ignored \"-Wshadow\"") \
  _Pragma("GCC diagnostic ignored \"-Wsign-compare\"") \
  _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"") \
  _Pragma("GCC diagnostic ignored \"-Wstringop-overflow\"") \
  _Pragma("GCC diagnostic ignored \"-Wtype-limits\"") \
  _Pragma("GCC diagnostic ignored \"-Wuninitialized\"") \
  _Pragma("GCC diagnostic ignored \"-Wunused-but-set-parameter\"") \
  _Pragma("GCC diagnostic ignored \"-Wunused-but-set-variable\"") \
  _Pragma("GCC diagnostic ignored \"-Wunused-label\"") \
  _Pragma("GCC diagnostic ignored \"-Wunused-local-typedefs\"") \
  _Pragma("GCC diagnostic ignored \"-Wunused-parameter\"") \
  _Pragma("GCC diagnostic ignored \"-Wunused-value\"") \
  _Pragma("GCC diagnostic ignored \"-Wunused-variable\"") \
  _Pragma("GCC diagnostic ignored \"-Wuseless-cast\"")
// clang-format on
#define CU2CPP_WARNINGS _Pragma("GCC diagnostic pop")
#endif

/// CU2CPP_LANE starts the body of a loop whose rounds may run side by side, one instruction at a
/// time; `lane` stays below `most` and `width`. CU2CPP_PER_THREAD marks an array with a place for
/// each thread. Both are for the plugin that cu2cc has Clang load, which makes explicit vector
/// code.
#ifdef CU2CPP_EXPLICIT_VECTORS
extern "C" __attribute__((noduplicate)) void
cu2cpp_mark_lane(int lane, int end, int most, int width, const char *file, int line) noexcept;
// The macro is 1 under --explain, which makes the plugin say what it does with the line above.
#define CU2CPP_LANE(lane, lanes, most, width)                                                      \
  cu2cpp_mark_lane(lane, lanes.end, most, width, CU2CPP_EXPLICIT_VECTORS ? __FILE__ : "",          \
                   __LINE__ - 1);
#define CU2CPP_IN_TURN __attribute__((noinline)) inline
#define CU2CPP_PER_THREAD alignas(64) __attribute__((annotate("cu2cpp.per-thread")))
#else
#define CU2CPP_LANE(lane, lanes, most, width)
#define CU2CPP_IN_TURN CU2CPP_INLINE
#define CU2CPP_PER_THREAD alignas(64)
#endif

namespace cu2cpp {
inline namespace v1 {

/// In such a loop, a call that one lane must finish before the next starts it. The plugin inlines
/// it afterwards.
template <class Call, class... Operands>
CU2CPP_IN_TURN auto inTurn(Call call, Operands... operands) {
  return call(operands...);
}
/// The same for `atomicAdd(address, amount)` on an integer. If the lanes have one address, the
/// plugin makes one call for them all.
template <class Call, class Address, class Amount>
CU2CPP_IN_TURN auto addInTurn(Call call, Address address, Amount amount) {
  return call(address, amount);
}

} // namespace v1
} // namespace cu2cpp

/// A form may define a helper's struct anew, which the packing around the kernel must not change.
#define CU2CPP_LOWERED_BEGIN CU2CPP_NO_WARNINGS _Pragma("pack(push)") _Pragma("pack()")
#define CU2CPP_LOWERED_END _Pragma("pack(pop)") CU2CPP_WARNINGS

/// A loop with a call in it cannot be vectorised.
#define CU2CPP_FLATTEN __attribute__((flatten)) CU2CPP_INLINE
