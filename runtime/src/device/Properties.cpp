// What a device says about itself.
#include "device/Device.h"
#include "device/Entry.h"
#include "errors/Errors.h"

#include <cu2cpp/architecture.h>
#include <cuda.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace cu2cpp::runtime {
namespace {

/// Programs size grids by this, so it is a multiple of the workers. Some halve it or set a few
/// aside, so it is at least four.
int multiprocessorCount() {
  constexpr int kFewest = 4;
  return (kFewest + workerCount() - 1) / workerCount() * workerCount();
}

/// The newest __CUDA_ARCH__ that the program's files were built for; 0 if none has said.
std::atomic<int> builtFor = 0;
/// Null until the program first asks, which may be after it has set our environment variables.
std::atomic<cudaDeviceProp *> madeProperties = nullptr;

void followArchitecture(cudaDeviceProp *properties) {
  if (const int arch = builtFor; properties && arch != 0) {
    properties->major = arch / 100;
    properties->minor = arch / 10 % 10;
  }
}

cudaDeviceProp makeProperties() {
  cudaDeviceProp properties{};
  std::snprintf(properties.name, sizeof properties.name, "cu2cpp CPU device");
  properties.totalGlobalMem = deviceMemoryBytes();
  properties.unifiedFunctionPointers = 1;
#define CU2CPP_PROPERTY(member, attribute, value) properties.member = (value);
#include "device/Properties.def"
#undef CU2CPP_PROPERTY
  return properties;
}

int pciBusOf(int device) { return deviceProperties().pciBusID + physicalDevice(device); }

cudaError_t readAttribute(int *value, cudaDeviceAttr attribute, int device) {
  CU2CPP_TRY(enterCall(kNeedsHostThread));
  CU2CPP_TRY(checkDevice(device));
  if (attribute == cudaDevAttrPciBusId)
    return answer(value, pciBusOf(device));
  switch (int(attribute)) {
#define CU2CPP_PROPERTY(member, attribute, initial)                                                \
  case cudaDevAttr##attribute:                                                                     \
    return answer(value, static_cast<int>(deviceProperties().member));
#include "device/Properties.def"
#undef CU2CPP_PROPERTY
  case cudaDevAttrCanFlushRemoteWrites:
    return answer(value, 0);
  case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
  case cudaDevAttrMemSyncDomainCount:
    return answer(value, 1);
  }
  // The rest are retired, or ask about features that this device lacks.
  constexpr int kLastAttribute = 147;
  return int(attribute) >= 1 && int(attribute) <= kLastAttribute ? answer(value, 0)
                                                                 : cudaErrorInvalidValue;
}

} // namespace

const cudaDeviceProp &deviceProperties() {
  static const cudaDeviceProp &properties = *[] {
    static cudaDeviceProp made = makeProperties();
    followArchitecture(madeProperties = &made);
    return &made;
  }();
  return properties;
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

void cu2cpp::v1::registerArchitecture(int arch) {
  // Static constructors call this, and the loader runs those one at a time.
  if (arch > builtFor) {
    builtFor = arch;
    followArchitecture(madeProperties);
  }
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  CU2CPP_TRY(apiCall(kNeedsDevices, [&] { return checkDevice(device); }));
  CU2CPP_TRY(report(answer(properties, deviceProperties())));
  properties->pciBusID = pciBusOf(device);
  properties->uuid = uuidOf(physicalDevice(device));
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
  return report(readAttribute(value, attribute, device));
}

cudaError_t cudaDeviceGetPCIBusId(char *id, int length, int device) {
  CU2CPP_TRY(apiCall(kNeedsHostThread, [&] { return checkDevice(device); }));
  if (!id || length <= 0 || std::snprintf(id, length, "0000:%02X:00.0", pciBusOf(device)) >= length)
    return report(cudaErrorInvalidValue);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *id) {
  CU2CPP_TRY(apiCall(kNeedsHostThread, [&] { return id ? cudaSuccess : cudaErrorInvalidValue; }));
  // The bus comes last but one, whether or not a domain precedes it.
  const char *colon = std::strchr(id, ':');
  const char *bus = colon && std::strchr(colon + 1, ':') ? colon + 1 : id;
  for (int found = 0; found < deviceCount(); ++found)
    if (pciBusOf(found) == std::strtol(bus, nullptr, 16))
      return report(answer(device, found));
  return report(cudaErrorInvalidDevice);
}

cudaError_t cudaDriverGetVersion(int *version) {
  startRuntime();
  return report(answer(version, CUDART_VERSION));
}

cudaError_t cudaRuntimeGetVersion(int *version) { return cudaDriverGetVersion(version); }
