// Which devices may use each other's memory.
#include "device/Device.h"
#include "device/Entry.h"
#include "observer/Observer.h"

#include <array>
#include <atomic>

namespace cu2cpp::runtime {
namespace {

/// For each device, a bit for each peer to which its access is enabled.
std::array<std::atomic<unsigned>, kMaxDevices> enabledPeers;

} // namespace

void resetPeerAccess(int device) { enabledPeers[device] = 0; }

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer) {
  return apiCall(kNeedsHostThread, [&] {
    CU2CPP_TRY(checkDevice(device));
    CU2CPP_TRY(checkDevice(peer));
    return answer(canAccess, device != peer);
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return apiCall([&] {
    CU2CPP_TRY(peer == currentDevice() ? cudaErrorPeerAccessUnsupported : checkDevice(peer));
    if (flags != 0)
      return cudaErrorInvalidValue;
    if (observer)
      observer->accessGranted(currentDevice(), peer);
    const unsigned bit = 1U << peer;
    return (enabledPeers[currentDevice()].fetch_or(bit) & bit) != 0
               ? cudaErrorPeerAccessAlreadyEnabled
               : cudaSuccess;
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return apiCall([&] {
    CU2CPP_TRY(checkDevice(peer));
    const unsigned bit = 1U << peer;
    return (enabledPeers[currentDevice()].fetch_and(~bit) & bit) != 0
               ? cudaSuccess
               : cudaErrorPeerAccessNotEnabled;
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int source,
                                      int destination) {
  return apiCall(kNeedsHostThread, [&] {
    CU2CPP_TRY(checkDevice(source));
    CU2CPP_TRY(source == destination ? cudaErrorInvalidDevice : checkDevice(destination));
    if (attribute < cudaDevP2PAttrPerformanceRank ||
        attribute > cudaDevP2PAttrCudaArrayAccessSupported)
      return cudaErrorInvalidValue;
    return answer(value, attribute != cudaDevP2PAttrPerformanceRank);
  });
}
