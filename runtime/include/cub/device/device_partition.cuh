// Device-wide partition: the selected elements in order, then the others in reverse.
#pragma once

#include "../detail/device_select.cuh"

namespace cub {

struct DevicePartition : detail::Selection<true> {};

} // namespace cub
