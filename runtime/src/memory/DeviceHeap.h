// The heap of malloc and new in device code. Each context has its own.
#pragma once

namespace cu2cpp::runtime {

/// Whether the address lies in a block of any context's heap, or at its end.
bool isOnDeviceHeap(const void *address);

} // namespace cu2cpp::runtime
