// The checks, and which of them are on.
#pragma once

#include <array>
#include <string_view>

namespace cu2cpp::runtime::checker {

enum class Check {
  OutOfBounds,
  UseAfterFree,
  Misaligned,
  Uninitialized,
  SharedRace,
  GlobalRace,
  BarrierDivergence,
  WarpMask,
  HostPointerOnDevice,
  DevicePointerOnHost,
  StreamRace,
  Leak,
  WrongMemorySpace,
  WrongDevice,
  IndexOverflow,
  UncheckedError,
  FailedKernel,
  UnfinishedKernel,
};

struct CheckText {
  std::string_view name, usualFix;
};

constexpr std::array<CheckText, 18> kChecks = {{
    {"out-of-bounds", "guard the index, or allocate enough bytes (count * sizeof(element))"},
    {"use-after-free", "free memory once, after its last use, with the call that matches its "
                       "allocation"},
    {"misaligned", "keep offsets and row pitches a multiple of the type's alignment, or use a "
                   "narrower type"},
    {"uninitialized", "write the memory first: cudaMemset, a copy, or a store and a barrier"},
    {"shared-race", "put __syncthreads() between the accesses, or make them atomic"},
    {"global-race", "use an atomic, give each thread its own element, or split the kernel in two"},
    {"barrier-divergence", "move the barrier out of the branch, so that all threads reach the same "
                           "one"},
    {"warp-mask",
     "take the mask from __ballot_sync before the branch, and use no value from a lane "
     "outside it"},
    {"host-pointer-on-device", "copy the data to memory from cudaMalloc, or use cudaMallocManaged"},
    {"device-pointer-on-host", "copy the data with cudaMemcpy, or use cudaMallocManaged"},
    {"stream-race", "order them with cudaStreamWaitEvent, cudaStreamSynchronize or "
                    "cudaDeviceSynchronize"},
    {"leak", "free each allocation before its last pointer is lost"},
    {"wrong-memory-space", "keep the data in the kind of memory that this use of it needs"},
    {"wrong-device", "call cudaSetDevice for the memory's device, or enable peer access to it"},
    {"index-overflow", "convert an operand to size_t before multiplying or adding"},
    {"unchecked-error", "test what each call returns, and cudaGetLastError after each launch"},
    {"failed-kernel", "remove the cause, since a GPU refuses all later work too"},
    {"unfinished-kernel", "call cudaDeviceSynchronize before the program ends"},
}};

inline const CheckText &textOf(Check check) { return kChecks[size_t(check)]; }

/// A bit for each check. All are on until a translated file names some.
inline unsigned enabledChecks = ~0U;

inline bool isOn(Check check) { return (enabledChecks >> unsigned(check) & 1) != 0; }

} // namespace cu2cpp::runtime::checker
