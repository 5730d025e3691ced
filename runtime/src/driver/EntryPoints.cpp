// Finds the driver API's functions by name.
#include "driver/Driver.h"

#include <dlfcn.h>

#include <cctype>
#include <string>
#include <string_view>

using namespace cu2cpp::runtime;

namespace {

void *findDriverFunction(const std::string &name) {
  // A program that loads us with dlopen may keep our names out of the default scope.
  static void *const library = [] {
    Dl_info self{};
    dladdr(reinterpret_cast<void *>(&findDriverFunction), &self);
    return dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  }();
  const bool isOfDriver = name.starts_with("cu") && name.size() > 2 && std::isupper(name[2]) != 0;
  return isOfDriver ? dlsym(library, name.c_str()) : nullptr;
}

CUresult createWithoutParameters(CUcontext *context, unsigned flags, CUdevice device) {
  return cuCtxCreate(context, nullptr, flags, device);
}

/// The function as a caller that was written for an older version expects it; or null.
void *findOlderForm(std::string_view name, int version) {
  constexpr int kContextsGainParameters = 11040, kHintsTakeLocations = 12020;
  using Advise = CUresult(CUdeviceptr, size_t, CUmem_advise, CUdevice);
  using Prefetch = CUresult(CUdeviceptr, size_t, CUdevice, CUstream);
  if (name == "cuCtxCreate" && version < kContextsGainParameters)
    return reinterpret_cast<void *>(&createWithoutParameters);
  if (name == "cuMemAdvise" && version < kHintsTakeLocations)
    return reinterpret_cast<void *>(static_cast<Advise *>(cuMemAdvise));
  if (name == "cuMemPrefetchAsync" && version < kHintsTakeLocations)
    return reinterpret_cast<void *>(static_cast<Prefetch *>(cuMemPrefetchAsync));
  return nullptr;
}

/// The two APIs give the same numbers to flags and to results.
template <class Result>
cudaError_t lookUp(const char *name, void **function, int version, unsigned long long flags,
                   Result *result) {
  if (!name || !function || version > CUDA_VERSION)
    return cudaErrorInvalidValue;
  void *const older = findOlderForm(name, version);
  *function = older ? older : findDriverFunction(name);
  if (flags == cudaEnablePerThreadDefaultStream && !older)
    if (void *twin = findDriverFunction(name + std::string("_ptsz")))
      *function = twin;
  if (result)
    *result = static_cast<Result>(*function ? cudaDriverEntryPointSuccess
                                            : cudaDriverEntryPointSymbolNotFound);
  return cudaSuccess;
}

} // namespace

CUresult cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *result) {
  return static_cast<CUresult>(lookUp(name, function, version, flags, result));
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult *result) {
  return report(lookUp(name, function, int(version), flags, result));
}

cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult *result) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, result);
}
