// A CUDA build of PyTorch has this older name for its warp helpers, and a CPU build leaves it out.
#pragma once

#include <ATen/cuda/DeviceUtils.cuh>
