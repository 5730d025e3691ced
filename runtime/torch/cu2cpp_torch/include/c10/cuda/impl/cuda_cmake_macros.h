// A CUDA build of PyTorch generates this header, and its other headers include it.
#pragma once

#define C10_CUDA_BUILD_SHARED_LIBS
