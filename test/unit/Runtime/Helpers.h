// What the runtime's tests share.
#pragma once

#include "Catch.h"

#include <cu2cpp/stream_work.h>
#include <cuda_runtime.h>

#define REQUIRE_OK(call) REQUIRE((call) == cudaSuccess)

inline cudaStream_t newStream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}
