// What the host side of the runtime controls of malloc in device code.
#pragma once

namespace cu2cpp::runtime {

/// Whether a kernel has called malloc, after which the heap's size is fixed.
bool deviceHeapInUse();

/// Frees every block of the device heap, for cudaDeviceReset. No kernel may be running.
void resetDeviceHeap();

} // namespace cu2cpp::runtime
