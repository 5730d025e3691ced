// Checks a launch, keeps its arguments and runs it with its descendants.
#include "launch/Launch.h"

#include "device/Device.h"
#include "errors/Errors.h"
#include "launch/Dispatcher.h"
#include "launch/Grid.h"
#include "launch/Kernels.h"
#include "memory/Turns.h"

#include <cstring>

namespace cu2cpp::runtime {
namespace {

bool fits(dim3 size, const int (&limit)[3]) {
  return size.x - 1 < unsigned(limit[0]) && size.y - 1 < unsigned(limit[1]) &&
         size.z - 1 < unsigned(limit[2]);
}

} // namespace

cudaError_t Launch::check(const void *function, const Kernel &kernel, const LaunchShape &shape,
                          void **arguments) {
  const cudaDeviceProp &device = deviceProperties();
  if (!fits(shape.grid, device.maxGridSize) || !fits(shape.block, device.maxThreadsDim) ||
      shape.threadsPerBlock() > unsigned(device.maxThreadsPerBlock))
    return cudaErrorInvalidConfiguration;
  if (shape.threadsPerBlock() > maxThreadsPerBlock(kernel) ||
      (shape.sharedBytes != 0 && shape.sharedBytes > maxDynamicSharedBytes(function, kernel)) ||
      (arguments == nullptr && kernel.parameterCount != 0))
    return cudaErrorInvalidValue;
  if (shape.cooperative &&
      shape.blockCount() >
          uint64_t(device.multiProcessorCount) *
              blocksPerMultiprocessor(function, kernel, shape.threadsPerBlock(), shape.sharedBytes))
    return cudaErrorCooperativeLaunchTooLarge;
  return cudaSuccess;
}

Launch::Launch(const void *function, const Kernel &kernel, const LaunchShape &shape,
               void **arguments)
    : function_(function), kernel_(kernel), shape_(shape), arguments_(kernel.argumentBytes) {
  for (unsigned i = 0; i < kernel.parameterCount; ++i)
    std::memcpy(arguments_.data() + kernel.parameters[i].offset, arguments[i],
                kernel.parameters[i].size);
}

void Launch::run() const {
  const Turn turn(kernel_.mayWaitForBlocks);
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
  Grid grid(*this);
  runGrid(grid);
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
