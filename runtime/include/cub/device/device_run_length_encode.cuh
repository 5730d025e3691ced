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
    if (count == 0)
      return detail::runEach(storage, bytes, 1, stream, [=](ptrdiff_t) mutable { runs[0] = 0; });
    const auto repeats = [=](ptrdiff_t index) {
      return index > 0 && size_t(index) < count && T(in[index - 1]) == T(in[index]);
    };
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      const bool *const runStarts =
          detail::parallel::askOnce(stream, scratch, count, [=](ptrdiff_t index) {
            return !repeats(index) && repeats(index + 1);
          });
      detail::parallel::select(stream, scratch, count, runStarts,
                               [=](ptrdiff_t index, bool starts, ptrdiff_t run) mutable {
                                 ptrdiff_t length = 1;
                                 while (starts && repeats(index + length))
                                   ++length;
                                 if (starts)
                                   offsets[run] = index, lengths[run] = length;
                                 if (size_t(index) + 1 == count)
                                   runs[0] = run;
                               });
    });
  }
};

} // namespace cub
