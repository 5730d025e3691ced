// The driver API's errors, devices and contexts. A context is a name for its device: all contexts
// of a device share its memory and streams, and the primary one is current unless another is.
#include "device/Device.h"
#include "driver/Driver.h"
#include "errors/Handles.h"

#include <array>
#include <cstdio>
#include <vector>

using namespace cu2cpp::runtime;

namespace {

struct Context {
  int device;
};

auto &contexts() { return immortal<HandleTable<CUcontext, Context>>(); }

struct PrimaryContexts {
  PrimaryContexts() {
    for (int device = 0; device < deviceCount(); ++device)
      ofDevice[device] = contexts().add(std::make_shared<Context>(Context{device}));
  }
  std::array<CUcontext, kMaxDevices> ofDevice{};
};

CUcontext primaryContext(int device) { return immortal<PrimaryContexts>().ofDevice[device]; }

struct Pushed {
  CUcontext context;
  int deviceBefore;
};
thread_local std::vector<Pushed> stack;

CUcontext currentContext() {
  // cudaSetDevice may have moved the thread away from the context on top.
  const auto top = stack.empty() ? nullptr : contexts().find(stack.back().context);
  return top && top->device == currentDevice() ? stack.back().context
                                               : primaryContext(currentDevice());
}

template <class T, class Value> CUresult give(T *out, const Value &value) {
  return static_cast<CUresult>(answer(out, value));
}

template <class T, class Value>
CUresult giveForDevice(T *out, CUdevice device, const Value &value) {
  return checkDevice(device) == cudaSuccess ? give(out, value()) : CUDA_ERROR_INVALID_DEVICE;
}

struct ErrorText {
  const char *name, *description;
};

ErrorText textOf(CUresult error) {
  switch (error) {
#define CU2CPP_ERROR(name, value, text)                                                            \
  case name:                                                                                       \
    return {#name, text};
#include <cu2cpp/api/driver_errors.def>
#undef CU2CPP_ERROR
  }
  return {nullptr, nullptr};
}

CUresult giveText(const char **out, const char *text) {
  return give(out, text) == CUDA_SUCCESS && text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

} // namespace

CUresult cuGetErrorName(CUresult error, const char **name) {
  return giveText(name, textOf(error).name);
}

CUresult cuGetErrorString(CUresult error, const char **text) {
  return giveText(text, textOf(error).description);
}

CUresult cuInit(unsigned flags) { return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }

CUresult cuDriverGetVersion(int *version) { return give(version, CUDA_VERSION); }

CUresult cuDeviceGetCount(int *count) { return give(count, deviceCount()); }

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  return giveForDevice(device, ordinal, [&] { return ordinal; });
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  if (!name || length <= 0)
    return CUDA_ERROR_INVALID_VALUE;
  std::snprintf(name, length, "%s", deviceProperties().name);
  return static_cast<CUresult>(checkDevice(device));
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  cudaDeviceProp properties;
  const CUresult status = viaRuntime(cudaGetDeviceProperties, &properties, device);
  return status == CUDA_SUCCESS ? give(uuid, properties.uuid) : status;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  return giveForDevice(bytes, device, deviceMemoryBytes);
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  return viaRuntime(cudaDeviceGetAttribute, value, static_cast<cudaDeviceAttr>(attribute), device);
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device) {
  const CUresult status = giveForDevice(major, device, [] { return deviceProperties().major; });
  return status == CUDA_SUCCESS ? give(minor, deviceProperties().minor) : status;
}

CUresult cuDeviceGetPCIBusId(char *id, int length, CUdevice device) {
  return viaRuntime(cudaDeviceGetPCIBusId, id, length, device);
}

CUresult cuDeviceCanAccessPeer(int *canAccess, CUdevice device, CUdevice peer) {
  return viaRuntime(cudaDeviceCanAccessPeer, canAccess, device, peer);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  return giveForDevice(context, device, [&] { return primaryContext(device); });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return static_cast<CUresult>(checkDevice(device));
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  return viaRuntime(cudaInitDevice, device, flags, 1);
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return viaRuntime([&] {
    const int before = currentDevice();
    CU2CPP_TRY(cudaSetDevice(device));
    CU2CPP_TRY(cudaDeviceReset());
    return cudaSetDevice(before);
  });
}

CUresult cuCtxCreate(CUcontext *context, CUctxCreateParams *parameters, unsigned flags,
                     CUdevice device) {
  if (parameters && (parameters->execAffinityParams || parameters->cigParams))
    return static_cast<CUresult>(unsupported("a context on a part of a device"));
  if (const CUresult status =
          context ? cuDevicePrimaryCtxSetFlags(device, flags) : CUDA_ERROR_INVALID_VALUE)
    return status;
  *context = contexts().add(std::make_shared<Context>(Context{device}));
  return cuCtxPushCurrent(*context);
}

CUresult cuCtxDestroy(CUcontext context) {
  const auto found = contexts().find(context);
  if (!found || context == primaryContext(found->device))
    return CUDA_ERROR_INVALID_CONTEXT;
  if (!stack.empty() && stack.back().context == context)
    cuCtxPopCurrent(nullptr);
  contexts().remove(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  const auto found = contexts().find(context);
  if (!found)
    return CUDA_ERROR_INVALID_CONTEXT;
  stack.push_back({context, currentDevice()});
  return viaRuntime(cudaSetDevice, found->device);
}

CUresult cuCtxPopCurrent(CUcontext *context) {
  give(context, currentContext()); // Optional.
  if (stack.empty())
    return CUDA_SUCCESS;
  const int device = stack.back().deviceBefore;
  stack.pop_back();
  return viaRuntime(cudaSetDevice, device);
}

CUresult cuCtxSetCurrent(CUcontext context) {
  if (context && !contexts().find(context))
    return CUDA_ERROR_INVALID_CONTEXT;
  cuCtxPopCurrent(nullptr);
  return context ? cuCtxPushCurrent(context) : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) { return give(context, currentContext()); }

CUresult cuCtxGetDevice(CUdevice *device) { return give(device, currentDevice()); }

CUresult cuCtxGetFlags(unsigned *flags) { return viaRuntime(cudaGetDeviceFlags, flags); }

CUresult cuCtxSynchronize() { return viaRuntime(cudaDeviceSynchronize); }

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return viaRuntime(cudaDeviceSetLimit, static_cast<cudaLimit>(limit), value);
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit) {
  return viaRuntime(cudaDeviceGetLimit, value, static_cast<cudaLimit>(limit));
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  const auto found = contexts().find(peer);
  return found ? viaRuntime(cudaDeviceEnablePeerAccess, found->device, flags)
               : CUDA_ERROR_INVALID_CONTEXT;
}
