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

  /// The offset and the length of each run of two or more.
  template <class In, class Offsets, class Lengths, class Count>
  CU2CPP_CUB_DEVICE(NonTrivialRuns)(CU2CPP_CUB_STORAGE, In in, Offsets offsets, Lengths lengths,
                                    Count runs, size_t count, cudaStream_t stream = nullptr) {
    using T = detail::ValueOf<In>;
    const auto repeats = [=](ptrdiff_t index) {
      return index > 0 && size_t(index) < count && T(in[index - 1]) == T(in[index]);
    };
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      detail::parallel::select<ptrdiff_t>(
          stream, scratch, count, [](ptrdiff_t index) { return index; },
          [=](ptrdiff_t, ptrdiff_t index) { return !repeats(index) && repeats(index + 1); },
          [=](ptrdiff_t run, ptrdiff_t start) mutable {
            ptrdiff_t length = 2;
            while (repeats(start + length))
              ++length;
            offsets[run] = start, lengths[run] = length;
          },
          [=](ptrdiff_t total) mutable { runs[0] = total; });
    });
  }
};

} // namespace cub
