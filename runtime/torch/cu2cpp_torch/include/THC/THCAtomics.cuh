// A CUDA build of PyTorch has this older name for its atomics, and a CPU build leaves it out.
#pragma once

#include <ATen/cuda/Atomic.cuh>
