// The ways to launch a kernel: <<<...>>> in host or device code, the API calls and graph nodes.
#include "errors/Errors.h"
#include "fibers/Block.h"
#include "launch/Grid.h"
#include "launch/Kernels.h"
#include "launch/Launch.h"
#include "launch/ThreadOwned.h"
#include "launch/Worker.h"

#include <algorithm>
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
  CU2CPP_TRY(Launch::check(function, kernel, shape, arguments));
  auto task = std::make_shared<const Launch>(function, kernel, shape, arguments);
  return runningGrid != nullptr ? enqueueFromDevice(std::move(task), stream)
                                : enqueue(stream, std::move(task));
}

cudaError_t launchByAddress(const void *function, const LaunchShape &shape, void **arguments,
                            cudaStream_t stream) {
  const Kernel *kernel = nullptr;
  CU2CPP_TRY(findKernel(function, kernel));
  return launch(function, *kernel, shape, arguments, stream);
}

cudaError_t applyAttribute(const cudaLaunchAttribute &attribute, LaunchShape &shape) {
  switch (attribute.id) {
  case cudaLaunchAttributeCooperative:
    shape.cooperative = attribute.val.cooperative != 0;
    return cudaSuccess;
  case cudaLaunchAttributeClusterDimension: {
    const uint3 size = attribute.val.clusterDim;
    return size.x * size.y * size.z == 1 ? cudaSuccess : unsupported("thread block clusters");
  }
  case cudaLaunchAttributeProgrammaticEvent:
    return unsupported("cudaLaunchAttributeProgrammaticEvent");
  default: // The rest only permit or suggest something.
    return unsigned(attribute.id) <= cudaLaunchAttributeMemSyncDomain ? cudaSuccess
                                                                      : cudaErrorInvalidValue;
  }
}

} // namespace

cudaError_t makeKernelTask(const cudaKernelNodeParams &parameters, TaskPtr &task) {
  if (parameters.extra != nullptr)
    return unsupported("kernel arguments passed in cudaKernelNodeParams::extra");
  const Kernel *kernel = nullptr;
  CU2CPP_TRY(findKernel(parameters.func, kernel));
  const LaunchShape shape = {parameters.gridDim, parameters.blockDim, parameters.sharedMemBytes};
  CU2CPP_TRY(Launch::check(parameters.func, *kernel, shape, parameters.kernelParams));
  task = std::make_shared<const Launch>(parameters.func, *kernel, shape, parameters.kernelParams);
  return cudaSuccess;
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
  apiCall([&] {
    return launch(address, kernel, configuration.shape, arguments, configuration.stream);
  });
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
    for (const cudaLaunchAttribute &attribute : std::span(config->attrs, config->numAttrs))
      CU2CPP_TRY(applyAttribute(attribute, shape));
    return launchByAddress(kernel, shape, arguments, config->stream);
  });
}
