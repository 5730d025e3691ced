// What the lowered form of a kernel is made of: a class whose call operator runs a whole block with
// loops over its threads. Any change here needs a new version in format.h.
#pragma once

#ifndef CU2CPP_FORMAT
#include "format1.h"
#else

#include "hide_macros.inc"

#include "kernel.h"
#include "lowered/atomics.h"
#include "lowered/lanes.h"
#include "lowered/storage.h"
#include "lowered/warp.h"

#ifdef __clang__
// A loop that cannot be vectorised after all is no fault of the user's.
#pragma clang diagnostic ignored "-Wpass-failed"
// A short row would be unrolled before it can be vectorised. A warp's two vectors should be, after.
#define CU2CPP_SIMD                                                                                \
  _Pragma("clang loop vectorize(assume_safety) interleave_count(1) unroll(disable)")
#define CU2CPP_SIMD_ROW CU2CPP_SIMD
#define CU2CPP_SIMD_WARP _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
#define CU2CPP_SIMD_32 CU2CPP_SIMD _Pragma("clang loop vectorize_width(32)")
#define CU2CPP_NO_SIMD _Pragma("clang loop vectorize(disable)")
// A row is too short to be worth a call.
#define CU2CPP_OWN_COPIES __attribute__((no_builtin("memcpy", "memmove", "memset")))
#define CU2CPP_UNROLL _Pragma("clang loop unroll(full)")
#define CU2CPP_LOWERED_BEGIN                                                                       \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Weverything\"")
#define CU2CPP_LOWERED_END _Pragma("clang diagnostic pop")
#else
#define CU2CPP_SIMD _Pragma("GCC ivdep")
// The whole row of a tile would be unrolled before it can be vectorised.
#define CU2CPP_SIMD_ROW CU2CPP_SIMD _Pragma("GCC unroll 1")
#define CU2CPP_SIMD_WARP CU2CPP_SIMD
#define CU2CPP_SIMD_32 CU2CPP_SIMD
#define CU2CPP_NO_SIMD
#define CU2CPP_OWN_COPIES
#define CU2CPP_UNROLL _Pragma("GCC unroll 32")
// The user's own text stands beside the lowered form, and draws any warning that is due.
#define CU2CPP_LOWERED_BEGIN                                                                       \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wunused-variable\"")           \
      _Pragma("GCC diagnostic ignored \"-Wunused-but-set-variable\"")                              \
          _Pragma("GCC diagnostic ignored \"-Wunused-parameter\"")                                 \
              _Pragma("GCC diagnostic ignored \"-Wunused-value\"")                                 \
                  _Pragma("GCC diagnostic ignored \"-Wsign-compare\"")                             \
                      _Pragma("GCC diagnostic ignored \"-Wuninitialized\"")                        \
                          _Pragma("GCC diagnostic ignored \"-Wmaybe-uninitialized\"") _Pragma(     \
                              "GCC diagnostic ignored \"-Warray-bounds\"")                         \
                              _Pragma("GCC diagnostic ignored \"-Wstringop-overflow\"") _Pragma(   \
                                  "GCC diagnostic ignored \"-Waggressive-loop-optimizations\"")
#define CU2CPP_LOWERED_END _Pragma("GCC diagnostic pop")
#endif

/// A loop with a call in it cannot be vectorised.
#define CU2CPP_FLATTEN __attribute__((flatten)) CU2CPP_INLINE

/// The fields of cu2cpp::Geometry.
#define CU2CPP_GEOMETRY(...)                                                                       \
  static constexpr cu2cpp::Geometry cu2cpp_geometry() { return {__VA_ARGS__}; }

/// The first parameters of the call operator. `width` is the number of values that tx takes.
#define CU2CPP_BLOCK(width)                                                                        \
  const uint3 blockIdx, const dim3 blockDim, const dim3 gridDim, const int width

