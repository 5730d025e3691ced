// Writes a function of the elements of one sequence, or of a tuple of sequences.
#pragma once

#include "../../cuda/std/tuple"
#include "device_for.cuh"

namespace cub {

struct DeviceTransform {
  template <class... In, class Out, class Op>
  CU2CPP_CUB_DEVICE(Transform)(::cuda::std::tuple<In...> inputs, Out out, size_t count, Op op,
                               cudaStream_t stream = nullptr) {
    return std::apply(
        [&](In... in) {
          return DeviceFor::Bulk(
              count, [=](size_t index) mutable { out[index] = op(in[index]...); }, stream);
        },
        static_cast<std::tuple<In...> &>(inputs));
  }
  template <class In, class Out, class Op>
  CU2CPP_CUB_DEVICE(Transform)(In in, Out out, size_t count, Op op, cudaStream_t stream = nullptr) {
    return Transform(::cuda::std::tuple<In>(in), out, count, op, stream);
  }
};

} // namespace cub
