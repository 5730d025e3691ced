// Runs a device-wide algorithm for Thrust, with temporary storage.
#pragma once

#include "copies.h"

THRUST_NAMESPACE_BEGIN
namespace detail {
/// Passes plain references to a function, in place of Thrust's.
template <class Function, class Result> struct wrapped_function;
} // namespace detail

namespace system {
namespace cuda {
namespace detail {

namespace parallel = cu2cpp::parallel;
using thrust::detail::derived_cast;
using thrust::detail::wrapped_function;

/// Runs `algorithm(stream, scratch)` with the storage that it needs.
template <class Algorithm> void run(Queue queue, const Algorithm &algorithm) {
  parallel::Scratch counted(nullptr);
  algorithm(queue.stream, counted);
  const Temporary storage(counted.bytes(), queue);
  parallel::Scratch scratch(storage.as<void>());
  algorithm(queue.stream, scratch);
  finish(queue);
}

/// Runs `algorithm(stream, scratch, result)`, and returns what it leaves at `result`.
template <class T, class Algorithm> T compute(Queue queue, const Algorithm &algorithm) {
  const Temporary result(sizeof(T), queue);
  run(queue, [&](cudaStream_t stream, parallel::Scratch &scratch) {
    algorithm(stream, scratch, result.as<T>());
  });
  return fetch(result.as<T>(), queue);
}

} // namespace detail
} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END
