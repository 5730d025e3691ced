// The selection behind DeviceSelect and DevicePartition.
#pragma once

#include "device.cuh"

namespace cub {
namespace detail {

/// Writes the elements for which `keep(elements, index)` holds, and their number. If `Partitions`,
/// the others follow in reverse. The output may be the input, since this works on a copy.
template <bool Partitions, class In, class Out, class Count, class Keep>
__host__ __device__ cudaError_t select(CU2CPP_CUB_STORAGE, In in, Out out, Count selected,
                                       size_t count, cudaStream_t stream, Keep keep) {
  if (count == 0)
    return runEach(storage, bytes, 1, stream, [=](ptrdiff_t) mutable { selected[0] = 0; });
  return run(storage, bytes, [&](Scratch &scratch) {
    ValueOf<In> *const copy = copyOf(stream, scratch, in, count);
    const bool *const answers = parallel::askOnce(
        stream, scratch, count, [=](ptrdiff_t index) mutable { return keep(copy, index); });
    parallel::select(
        stream, scratch, count, answers,
        [=, last = ptrdiff_t(count) - 1](ptrdiff_t index, bool kept, ptrdiff_t keptBefore) mutable {
          if (kept || Partitions)
            out[kept ? keptBefore : last - (index - keptBefore)] = copy[index];
          if (index == last)
            selected[0] = keptBefore + kept;
        });
  });
}

template <bool Partitions> struct Selection {
  template <class In, class Flags, class Out, class Count, class = ValueOf<Count>>
  CU2CPP_CUB_DEVICE(Flagged)(CU2CPP_CUB_STORAGE, In in, Flags flags, Out out, Count selected,
                             size_t count, cudaStream_t stream = nullptr) {
    return select<Partitions>(
        storage, bytes, in, out, selected, count, stream,
        [=](ValueOf<In> *, ptrdiff_t index) { return bool(ValueOf<Flags>(flags[index])); });
  }
  template <class In, class Out, class Count, class Keep, class = ValueOf<Count>>
  CU2CPP_CUB_DEVICE(If)(CU2CPP_CUB_STORAGE, In in, Out out, Count selected, size_t count, Keep keep,
                        cudaStream_t stream = nullptr) {
    return select<Partitions>(
        storage, bytes, in, out, selected, count, stream,
        [=](ValueOf<In> *elements, ptrdiff_t index) mutable { return keep(elements[index]); });
  }
};

} // namespace detail
} // namespace cub