namespace cu2cpp {
inline namespace v1 {

/// The launches that a form can run, and how it numbers their threads.
struct Geometry {
  unsigned dimensions;     ///< A block has one thread in each of the others.
  bool warps;              ///< Rows must be whole warps, unless `flat`.
  bool flat;               ///< tx runs through the whole block.
  bool fused;              ///< tx runs on through blocks that are neighbours in x...
  unsigned fusedAt;        ///< ...if blockDim.x is this, or always if this is 0.
  bool transposed = false; ///< The form sees x and y exchanged, also in the fields above.

  /// Between the launch's axes and the form's, in either direction.
  template <class Axes> CU2CPP_INLINE Axes view(Axes axes) const {
    return transposed ? Axes{axes.y, axes.x, axes.z} : axes;
  }
};

/// A block size to compile a version for.
template <unsigned X, unsigned Y, unsigned Z> struct Shape {
  static CU2CPP_INLINE dim3 of(dim3 /*actual*/) { return {X, Y, Z}; }
};

/// The values that an integer expression takes over a launch.
struct Interval {
  explicit Interval(double value) : low(value), high(value) {}
  Interval(double low, double high) : low(low), high(high) {}
  Interval operator+(Interval other) const { return {low + other.low, high + other.high}; }
  Interval operator-(Interval other) const { return {low - other.high, high - other.low}; }
  Interval operator*(Interval other) const {
    const double products[] = {low * other.high, high * other.low, high * other.high};
    Interval result(low * other.low);
    for (const double product : products)
      result = {product < result.low ? product : result.low,
                product > result.high ? product : result.high};
    return result;
  }
  double low, high;
};

/// The intervals of the built-in variables.
struct Extents {
  struct Axes {
    Interval x, y, z;
  };
  static Axes below(dim3 size) { return {{0, size.x - 1.0}, {0, size.y - 1.0}, {0, size.z - 1.0}}; }
  static Axes exactly(dim3 size) { return {Interval(size.x), Interval(size.y), Interval(size.z)}; }
  Extents(dim3 grid, dim3 block)
      : threadIdx(below(block)), blockIdx(below(grid)), blockDim(exactly(block)),
        gridDim(exactly(grid)), thread(0, block.x * block.y * block.z - 1) {}
  Axes threadIdx, blockIdx, blockDim, gridDim;
  Interval thread;
};

/// Whether every value is one of type T, and with `Natural` not negative.
template <class T, bool Natural = false> bool fits(Interval values) {
  constexpr bool kSigned = std::is_signed<T>::value;
  // A double is exact up to here.
  constexpr double kLimit = sizeof(T) > 4 ? 9e15 : kSigned ? 2147483648.0 : 4294967296.0;
  return values.high < kLimit && values.low >= (kSigned && !Natural ? -kLimit : 0);
}

/// Whether an int, with room for a stride of 64 over 2^20 threads, can index any array of such
/// elements.
inline bool intCanIndex(size_t elementBytes) {
  return largestAllocation() / elementBytes < (size_t(1) << 31) - (size_t(1) << 27);
}

/// The constant, where the compiler cannot see it. No grid has 2^31 blocks in a row.
template <class T> CU2CPP_INLINE T unseen(T constant, dim3 grid) {
  return T(constant ^ T(grid.x >> 31));
}

CU2CPP_INLINE uint3 threadAt(unsigned linear, dim3 block) {
  return {linear % block.x, linear / block.x % block.y, linear / block.x / block.y};
}

namespace detail {

/// Any block size that a form with so many dimensions can run.
template <unsigned Dimensions> struct AnyShape {
  static CU2CPP_INLINE dim3 of(dim3 actual) {
    if (actual.x - 1 >= 1024)
      __builtin_unreachable();
    return {actual.x, Dimensions > 1 ? actual.y : 1, Dimensions > 2 ? actual.z : 1};
  }
};

/// Tells callees, and the handler of a fault, which blocks are running.
CU2CPP_INLINE void announce(uint3 first, unsigned more) {
  setBlockIdx(first);
  const_cast<unsigned &>(builtin::fusedBlocks) = more;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

template <class Form, class Arguments, class Size>
static CU2CPP_DEVICE_ENTRY CU2CPP_OWN_COPIES __attribute__((flatten)) void
runBlocks(const void *arguments, uint64_t first, uint64_t count) {
  constexpr Geometry kGeometry = Form::cu2cpp_geometry();
  constexpr unsigned kMostFusedThreads = 1 << 20;
  assumeOnDevice();
  const dim3 block = Size::of(kGeometry.view(builtin::blockDim)),
             grid = kGeometry.view(builtin::gridDim);
  const bool fused = kGeometry.fused && (kGeometry.fusedAt == 0 || kGeometry.fusedAt == block.x);
  Form form;
  for (BlockCursor cursor(first, grid); count > 0;) {
    unsigned run = 1;
    if (fused) {
      run = kMostFusedThreads / block.x;
      run = run < grid.x - cursor.index.x ? run : grid.x - cursor.index.x;
      run = run < count ? run : unsigned(count);
    }
    announce(kGeometry.view(cursor.index), (run - 1) * (kGeometry.transposed ? grid.y : 1));
    Arguments::call(form, arguments, cursor.index, block, grid,
                    int(kGeometry.flat ? block.x * block.y * block.z : run * block.x));
    cursor.advance(run);
    count -= run;
  }
  announce({}, 0);
}

} // namespace detail

/// A lowered form with the block sizes that it is specialised for.
template <class Form, class... Shapes> struct Lowered {
  template <class Arguments>
  static CU2CPP_INLINE RunBlocks choose(const void *arguments, dim3 grid, dim3 block) {
    constexpr Geometry kGeometry = Form::cu2cpp_geometry();
    grid = kGeometry.view(grid);
    block = kGeometry.view(block);
    using Any = detail::AnyShape<kGeometry.dimensions>;
    const auto matches = [&](dim3 size) {
      return size.x == block.x && size.y == block.y && size.z == block.z;
    };
    if (!matches(Any::of(block)) || (kGeometry.warps && !kGeometry.flat && block.x % 32 != 0) ||
        (kGeometry.fused && uint64_t(grid.x) * block.x > (1U << 31)) ||
        !Arguments::call(Form::cu2cpp_accepts, arguments, Extents(grid, block)))
      return nullptr;
    RunBlocks result = &detail::runBlocks<Form, Arguments, Any>;
    ((result = matches(Shapes::of(block)) ? &detail::runBlocks<Form, Arguments, Shapes> : result),
     ...);
    return result;
  }
};

} // namespace v1
} // namespace cu2cpp

#include "restore_macros.inc"
#endif
