// The ways to launch a kernel: <<<...>>> in host or device code, the API calls and graph nodes.
#include "launch/LaunchApi.h"

#include "errors/Errors.h"
#include "execution/Block.h"
#include "execution/Grid.h"
#include "execution/Launch.h"
#include "launch/HostPointers.h"
#include "launch/Kernels.h"
#include "launch/Limits.h"
#include "notices/LastWords.h"
#include "notices/Unread.h"
#include "queues/Capture.h"
#include "streams/StreamCalls.h"
#include "system/ThreadOwned.h"
#include "textures/References.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace cu2cpp::runtime {
namespace {

struct Configuration {
  LaunchShape shape;
  cudaStream_t stream;
  /// Threads of a kernel may take turns between configuring and launching.
  const Thread *owner;
};

std::vector<Configuration> &configurations() { return threadOwned<std::vector<Configuration>>(); }

cudaError_t launch(const void *function, const Kernel &kernel, const LaunchShape &shape,
                   void **arguments, cudaStream_t stream) {
  if (const cudaError_t refusal = checkLaunch(function, kernel, shape, arguments)) {
    if (StreamPtr found; runningGrid == nullptr && findStream(stream, found) == cudaSuccess)
      invalidateCapture(*found);
    return refusal;
  }
  auto task = std::make_shared<const Launch>(function, kernel, shape, arguments);
  if (runningGrid != nullptr)
    return runningGrid->enqueueChild(std::move(task), stream);
  sayLastWordsOnInterrupt();
  warnOfHostPointers(*task);
  return enqueueDeviceWork(stream, std::move(task));
}

cudaError_t launchByAddress(const void *function, const LaunchShape &shape, void **arguments,
                            cudaStream_t stream) {
  const Kernel *kernel = nullptr;
  CU2CPP_TRY(findKernel(function, kernel));
  return launch(function, *kernel, shape, arguments, stream);
}

// Attributes by their numbers in CUDA 13.
constexpr int kLaunchCompletionEvent = 12, kDeviceUpdatableKernelNode = 13;
constexpr int kUnusedAttribute = 15, kLastAttribute = 16;

/// An event that may be recorded early is added to `events`, to be recorded when the kernel ends.
cudaError_t applyAttribute(const cudaLaunchAttribute &attribute, LaunchShape &shape,
                           std::vector<cudaEvent_t> &events) {
  switch (const int id = attribute.id) {
  case cudaLaunchAttributeCooperative:
    shape.cooperative = attribute.val.cooperative != 0;
    return cudaSuccess;
  case cudaLaunchAttributeClusterDimension: {
    const auto size = attribute.val.clusterDim;
    return size.x * size.y * size.z <= 1 ? cudaSuccess : unsupported("thread block clusters");
  }
  case cudaLaunchAttributeProgrammaticEvent:
  case kLaunchCompletionEvent:
    std::memcpy(static_cast<void *>(&events.emplace_back()), &attribute.val, sizeof(cudaEvent_t));
    return cudaSuccess;
  case kDeviceUpdatableKernelNode:
    return unsupported("a kernel node that device code updates");
  case cudaLaunchAttributeSynchronizationPolicy: // It is a stream's.
  case kUnusedAttribute:
    return cudaErrorInvalidValue;
  default: // The rest only permit or suggest something.
    return id >= 0 && id <= kLastAttribute ? cudaSuccess : cudaErrorInvalidValue;
  }
}

cudaError_t makeNodeTask(const cudaKernelNodeParams &parameters, bool cooperative, TaskPtr &task) {
  if (parameters.extra != nullptr)
    return unsupported("kernel arguments passed in cudaKernelNodeParams::extra");
  const Kernel *kernel = nullptr;
  CU2CPP_TRY(findKernel(parameters.func, kernel));
  const LaunchShape shape = {parameters.gridDim, parameters.blockDim, parameters.sharedMemBytes,
                             cooperative};
  CU2CPP_TRY(checkLaunch(parameters.func, *kernel, shape, parameters.kernelParams));
  auto made =
      std::make_shared<const Launch>(parameters.func, *kernel, shape, parameters.kernelParams);
  sayLastWordsOnInterrupt();
  warnOfHostPointers(*made);
  task = std::move(made);
  return cudaSuccess;
}

} // namespace

cudaError_t makeKernelTask(const cudaKernelNodeParams &parameters, TaskPtr &task) {
  return makeNodeTask(parameters, false, task);
}

cudaError_t remakeKernelTask(const Task &old, const cudaKernelNodeParams &parameters,
                             TaskPtr &task) {
  const auto *launch = dynamic_cast<const Launch *>(&old);
  return makeNodeTask(parameters, launch != nullptr && launch->shape().cooperative, task);
}

cudaError_t enqueueDeviceWork(cudaStream_t stream, TaskPtr task) {
  StreamPtr found;
  CU2CPP_TRY(findStream(stream, found));
  refreshTextureReferences();
  return enqueue(*found, std::move(task));
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

void cu2cpp::v1::configure(dim3 grid, dim3 block, size_t sharedBytes, CUstream_st *stream,
                           Site site) {
  configurations().push_back({{grid, block, sharedBytes, false, site}, stream, runningThread});
}

void cu2cpp::v1::launchConfigured(const void *address, const Kernel &kernel, void **arguments) {
  std::vector<Configuration> &stack = configurations();
  const auto latest =
      std::ranges::find(stack.rbegin(), stack.rend(), runningThread, &Configuration::owner);
  if (latest == stack.rend()) {
    report(cudaErrorMissingConfiguration);
    return;
  }
  const Configuration configuration = *latest;
  stack.erase(std::next(latest).base());
  const cudaError_t status = apiCall([&] {
    return launch(address, kernel, configuration.shape, arguments, configuration.stream);
  });
  if (status != cudaSuccess)
    noteUnreadError(configuration.shape.site,
                    std::string("the launch of kernel '") + kernel.name + "' failed", status);
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes, cudaStream_t stream) {
  return apiCall(
      [&] { return launchByAddress(kernel, {grid, block, sharedBytes}, arguments, stream); });
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes, cudaStream_t stream) {
  return apiCall(
      [&] { return launchByAddress(kernel, {grid, block, sharedBytes, true}, arguments, stream); });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                void **arguments) {
  return apiCall([&] {
    if (config == nullptr || (config->attrs == nullptr && config->numAttrs != 0))
      return cudaErrorInvalidValue;
    LaunchShape shape = {config->gridDim, config->blockDim, config->dynamicSmemBytes};
    std::vector<cudaEvent_t> events;
    for (const cudaLaunchAttribute &attribute : std::span(config->attrs, config->numAttrs))
      CU2CPP_TRY(applyAttribute(attribute, shape, events));
    CU2CPP_TRY(launchByAddress(kernel, shape, arguments, config->stream));
    for (cudaEvent_t event : events)
      CU2CPP_TRY(cudaEventRecord(event, config->stream));
    return cudaSuccess;
  });
}
