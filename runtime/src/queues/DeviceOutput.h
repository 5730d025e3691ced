// What kernels have printed. As on a GPU, it reaches stdout when the host waits for the device.
#pragma once

#include <string_view>

namespace cu2cpp::runtime {

void appendDeviceOutput(std::string_view text);

/// Writes out what kernels have printed. Called whenever the host has waited for the device, and
/// before a host callback; so it is cheap when there is nothing to write.
void flushDeviceOutput();

/// Shows on stderr what kernels have printed and the host has not yet written. For the handler of
/// Ctrl-C.
void sayPendingDeviceOutput();

} // namespace cu2cpp::runtime
