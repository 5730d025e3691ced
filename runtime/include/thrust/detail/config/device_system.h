// Thrust is the installed one. The files in this folder come before it on the include path, and put
// cu2cpp/thrust in the place of its CUDA back end.
#pragma once

#include_next <thrust/detail/config/device_system.h>

// Thrust includes a file of the back end for each algorithm. We need none, so it may as well
// include the host's again.
#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
#undef __THRUST_DEVICE_SYSTEM_ROOT
// clang-format off
#define __THRUST_DEVICE_SYSTEM_ROOT thrust/system/cpp
// clang-format on
#endif
