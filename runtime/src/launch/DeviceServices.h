// What the host side of the runtime controls of printf and malloc in device code.
#pragma once

#include <cstddef>

namespace cu2cpp {

/// Writes what kernels have printed so far to stdout. Call it wherever the host has waited for
/// the device. It costs one load when there is nothing to write.
void flushDeviceOutput();

/// Whether a kernel has called malloc, after which the heap's size is fixed.
bool deviceHeapInUse();

/// Forgets every block of the device heap, for cudaDeviceReset. No kernel may be running.
void resetDeviceHeap();

} // namespace cu2cpp
