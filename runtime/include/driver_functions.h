// make_cudaPos, make_cudaExtent and make_cudaPitchedPtr, which cuda_runtime_api.h declares.
#pragma once

#include "cuda_runtime_api.h"
