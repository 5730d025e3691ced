// CUDA's qualifiers. While the translator parses (CU2CPP_PARSING) they are annotations that it
// reads; to the compiler that builds its output, or a plain C++ file, they mean nothing.
#pragma once

#ifdef CU2CPP_PARSING
#define __global__ __attribute__((global))
#define __host__ __attribute__((annotate("host")))
#define __device__ __attribute__((annotate("device")))
#define __shared__ __attribute__((annotate("shared"), cu2cpp_static))
#define __constant__ __attribute__((annotate("constant")))
#define __managed__ __attribute__((annotate("managed")))
#define __cluster_dims__(...) _Pragma("GCC error \"__cluster_dims__ is not supported by cu2cpp\"")
#define __launch_bounds__(...) __attribute__((annotate("launch_bounds", __VA_ARGS__)))
/// Tells the translator what a device primitive does, in place of its body:
///   "pure"     the result depends on the arguments alone
///   "reads"    also reads memory
///   "opaque"   any effect on memory or the world, but waits for no thread
///   "atomic"   an atomic access, whose result a loop may be waiting for
///   "fence"    orders memory
///   "barrier"  waits for the block
///   "warp"     waits for lanes of the warp
///   "waits"    waits for other threads in any other way, which only fibers can do
/// A function of ours with neither a body nor an effect counts as "opaque".
#define CU2CPP_EFFECT(effect) __attribute__((annotate("effect", effect)))
#else
#define __global__
#define __host__
#define __device__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define CU2CPP_EFFECT(effect)
#endif

#define __forceinline__ inline
#define __inline_hint__
#define __device_builtin__
#define __device_builtin_surface_type__
#define __device_builtin_texture_type__
#define __cudart_builtin__
#define __nv_pure__
#define __no_return__ __attribute__((noreturn))
#define __local_maxnreg__(count)
#define __grid_constant__
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

/// For small functions of ours that a vectorised loop must see through.
#define CU2CPP_INLINE inline __attribute__((always_inline))
/// For what the runtime library exports.
#define CU2CPP_API __attribute__((visibility("default")))
