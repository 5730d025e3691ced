// The allocators that PyTorch sees: for the device, for pinned memory, and for the host.
#pragma once

#include <c10/core/Allocator.h>

namespace cu2cpp::pytorch {

c10::Allocator *deviceAllocator();
c10::Allocator *pinnedAllocator();

/// Whether it is the device's memory, whichever device it is labelled with.
bool isDeviceMemory(const c10::DataPtr &data);

/// While one lives, the CPU tensors that this thread makes are in the current device's memory. So
/// the results of a CPU kernel need only a new label to become device tensors.
class HostTensorsOnDevice {
public:
  HostTensorsOnDevice();
  ~HostTensorsOnDevice();
  HostTensorsOnDevice(const HostTensorsOnDevice &) = delete;
  HostTensorsOnDevice &operator=(const HostTensorsOnDevice &) = delete;

private:
  bool before_;
};

/// Call once, before PyTorch makes a tensor.
void installAllocators();

} // namespace cu2cpp::pytorch
