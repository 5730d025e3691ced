// What Thrust calls when device code cannot allocate.
#pragma once

#include <cu2cpp/abi.h>
#include <thrust/detail/config.h>

THRUST_NAMESPACE_BEGIN
namespace system {
namespace cuda {
namespace detail {

__host__ __device__ inline void terminate_with_message(const char *message) {
  cu2cpp::failLaunch(message, "thrust", cu2cpp::Site::here());
}

} // namespace detail
} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END
