// What translated code needs from the runtime library. People keep translated files, so nothing
// here may change its layout or meaning: add to it, or start a namespace v2.
#pragma once

#include "../vector_types.h"
#include "qualifiers.h"

#include <stddef.h>
#include <stdint.h>

struct CUstream_st;

namespace cu2cpp {
inline namespace v1 {

/// The built-in variables of the thread that is running. Fibers never move between OS threads.
namespace builtin {
#ifdef CU2CPP_PARSING
#define CU2CPP_BUILTIN extern const __attribute__((annotate("builtin")))
#else
#define CU2CPP_BUILTIN extern CU2CPP_API __attribute__((tls_model("initial-exec"))) __thread
#endif
CU2CPP_BUILTIN uint3 threadIdx, blockIdx;
CU2CPP_BUILTIN dim3 blockDim, gridDim;
/// How many blocks after blockIdx run as one with it. Only for naming the block of a fault.
CU2CPP_BUILTIN unsigned fusedBlocks;
#undef CU2CPP_BUILTIN
} // namespace builtin

/// A place in the user's source. As a default argument, `Site site = Site::here()` is the call's.
struct Site {
  const char *file;
  unsigned line;
  __host__ __device__ static constexpr Site here(const char *file = __builtin_FILE(),
                                                 unsigned line = __builtin_LINE()) {
    return {file, line};
  }
};

/// Runs `count` whole blocks, from the one with linear index `first`, with no fibers. The runtime
/// sets blockDim and gridDim and supplies kBlockStackBytes of stack; the function sets blockIdx
/// as it goes, and threadIdx where a callee reads it.
using RunBlocks = void (*)(const void *arguments, uint64_t first, uint64_t count);
constexpr size_t kBlockStackBytes = size_t(32) << 20;

/// Where one kernel parameter lies in the argument buffer. Arguments are copied as bytes.
struct Parameter {
  unsigned offset, size;
};

/// One kernel, or one instantiation of a kernel template. Constant-initialised.
struct Kernel {
  const char *name;
  Site site;
  unsigned maxThreads;        ///< From __launch_bounds__; 0 if there is none.
  unsigned staticSharedBytes; ///< Its own and its known callees' __shared__ variables.
  bool mayWaitForBlocks;      ///< It may spin, so its blocks must be alive side by side.
  unsigned parameterCount;
  const Parameter *parameters;
  unsigned argumentBytes; ///< The buffer needs no alignment.
  /// Runs the one thread that the built-in variables name.
  void (*runThread)(const void *arguments);
  /// The fastest form for this launch. If it or its result is null, use runThread on fibers.
  /// Called each time that the grid is about to start, after all the work that it follows.
  RunBlocks (*choose)(const void *arguments, const dim3 &grid, const dim3 &block);
};

/// Lets cudaLaunchKernel and its like find a kernel from the address of its host function.
CU2CPP_API void registerKernel(const void *address, const Kernel &kernel);

/// Has a bit for each of the first 64 parameters that points to data. It serves only warnings.
CU2CPP_API void registerPointerParameters(const void *address, uint64_t bits);

/// Pushes the `<<<...>>>` of a launch on the calling thread's stack.
CU2CPP_API __host__ __device__ void configure(dim3 grid, dim3 block = 1, size_t sharedBytes = 0,
                                              CUstream_st *stream = nullptr,
                                              Site site = Site::here())
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(CU2CPP_PARSING)
    __asm__("cu2cppConfigure_ptsz")
#endif
        ;

/// Pops the latest configuration and queues the kernel. `arguments` points to each argument.
CU2CPP_API void launchConfigured(const void *address, const Kernel &kernel, void **arguments);

/// The size of the largest allocation that is live now, or of the device heap if that is larger.
CU2CPP_API size_t largestAllocation();

/// The addresses from `begin` up to, and not including, `end`.
struct Span {
  uintptr_t begin, end;
};

/// The live allocation or registered variable that holds `address`, or {0, 0} if there is none, as
/// for a block of the device heap. Allocations never touch, so the address just past one gives
/// {0, 0}; the address just past a variable or registered host memory may be the next one's first.
CU2CPP_API Span allocationAround(const volatile void *address);

enum class Space : unsigned { Device, Constant, Managed };

/// Makes a __device__, __constant__ or __managed__ variable known. An address may come twice.
CU2CPP_API void registerSymbol(const volatile void *address, size_t size, const char *name,
                               Space space);

/// A static __shared__ variable. Constant-initialised, with `state` zero.
struct SharedVariable {
  const char *name;
  Site site;
  unsigned size, alignment;
  uintptr_t state; ///< The runtime's to use.
};

// The next three are `const` because their results cannot change under a running device function.
// Blocks that one RunBlocks call runs share their storage, which is at least 64-byte aligned.

/// The running block's copy of the variable.
CU2CPP_API __attribute__((const, returns_nonnull)) void *sharedAddress(SharedVariable *variable);
/// The running block's `extern __shared__` bytes.
CU2CPP_API __attribute__((const, returns_nonnull)) void *dynamicSharedAddress();
/// Whether the caller runs as device code.
CU2CPP_API __attribute__((const)) bool runsOnDevice() noexcept;

/// Precedes a volatile access: lets the other lanes of the warp catch up, so that they pass each
/// access together. `position` grows with the place in the source. Does nothing off a fiber.
CU2CPP_API void step(unsigned position);

/// Starts each round of a loop that may be waiting for another thread, block or the host: lets
/// them run. In a lowered form that called noteWaits(), it lets other blocks run; anywhere else off
/// a fiber, it does nothing.
CU2CPP_API void spin(Site site = Site::here());

/// Fails the launch with cudaErrorAssert.
[[noreturn]] CU2CPP_API void failAssertion(const char *condition, const char *file, unsigned line,
                                           const char *function);

/// Fails the launch with cudaErrorLaunchFailure, and reports `FILE:LINE: error: message [name]`.
[[noreturn]] CU2CPP_API void failLaunch(const char *message, const char *name, Site site);

} // namespace v1
} // namespace cu2cpp
