// Checks a launch, keeps its arguments and runs it with its descendants.
#include "launch/Launch.h"

#include "device/Device.h"
#include "errors/Errors.h"
#include "launch/Dispatcher.h"
#include "launch/Failure.h"
#include "launch/Grid.h"
#include "launch/Kernels.h"
#include "memory/OwnCopies.h"
#include "memory/SymbolWindows.h"
#include "notices/Running.h"
#include "profile/Profiler.h"

#include <array>
#include <cinttypes>
#include <cstring>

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

std::string toText(dim3 size) { return toString(uint3{size.x, size.y, size.z}); }

Activity activityOf(const Grid &grid) {
  const Launch &launch = grid.launch();
  return {.name = launch.kernel().name,
          .category = "kernel",
          .place = toString(launch.kernel().site),
          .form = nameOf(grid.form()),
          .whyNotFaster = whyNotFaster(grid.form()),
          .shape =
              "<<<" + toText(launch.shape().grid) + ", " + toText(launch.shape().block) + ">>>"};
}

} // namespace

cudaError_t Launch::check(const void *function, const Kernel &kernel, const LaunchShape &shape,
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

Launch::Launch(const void *function, const Kernel &kernel, const LaunchShape &shape,
               void **arguments)
    : function_(function), kernel_(kernel), shape_(shape), arguments_(kernel.argumentBytes) {
  for (unsigned i = 0; i < kernel.parameterCount; ++i)
    std::memcpy(arguments_.data() + kernel.parameters[i].offset, arguments[i],
                kernel.parameters[i].size);
}

TaskPtr Launch::copy() const {
  cudaGraphNodeParams node{};
  describe(node);
  return std::make_shared<const Launch>(function_, kernel_, shape_, node.kernel.kernelParams);
}

void Launch::run() const {
  std::vector<TaskPtr> pending;
  runAlone(pending);
  // A loop, because a chain of tail launches can be of any length.
  while (!pending.empty() && stickyError() == cudaSuccess) {
    const TaskPtr child = std::move(pending.back());
    pending.pop_back();
    if (const auto *launch = dynamic_cast<const Launch *>(child.get()))
      launch->runAlone(pending);
    else
      child->run();
  }
}

void Launch::runAlone(std::vector<TaskPtr> &pending) const {
  if (!hasSymbolWindows())
    return runAsGiven(pending);
  // The kernel may name a variable too, so a pointer to one, even in a struct, must lead there.
  cudaGraphNodeParams node{};
  describe(node);
  Launch own(function_, kernel_, shape_, node.kernel.kernelParams);
  for (size_t at = 0; at + sizeof(void *) <= own.arguments_.size(); at += sizeof(void *)) {
    std::byte *word = nullptr;
    std::memcpy(static_cast<void *>(&word), &own.arguments_[at], sizeof word);
    word = pastWindow(word, runningOrigin().owner.context);
    std::memcpy(&own.arguments_[at], static_cast<void *>(&word), sizeof word);
  }
  own.runAsGiven(pending);
}

void Launch::runAsGiven(std::vector<TaskPtr> &pending) const {
  Grid grid(*this);
  {
    const RunningGrid listed(grid);
    const Measurement measurement([&] { return activityOf(grid); });
    runGrid(grid);
  }
  if (grid.status() != cudaSuccess)
    setStickyError(grid.status());
  grid.children().pushTo(pending);
}

void Launch::describe(cudaGraphNodeParams &node) const {
  std::call_once(described_, [this] {
    for (unsigned i = 0; i < kernel_.parameterCount; ++i)
      argumentAddresses_.push_back(const_cast<std::byte *>(arguments()) +
                                   kernel_.parameters[i].offset);
  });
  node.type = cudaGraphNodeTypeKernel;
  node.kernel = {.func = const_cast<void *>(function_),
                 .gridDim = shape_.grid,
                 .blockDim = shape_.block,
                 .sharedMemBytes = unsigned(shape_.sharedBytes),
                 .kernelParams = argumentAddresses_.data(),
                 .extra = nullptr};
}

} // namespace cu2cpp::runtime
