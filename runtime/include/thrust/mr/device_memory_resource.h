// Gives Thrust's device allocators our memory resources.
#pragma once

#include <thrust/system/cuda/memory_resource.h>

#include_next <thrust/mr/device_memory_resource.h>
