// What the lowered form of a kernel is made of: a class whose call operator runs a whole block with
// loops over its threads. Any change here needs a new version in format.h.
#pragma once

#ifndef CU2CPP_FORMAT
#include "format1.h"
#else

#include "hide_macros.inc"

#include "kernel.h"
#include "lowered/atomic_runs.h"
#include "lowered/atomics.h"
#include "lowered/hints.h"
#include "lowered/lanes.h"
#include "lowered/requirements.h"
#include "lowered/storage.h"
#include "lowered/textures.h"
#include "lowered/warp.h"

/// Sets fields of cu2cpp::Geometry, as in `.dimensions = 2`.
#define CU2CPP_GEOMETRY(...)                                                                       \
  static constexpr cu2cpp::Geometry cu2cpp_geometry() {                                            \
    return __extension__ cu2cpp::Geometry{__VA_ARGS__};                                            \
  }

/// The first parameters of the call operator. `width` is the number of values that tx takes.
/// The types are qualified, since kernels often have a parameter called `dim3`.
#define CU2CPP_BLOCK(width)                                                                        \
  const ::uint3 blockIdx, const ::dim3 blockDim, const ::dim3 gridDim, const int width

namespace cu2cpp {
inline namespace v1 {

/// The launches that a form can run, and how it numbers their threads.
struct Geometry {
  unsigned dimensions;     ///< A block has one thread in each of the others.
  bool warps = false;      ///< Rows must be whole warps, unless `flat`.
  bool flat = false;       ///< tx runs through the whole block.
  bool fused = false;      ///< tx runs on through blocks that are neighbours in x...
  unsigned fusedAt = 0;    ///< ...if blockDim.x is this, or always if this is 0.
  bool transposed = false; ///< The form sees x and y exchanged, also in the fields above.
  bool waits = false;      ///< A block may wait for others.

  /// Between the launch's axes and the form's, in either direction.
  template <class Axes> CU2CPP_INLINE Axes view(Axes axes) const {
    return transposed ? Axes{axes.y, axes.x, axes.z} : axes;
  }
};

/// A block size to compile a version for.
template <unsigned X, unsigned Y, unsigned Z> struct Shape {
  /// The plugin for vectors runs before dim3's constructor is inlined, and must see the constants.
  static CU2CPP_INLINE dim3 of(dim3 size) {
    size.x = X, size.y = Y, size.z = Z;
    return size;
  }
};

/// The constant, where the compiler cannot see it. No grid has 2^31 blocks in a row.
template <class T> CU2CPP_INLINE T unseen(T constant, unsigned blocks) {
  return T(constant ^ T(blocks >> 31));
}

CU2CPP_INLINE void syncGrid(Site site = Site::here()) { gridBarrier(site); }

CU2CPP_INLINE uint3 threadAt(unsigned linear, dim3 block) {
  return {linear % block.x, linear / block.x % block.y, linear / block.x / block.y};
}

namespace detail {

/// Any block size that a form with so many dimensions can run.
template <unsigned Dimensions> struct AnyShape {
  static CU2CPP_INLINE dim3 of(dim3 actual) {
    if (actual.x - 1 >= 1024)
      __builtin_unreachable();
    actual.y = Dimensions > 1 ? actual.y : 1;
    actual.z = Dimensions > 2 ? actual.z : 1;
    return actual;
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
  // Threads that differ only along an axis that they never ask about all do the same.
  const dim3 actual = builtin::blockDim;
  const unsigned copies =
      kGeometry.fused ? actual.x * actual.y * actual.z / (block.x * block.y * block.z) : 1;
  Form form;
  for (BlockCursor cursor(first, grid); count > 0;) {
    unsigned run = 1;
    if (fused) {
      // A 32-bit `blockIdx.x * blockDim.x` must not wrap within a run.
      const unsigned room = (1U << 31) - cursor.index.x * block.x % (1U << 31);
      run = (room < kMostFusedThreads ? room + block.x - 1 : kMostFusedThreads) / block.x;
      run = run < grid.x - cursor.index.x ? run : grid.x - cursor.index.x;
      run = run < count ? run : unsigned(count);
    }
    announce(kGeometry.view(cursor.index), (run - 1) * (kGeometry.transposed ? grid.y : 1));
    for (unsigned copy = 0; copy < copies; ++copy)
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
    if ((!kGeometry.fused && !matches(Any::of(block))) ||
        (kGeometry.warps && !kGeometry.flat && block.x % 32 != 0) ||
        !Arguments::call(Form::cu2cpp_accepts, arguments, Extents(grid, block)))
      return nullptr;
    if (kGeometry.waits)
      noteWaits();
    RunBlocks result = &detail::runBlocks<Form, Arguments, Any>;
    ((result = matches(Shapes::of(block)) ? &detail::runBlocks<Form, Arguments, Shapes> : result),
     ...);
    return result;
  }
};

/// The fastest form, and a general one for the launches that it refuses.
template <class Fastest, class General> struct FirstOf {
  template <class Arguments>
  static CU2CPP_INLINE RunBlocks choose(const void *arguments, dim3 grid, dim3 block) {
    if (const RunBlocks form = Fastest::template choose<Arguments>(arguments, grid, block))
      return form;
    noteChoice(LoweredChoice::General);
    return General::template choose<Arguments>(arguments, grid, block);
  }
};

} // namespace v1
} // namespace cu2cpp

#include "restore_macros.inc"
#endif
