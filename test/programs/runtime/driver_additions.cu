// findings: failed-kernel
// The driver API's virtual memory, launches and entry points; NVML; and what is only declared.
// flags: -lcuda -lnvidia-ml -Xcu2cpp -Wno-unsupported-call
#include <cassert>
#include <cstddef>
#include <cudaTypedefs.h>
#include <nvml.h>

// The layouts of CUDA 13, so that objects built with NVIDIA's headers agree with ours.
static_assert(sizeof(cudaDeviceProp) == 1008 && offsetof(cudaDeviceProp, major) == 360 &&
              offsetof(cudaDeviceProp, multiProcessorCount) == 384 && offsetof(cudaDeviceProp, hostNumaId) == 768);
static_assert(sizeof(cudaPointerAttributes) == 88 && sizeof(cudaFuncAttributes) == 144 &&
              sizeof(cudaResourceDesc) == 144 && sizeof(CUtensorMap) == 128);

extern "C" __device__ void __assertfail(const void *, const void *, unsigned, const void *, size_t);

__global__ void fill(int *out, char step) { out[blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x * step; }
__global__ void giveUp() { __assertfail("expected", "here", 1, "giveUp", 1); }

#define OK(call) assert((call) == 0)

size_t freeBytes() {
  size_t bytes = 0;
  OK(cudaMemGetInfo(&bytes, nullptr));
  return bytes;
}

void useVirtualMemory(CUfunction kernel) {
  CUmemAllocationProp properties = {};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  size_t granule = 0;
  OK(cuMemGetAllocationGranularity(&granule, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  CUdeviceptr base = 0;
  OK(cuMemAddressReserve(&base, 8 * granule, 4 * granule, 0, 0));
  assert(base % (4 * granule) == 0);

  // Two pieces side by side, and the second once more after a gap.
  const size_t freeAtFirst = freeBytes();
  CUmemGenericAllocationHandle pieces[2];
  const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  for (int i = 0; i < 2; ++i) {
    OK(cuMemCreate(&pieces[i], granule, &properties, 0));
    OK(cuMemMap(base + i * granule, granule, 0, pieces[i], 0));
  }
  assert(cuMemMap(base, granule, 0, pieces[1], 0) == CUDA_ERROR_INVALID_VALUE);
  assert(cuMemMap(base + 8 * granule, granule, 0, pieces[1], 0) == CUDA_ERROR_INVALID_VALUE);
  OK(cuMemMap(base + 3 * granule, granule, 0, pieces[1], 0));
  assert(cuMemSetAccess(base, 4 * granule, &access, 1) == CUDA_ERROR_INVALID_VALUE);
  OK(cuMemSetAccess(base, 2 * granule, &access, 1));
  OK(cuMemSetAccess(base + 3 * granule, granule, &access, 1));
  OK(cuMemRelease(pieces[0]) || cuMemRelease(pieces[1]));
  assert(freeBytes() == freeAtFirst - 2 * granule); // The mappings still hold the memory.

  // A kernel and a copy run across the border between the pieces.
  CUdeviceptr start = base + granule - 32 * sizeof(int);
  char step = 5;
  void *arguments[] = {&start, &step};
  OK(cuLaunchKernel(kernel, 2, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr));
  int values[64];
  OK(cudaMemcpy(values, (void *)start, sizeof values, cudaMemcpyDeviceToHost));
  assert(values[31] == 0 && values[32] == 5);

  struct { CUdeviceptr out; char step; } packed = {start, 7};
  size_t bytes = sizeof packed;
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
  OK(cuLaunchKernel(kernel, 2, 1, 1, 32, 1, 1, 0, nullptr, nullptr, extra));
  OK(cuMemcpyDtoH(values, base + 3 * granule, sizeof(int)));
  assert(values[0] == 7);
  OK(cuPointerGetAttribute(&bytes, CU_POINTER_ATTRIBUTE_RANGE_SIZE, start));
  assert(bytes == 2 * granule);

  assert(cuMemAddressFree(base, 8 * granule) == CUDA_ERROR_INVALID_VALUE);
  OK(cuMemUnmap(base, 2 * granule) || cuMemUnmap(base + 3 * granule, granule));
  assert(cuPointerGetAttribute(&bytes, CU_POINTER_ATTRIBUTE_RANGE_SIZE, start) != CUDA_SUCCESS);
  OK(cuMemAddressFree(base, 8 * granule));
  assert(freeBytes() == freeAtFirst);
}

void giveHints() {
  CUdeviceptr managed = 0, plain = 0;
  OK(cuMemAllocManaged(&managed, 64, CU_MEM_ATTACH_GLOBAL) || cuMemAlloc(&plain, 64));
  const CUmemLocation device = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  OK(cuMemAdvise(managed, 64, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, device));
  OK(cuMemAdvise(managed, 64, CU_MEM_ADVISE_SET_ACCESSED_BY, CU_DEVICE_CPU));
  OK(cuMemPrefetchAsync(managed, 64, device, 0, nullptr));
  OK(cuMemPrefetchAsync(managed, 64, CU_DEVICE_CPU, nullptr));
  assert(cuMemAdvise(plain, 64, CU_MEM_ADVISE_SET_READ_MOSTLY, device) == CUDA_ERROR_INVALID_VALUE);
  assert(cuMemPrefetchAsync(plain, 64, device, 0, nullptr) == CUDA_ERROR_INVALID_VALUE);
  OK(cuMemFree(managed) || cuMemFree(plain));
}

void askNvml() {
  nvmlDevice_t device, same;
  assert(nvmlDeviceGetHandleByIndex(0, &device) == NVML_ERROR_UNINITIALIZED);
  OK(nvmlInit() || nvmlDeviceGetHandleByIndex(0, &device));
  char text[NVML_DEVICE_UUID_V2_BUFFER_SIZE];
  OK(cudaDeviceGetPCIBusId(text, sizeof text, 0) || nvmlDeviceGetHandleByPciBusId(text, &same));
  assert(same == device);
  OK(nvmlDeviceGetUUID(device, text, sizeof text) || nvmlDeviceGetHandleByUUID(text, &same));
  assert(same == device && strlen(text) == 40);
  assert(nvmlDeviceGetName(device, text, 2) == NVML_ERROR_INSUFFICIENT_SIZE);
  cudaDeviceProp properties;
  nvmlMemory_t memory;
  OK(cudaGetDeviceProperties(&properties, 0) || nvmlDeviceGetMemoryInfo(device, &memory));
  assert(memory.total == properties.totalGlobalMem && memory.free + memory.used == memory.total);
  unsigned watts;
  assert(nvmlDeviceGetPowerUsage(device, &watts) == NVML_ERROR_NOT_SUPPORTED);
  OK(nvmlShutdown());
}

int main() {
  cudaStream_t stream;
  CUcontext ofStream, current;
  OK(cudaStreamCreate(&stream) || cuStreamGetCtx(stream, &ofStream) || cuCtxGetCurrent(&current));
  assert(ofStream == current);

  cudaFunction_t kernel;
  int value = 0;
  OK(cudaGetFuncBySymbol(&kernel, (void *)fill));
  OK(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel));
  assert(value == 1024);
  OK(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0));
  assert(value == 1);
  useVirtualMemory(kernel);
  giveHints();
  askNvml();

  void *entry = nullptr;
  cudaDriverEntryPointQueryResult found;
  OK(cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", &entry, 12000, cudaEnableDefault, &found));
  OK(found || reinterpret_cast<PFN_cuCtxGetCurrent_v4000>(entry)(&current));
  OK(cudaGetDriverEntryPoint("cudaMalloc", &entry, cudaEnableDefault, &found));
  assert(!entry && found == cudaDriverEntryPointSymbolNotFound);

  cudaIpcMemHandle_t handle;
  CUmodule module;
  assert(cudaIpcGetMemHandle(&handle, nullptr) == cudaErrorNotSupported);
  assert(cudaGetLastError() == cudaErrorNotSupported);
  assert(cuModuleLoad(&module, "kernels.ptx") == CUDA_ERROR_NOT_SUPPORTED);

  giveUp<<<1, 1>>>();
  assert(cudaDeviceSynchronize() == cudaErrorAssert);
}
