// NVML, answered from what the runtime API says about each device.
#include "device/Device.h"
#include "driver/Driver.h"
#include "memory/Allocations.h"

#include <nvml.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <string>

using namespace cu2cpp::runtime;

namespace {

std::atomic<int> initialisations = 0;

/// A handle is the device's number plus one, so that none is null.
nvmlDevice_t handleOf(int device) { return reinterpret_cast<nvmlDevice_t>(intptr_t(device) + 1); }
int numberOf(nvmlDevice_t handle) { return int(reinterpret_cast<intptr_t>(handle) - 1); }

template <class T, class Value> nvmlReturn_t give(T *out, const Value &value) {
  if (initialisations == 0)
    return NVML_ERROR_UNINITIALIZED;
  return answer(out, value) == cudaSuccess ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

/// Returns `body(properties)` if the handle is that of a device.
template <class Body> nvmlReturn_t aboutDevice(nvmlDevice_t handle, Body body) {
  if (initialisations == 0)
    return NVML_ERROR_UNINITIALIZED;
  cudaDeviceProp properties;
  if (checkDevice(numberOf(handle)) != cudaSuccess ||
      cudaGetDeviceProperties(&properties, numberOf(handle)) != cudaSuccess)
    return NVML_ERROR_INVALID_ARGUMENT;
  return body(properties);
}

nvmlReturn_t giveText(char *out, unsigned length, const std::string &text) {
  if (!out)
    return NVML_ERROR_INVALID_ARGUMENT;
  if (text.size() >= length)
    return NVML_ERROR_INSUFFICIENT_SIZE;
  std::memcpy(out, text.c_str(), text.size() + 1);
  return NVML_SUCCESS;
}

std::string uuidText(const cudaDeviceProp &properties) {
  std::string text = "GPU";
  for (unsigned i = 0; i < sizeof properties.uuid.bytes; ++i) {
    if (i == 0 || (i >= 4 && i <= 10 && i % 2 == 0))
      text += '-';
    const auto byte = static_cast<unsigned char>(properties.uuid.bytes[i]);
    text += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  }
  return text;
}

template <class Matches> nvmlReturn_t findDevice(nvmlDevice_t *out, Matches matches) {
  for (int device = 0; device < deviceCount(); ++device)
    if (const nvmlReturn_t status = aboutDevice(handleOf(device),
                                                [&](const cudaDeviceProp &one) {
                                                  return matches(one) ? give(out, handleOf(device))
                                                                      : NVML_ERROR_NOT_FOUND;
                                                });
        status != NVML_ERROR_NOT_FOUND)
      return status;
  return NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t refuseFor(nvmlDevice_t device) {
  return aboutDevice(device, [](const cudaDeviceProp &) { return NVML_ERROR_NOT_SUPPORTED; });
}

} // namespace

nvmlReturn_t nvmlInit() {
  ++initialisations;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlShutdown() {
  for (int count = initialisations; count > 0;)
    if (initialisations.compare_exchange_weak(count, count - 1))
      return NVML_SUCCESS;
  return NVML_ERROR_UNINITIALIZED;
}

const char *nvmlErrorString(nvmlReturn_t status) {
  switch (status) {
  case NVML_SUCCESS:
    return "Success";
  case NVML_ERROR_UNINITIALIZED:
    return "Uninitialized";
  case NVML_ERROR_INVALID_ARGUMENT:
    return "Invalid Argument";
  case NVML_ERROR_NOT_SUPPORTED:
    return "Not Supported";
  case NVML_ERROR_NOT_FOUND:
    return "Not Found";
  case NVML_ERROR_INSUFFICIENT_SIZE:
    return "Insufficient Size";
  default: // No function here returns the others.
    return "Unknown Error";
  }
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion(int *version) { return give(version, CUDA_VERSION); }

nvmlReturn_t nvmlDeviceGetCount(unsigned *count) { return give(count, deviceCount()); }

nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t *device) {
  const nvmlDevice_t handle = handleOf(int(index));
  return aboutDevice(handle, [&](const cudaDeviceProp &) { return give(device, handle); });
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *id, nvmlDevice_t *device) {
  const char *colon = id ? std::strchr(id, ':') : nullptr;
  if (!colon)
    return NVML_ERROR_INVALID_ARGUMENT;
  // The bus comes last but one, whether or not a domain precedes it.
  const long bus = std::strtol(std::strchr(colon + 1, ':') ? colon + 1 : id, nullptr, 16);
  return findDevice(device, [&](const cudaDeviceProp &one) { return one.pciBusID == bus; });
}

nvmlReturn_t nvmlDeviceGetHandleByUUID(const char *uuid, nvmlDevice_t *device) {
  return uuid ? findDevice(device, [&](const cudaDeviceProp &one) { return uuidText(one) == uuid; })
              : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned *index) {
  return aboutDevice(device, [&](const cudaDeviceProp &) { return give(index, numberOf(device)); });
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned length) {
  return aboutDevice(device,
                     [&](const cudaDeviceProp &one) { return giveText(name, length, one.name); });
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned length) {
  return aboutDevice(
      device, [&](const cudaDeviceProp &one) { return giveText(uuid, length, uuidText(one)); });
}

nvmlReturn_t nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t *info) {
  return aboutDevice(device, [&](const cudaDeviceProp &one) {
    nvmlPciInfo_t result{};
    result.bus = static_cast<uint8_t>(one.pciBusID);
    std::snprintf(result.busIdLegacy, sizeof result.busIdLegacy, "0000:%02X:00.0", result.bus);
    std::snprintf(result.busId, sizeof result.busId, NVML_DEVICE_PCI_BUS_ID_FMT, 0, result.bus, 0);
    return give(info, result);
  });
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
  return aboutDevice(device, [&](const cudaDeviceProp &one) {
    const size_t available = freeDeviceBytes();
    return give(memory,
                nvmlMemory_t{one.totalGlobalMem, available, one.totalGlobalMem - available});
  });
}

nvmlReturn_t nvmlDeviceGetMemoryBusWidth(nvmlDevice_t device, unsigned *bits) {
  return aboutDevice(device,
                     [&](const cudaDeviceProp &one) { return give(bits, one.memoryBusWidth); });
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor) {
  return aboutDevice(device, [&](const cudaDeviceProp &one) {
    const nvmlReturn_t status = give(major, one.major);
    return status == NVML_SUCCESS ? give(minor, one.minor) : status;
  });
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *clock) {
  return aboutDevice(device, [&](const cudaDeviceProp &one) {
    if (type == NVML_CLOCK_VIDEO)
      return NVML_ERROR_NOT_SUPPORTED;
    return give(clock, (type == NVML_CLOCK_MEM ? one.memoryClockRate : one.clockRate) / 1000);
  });
}

nvmlReturn_t nvmlDeviceGetClock(nvmlDevice_t device, nvmlClockType_t type, nvmlClockId_t /*id*/,
                                unsigned *clock) {
  return nvmlDeviceGetClockInfo(device, type, clock);
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *clock) {
  return nvmlDeviceGetClockInfo(device, type, clock);
}

nvmlReturn_t nvmlDeviceGetApplicationsClock(nvmlDevice_t device, nvmlClockType_t type,
                                            unsigned *clock) {
  return nvmlDeviceGetClockInfo(device, type, clock);
}

#define CU2CPP_REFUSE(name, ...)                                                                   \
  nvmlReturn_t name(nvmlDevice_t device, __VA_ARGS__) { return refuseFor(device); }
CU2CPP_EACH_NVML_REFUSAL(CU2CPP_REFUSE)
#undef CU2CPP_REFUSE

nvmlReturn_t nvmlDeviceResetApplicationsClocks(nvmlDevice_t device) { return refuseFor(device); }

nvmlReturn_t nvmlDeviceResetGpuLockedClocks(nvmlDevice_t device) { return refuseFor(device); }
