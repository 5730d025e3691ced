// Each refusal keeps a reason that gives the value and the limit.
#include "launch/Limits.h"

#include "device/Device.h"
#include "errors/Errors.h"
#include "launch/Kernels.h"
#include "memory/OwnCopies.h"

#include <algorithm>
#include <array>
#include <cinttypes>

namespace cu2cpp::runtime {
namespace {

/// The multiprocessors of the GPU whose other limits we report.
constexpr unsigned kH100Multiprocessors = 132;

cudaError_t checkSize(const char *what, dim3 size, const int (&limits)[3]) {
  const std::array sizes = {size.x, size.y, size.z};
  for (size_t axis = 0; axis < sizes.size(); ++axis)
    if (sizes[axis] - 1 >= unsigned(limits[axis]))
      return refuse(cudaErrorInvalidConfiguration,
                    "the %s size in %c is %u, and must be from 1 to %d", what, "xyz"[axis],
                    sizes[axis], limits[axis]);
  return cudaSuccess;
}

cudaError_t checkThreads(const Kernel &kernel, const LaunchShape &shape) {
  const cudaDeviceProp &device = deviceProperties();
  const auto limit = unsigned(device.maxThreadsPerBlock);
  // The product of three 32-bit numbers may not fit in 64 bits.
  if (const double threads = double(shape.block.x) * shape.block.y * shape.block.z;
      threads > limit) {
    const bool mayBeSwapped = shape.blockCount() > 1 && shape.blockCount() <= limit;
    return refuse(cudaErrorInvalidConfiguration, "a block has %.0f threads, and the limit is %u%s",
                  threads, limit, mayBeSwapped ? " (the order is <<<blocks, threads>>>)" : "");
  }
  CU2CPP_TRY(checkSize("block's", shape.block, device.maxThreadsDim));
  if (shape.threadsPerBlock() > maxThreadsPerBlock(kernel))
    return refuse(cudaErrorInvalidValue,
                  "a block has %u threads, and the kernel's __launch_bounds__ allow %u",
                  shape.threadsPerBlock(), kernel.maxThreads);
  return cudaSuccess;
}

cudaError_t checkSharedMemory(const void *function, const Kernel &kernel, size_t bytes) {
  const size_t limit = bytes == 0 ? 0 : maxDynamicSharedBytes(function, kernel);
  if (bytes <= limit)
    return cudaSuccess;
  const bool canBeRaised =
      bytes <= deviceProperties().sharedMemPerBlockOptin - kernel.staticSharedBytes;
  return refuse(cudaErrorInvalidValue,
                "it asks for %zu bytes of dynamic shared memory, and the limit is %zu%s", bytes,
                limit, canBeRaised ? " unless cudaFuncSetAttribute raises it" : "");
}

/// We report few multiprocessors, so that grids sized by them suit the cores, but can hold as many
/// blocks as an H100. A program that has asked for the kernel's occupancy is held to its answer.
cudaError_t checkCooperative(const void *function, const Kernel &kernel, const LaunchShape &shape) {
  const auto reported = unsigned(deviceProperties().multiProcessorCount);
  const uint64_t limit =
      uint64_t(wasOccupancyAsked(function) ? reported : std::max(reported, kH100Multiprocessors)) *
      blocksPerMultiprocessor(function, kernel, shape.threadsPerBlock(), shape.sharedBytes);
  if (shape.blockCount() <= limit)
    return cudaSuccess;
  return refuse(cudaErrorCooperativeLaunchTooLarge,
                "it has %" PRIu64 " blocks, and the device holds %" PRIu64 " at once",
                shape.blockCount(), limit);
}

} // namespace

cudaError_t checkLaunch(const void *function, const Kernel &kernel, const LaunchShape &shape,
                        void **arguments) {
  CU2CPP_TRY(checkOwnCopies(currentOwner().context));
  CU2CPP_TRY(checkThreads(kernel, shape));
  CU2CPP_TRY(checkSize("grid's", shape.grid, deviceProperties().maxGridSize));
  CU2CPP_TRY(checkSharedMemory(function, kernel, shape.sharedBytes));
  if (arguments == nullptr && kernel.parameterCount != 0)
    return refuse(cudaErrorInvalidValue,
                  "the kernel has parameters, and the array of arguments is null");
  return shape.cooperative ? checkCooperative(function, kernel, shape) : cudaSuccess;
}

} // namespace cu2cpp::runtime
