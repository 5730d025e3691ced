// The value and the length of each run of equal elements.
#pragma once

#include "../iterator/constant_input_iterator.cuh"
#include "device_reduce.cuh"

namespace cub {

struct DeviceRunLengthEncode {
  template <class In, class Values, class Lengths, class Count>
  CU2CPP_CUB_DEVICE(Encode)(CU2CPP_CUB_STORAGE, In in, Values values, Lengths lengths, Count runs,
                            size_t count, cudaStream_t stream = nullptr) {
    const ConstantInputIterator<detail::OutputOf<Lengths, ptrdiff_t>> ones(1);
    return DeviceReduce::ReduceByKey(storage, bytes, in, values, ones, lengths, runs, Sum(), count,
                                     stream);
  }
};

} // namespace cub
