// The driver API's kernels. A CUfunction is the address of the kernel's host function.
#include "driver/Driver.h"
#include "launch/Kernels.h"

#include <vector>

using namespace cu2cpp;
using namespace cu2cpp::runtime;

namespace {

static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute));

/// Points to each argument in the one buffer that `extra` describes.
cudaError_t unpack(CUfunction function, void **extra, std::vector<void *> &arguments) {
  const Kernel *kernel = nullptr;
  CU2CPP_TRY(findKernel(function, kernel));
  char *buffer = nullptr;
  const size_t *bytes = nullptr;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2)
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
      buffer = static_cast<char *>(extra[1]);
    else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE)
      bytes = static_cast<const size_t *>(extra[1]);
    else
      return cudaErrorInvalidValue;
  if (kernel->parameterCount != 0 && (!buffer || !bytes || *bytes < kernel->argumentBytes))
    return cudaErrorInvalidValue;
  for (unsigned i = 0; i < kernel->parameterCount; ++i)
    arguments.push_back(buffer + kernel->parameters[i].offset);
  return cudaSuccess;
}

cudaError_t launch(const CUlaunchConfig *config, CUfunction function, void **arguments,
                   void **extra) {
  if (!config || (arguments && extra))
    return cudaErrorInvalidValue;
  std::vector<void *> unpacked;
  if (extra)
    CU2CPP_TRY(unpack(function, extra, unpacked));
  const cudaLaunchConfig_t same = {{config->gridDimX, config->gridDimY, config->gridDimZ},
                                   {config->blockDimX, config->blockDimY, config->blockDimZ},
                                   config->sharedMemBytes,
                                   config->hStream,
                                   reinterpret_cast<cudaLaunchAttribute *>(config->attrs),
                                   config->numAttrs};
  const cudaError_t status =
      cudaLaunchKernelExC(&same, function, extra ? unpacked.data() : arguments);
  // The driver has no such status.
  return status == cudaErrorInvalidConfiguration ? cudaErrorInvalidValue : status;
}

cudaError_t readAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  cudaFuncAttributes all;
  CU2CPP_TRY(cudaFuncGetAttributes(&all, function));
  const int values[] = {all.maxThreadsPerBlock,
                        int(all.sharedSizeBytes),
                        int(all.constSizeBytes),
                        int(all.localSizeBytes),
                        all.numRegs,
                        all.ptxVersion,
                        all.binaryVersion,
                        all.cacheModeCA,
                        all.maxDynamicSharedSizeBytes,
                        all.preferredShmemCarveout,
                        all.clusterDimMustBeSet,
                        all.requiredClusterWidth,
                        all.requiredClusterHeight,
                        all.requiredClusterDepth,
                        all.nonPortableClusterSizeAllowed,
                        all.clusterSchedulingPolicyPreference};
  return size_t(attribute) < std::size(values) ? answer(value, values[attribute])
                                               : cudaErrorInvalidValue;
}

} // namespace

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *symbol) {
  return apiCall([&] {
    const Kernel *kernel = nullptr;
    CU2CPP_TRY(findKernel(symbol, kernel));
    return answer(function, static_cast<cudaFunction_t>(const_cast<void *>(symbol)));
  });
}

cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *symbol) {
  return cudaGetFuncBySymbol(reinterpret_cast<cudaFunction_t *>(kernel), symbol);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments,
                          void **extra) {
  return viaRuntime(launch, config, function, arguments, extra);
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                        unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                        CUstream stream, void **arguments, void **extra) {
  const CUlaunchConfig config = {gridX,  gridY,       gridZ,  blockX,  blockY,
                                 blockZ, sharedBytes, stream, nullptr, 0};
  return cuLaunchKernelEx(&config, function, arguments, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned gridX, unsigned gridY,
                                   unsigned gridZ, unsigned blockX, unsigned blockY,
                                   unsigned blockZ, unsigned sharedBytes, CUstream stream,
                                   void **arguments) {
  CUlaunchAttribute cooperative{CU_LAUNCH_ATTRIBUTE_COOPERATIVE, {}};
  cooperative.value.cooperative = 1;
  const CUlaunchConfig config = {gridX,  gridY,       gridZ,  blockX,       blockY,
                                 blockZ, sharedBytes, stream, &cooperative, 1};
  return cuLaunchKernelEx(&config, function, arguments, nullptr);
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  return viaRuntime(readAttribute, value, attribute, function);
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return viaRuntime(cudaFuncSetAttribute, function, static_cast<cudaFuncAttribute>(attribute),
                    value);
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
  return viaRuntime(cudaFuncSetCacheConfig, function, static_cast<cudaFuncCache>(config));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                     int blockSize, size_t sharedBytes) {
  return viaRuntime(cudaOccupancyMaxActiveBlocksPerMultiprocessor, blocks, function, blockSize,
                    sharedBytes);
}
