// GPU architectures: reading their names, and choosing the value of __CUDA_ARCH__.
#pragma once

#include <array>
#include <set>
#include <string_view>

namespace cu2cpp::driver {

/// The compute capability of the device that the runtime presents.
constexpr int kDeviceArchitecture = 90;

/// What --list-gpu-arch prints. Other numbers are accepted too.
constexpr std::array kListedArchitectures{50, 52, 53, 60, 61, 62,  70,  72,  75,  80,
                                          86, 87, 88, 89, 90, 100, 103, 110, 120, 121};

/// 90 for sm_90, sm_90a or compute_90; the device's for native, all and all-major. Throws
/// UsageError for anything else.
int parseArchitecture(std::string_view name);

/// The architecture that a -gencode value such as arch=compute_80,code=sm_86 compiles for.
int parseGencode(std::string_view specification);

/// The one whose code the device would run: the newest that is not newer than it, or else the
/// oldest.
int chooseArchitecture(const std::set<int> &requested);

} // namespace cu2cpp::driver
