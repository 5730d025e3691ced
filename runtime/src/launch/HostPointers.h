// Warns of a kernel that is given ordinary host memory. It works here, and faults on most GPUs.
#pragma once

namespace cu2cpp::runtime {

class Launch;

/// Looks at the parameters that are pointers, and not inside structs. Call as the host launches.
void warnOfHostPointers(const Launch &launch);

} // namespace cu2cpp::runtime
