// What device code uses to wait for other threads, and the parts of the C library that have a
// device version.
#pragma once

#include "abi.h"
#include "warp.h"

#include <time.h>

namespace cu2cpp {
inline namespace v1 {

/// Waits until every thread of the block that has not returned is at a barrier.
CU2CPP_API __device__ CU2CPP_EFFECT("barrier") void barrier(Site site);
/// The same; returns how many of them passed true.
CU2CPP_API __device__ CU2CPP_EFFECT("barrier") int countingBarrier(bool vote, Site site);
/// Waits until `threads` threads of the block, or all if it is 0, are at the barrier with this
/// `id`. Ids below 16 are PTX's, and those from 16 to 63 are for tiles of several warps.
CU2CPP_API __device__ CU2CPP_EFFECT("waits") void namedBarrier(unsigned id, unsigned threads,
                                                               Site site = Site::here());
/// Waits for every thread of a cooperative launch.
CU2CPP_API __device__ CU2CPP_EFFECT("waits") void gridBarrier(Site site);
CU2CPP_API __device__ CU2CPP_EFFECT("reads") bool launchIsCooperative();
/// Lets other threads run for about this long.
CU2CPP_API __device__ CU2CPP_EFFECT("waits") void sleepFor(unsigned nanoseconds, Site site);

namespace builtin {
/// Cycles of the clock whose rate the device reports.
CU2CPP_API __device__ CU2CPP_EFFECT("opaque") long long cycles();
} // namespace builtin

} // namespace v1

namespace device {
/// Buffers its output until the host waits for the device. Returns the number of arguments.
CU2CPP_API __device__ int printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
/// Returns null once the blocks in use would pass cudaLimitMallocHeapSize.
CU2CPP_API __device__ void *malloc(size_t size) noexcept;
CU2CPP_API __device__ void free(void *block) noexcept;
__device__ inline clock_t clock() { return builtin::cycles(); }
} // namespace device
} // namespace cu2cpp

#define CU2CPP_BARRIER __device__ CU2CPP_EFFECT("barrier") CU2CPP_INLINE
CU2CPP_BARRIER void __syncthreads(CU2CPP_CALLER) { cu2cpp::barrier(site); }
CU2CPP_BARRIER int __syncthreads_count(int predicate, CU2CPP_CALLER) {
  return cu2cpp::countingBarrier(predicate != 0, site);
}
CU2CPP_BARRIER int __syncthreads_and(int predicate, CU2CPP_CALLER) {
  return cu2cpp::countingBarrier(predicate == 0, site) == 0;
}
CU2CPP_BARRIER int __syncthreads_or(int predicate, CU2CPP_CALLER) {
  return cu2cpp::countingBarrier(predicate != 0, site) != 0;
}
#undef CU2CPP_BARRIER

__device__ inline void __barrier_sync(unsigned id, CU2CPP_CALLER) {
  cu2cpp::namedBarrier(id % 16, 0, site);
}
__device__ inline void __barrier_sync_count(unsigned id, unsigned threads, CU2CPP_CALLER) {
  cu2cpp::namedBarrier(id % 16, threads, site);
}

// A kernel starts only when the one before it has ended, so these have nothing to wait for.
__device__ inline void cudaGridDependencySynchronize() {}
__device__ inline void cudaTriggerProgrammaticLaunchCompletion() {}

__device__ inline void __nanosleep(unsigned nanoseconds, CU2CPP_CALLER) {
  cu2cpp::sleepFor(nanoseconds, site);
}
__device__ inline long long clock64() { return cu2cpp::builtin::cycles(); }

[[noreturn]] __device__ inline void __trap(CU2CPP_CALLER) {
  cu2cpp::failLaunch("the kernel called __trap", "trap", site);
}
[[noreturn]] __device__ inline void __brkpt(CU2CPP_CALLER) {
  cu2cpp::failLaunch("the kernel called __brkpt", "trap", site);
}
