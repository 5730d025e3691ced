// What the device-wide algorithms share.
#pragma once

#include "../../cu2cpp/parallel/radix_sort.h"
#include "../../cu2cpp/parallel/reduce.h"
#include "../../cu2cpp/parallel/select.h"
#include "../thread/thread_operators.cuh"
#include "../util_debug.cuh"

#include <utility>

/// How every algorithm begins: with null storage, it only says how many bytes it needs.
#define CU2CPP_CUB_DEVICE(name) __host__ __device__ static cudaError_t name
#define CU2CPP_CUB_STORAGE void *storage, size_t &bytes

namespace cub {
namespace detail {

namespace parallel = cu2cpp::parallel;
using parallel::Scratch;

/// Calls `algorithm(scratch)` to size the storage, and again to run if there is storage. As in CUB,
/// both calls return and clear the last error, even one that an earlier call has left.
template <class Algorithm>
__host__ __device__ cudaError_t run(CU2CPP_CUB_STORAGE, const Algorithm &algorithm) {
  Scratch counted(nullptr);
  algorithm(counted);
  if (!storage) {
    bytes = counted.bytes();
    return cudaGetLastError();
  }
  if (bytes < counted.bytes())
    return cudaErrorInvalidValue;
  Scratch scratch(storage);
  algorithm(scratch);
  return cudaGetLastError();
}

/// For an algorithm that is one call of `work(index)` for each index.
template <class Work>
__host__ __device__ cudaError_t runEach(CU2CPP_CUB_STORAGE, size_t count, cudaStream_t stream,
                                        Work work) {
  return run(storage, bytes, [&](Scratch &scratch) {
    if (!scratch.onlyCounts())
      parallel::forEach(stream, count, work);
  });
}

/// Queues a copy into temporary storage, for an algorithm whose output may be its input.
template <class In>
__host__ __device__ ValueOf<In> *copyOf(cudaStream_t stream, Scratch &scratch, In in,
                                        size_t count) {
  ValueOf<In> *const copy = scratch.take<ValueOf<In>>(count);
  if (!scratch.onlyCounts())
    parallel::forEach(stream, count, [=](ptrdiff_t index) { copy[index] = in[index]; });
  return copy;
}

/// The type in which `op` combines an `Initial` with `Input`s.
template <class Op, class Initial, class Input>
using Accumulator = std::decay_t<decltype(std::declval<Op &>()(std::declval<Initial &>(),
                                                               std::declval<Input &>()))>;

} // namespace detail
} // namespace cub
