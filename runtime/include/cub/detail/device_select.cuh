// The selection behind DeviceSelect and DevicePartition.
#pragma once

#include "device.cuh"

namespace cub {
namespace detail {

/// Writes the elements for which `keep(element, index)` holds, and their number. If `Partitions`,
/// the others follow in reverse. The output may be the input.
template <bool Partitions, class In, class Out, class Count, class Keep>
__host__ __device__ cudaError_t select(CU2CPP_CUB_STORAGE, In in, Out out, Count selected,
                                       size_t count, cudaStream_t stream, Keep keep) {
  using T = std::remove_cv_t<ValueOf<In>>;
  const auto load = [=](ptrdiff_t index) -> T { return in[index]; };
  const auto place = [=](ptrdiff_t rank, T &element) mutable { out[rank] = element; };
  const auto finish = [=](ptrdiff_t total) mutable { selected[0] = total; };
  return run(storage, bytes, [&](Scratch &scratch) {
    if constexpr (Partitions)
      parallel::partition<T>(
          stream, scratch, count, load, keep, place,
          [=](ptrdiff_t rank, ptrdiff_t, T &element) mutable {
            out[ptrdiff_t(count) - 1 - rank] = element;
          },
          finish);
    else
      parallel::select<T>(stream, scratch, count, load, keep, place, finish);
  });
}

template <bool Partitions> struct Selection {
  template <class In, class Flags, class Out, class Count, class = ValueOf<Count>>
  CU2CPP_CUB_DEVICE(Flagged)(CU2CPP_CUB_STORAGE, In in, Flags flags, Out out, Count selected,
                             size_t count, cudaStream_t stream = nullptr) {
    return select<Partitions>(
        storage, bytes, in, out, selected, count, stream,
        [=](ValueOf<In> &, ptrdiff_t index) { return bool(ValueOf<Flags>(flags[index])); });
  }
  template <class In, class Out, class Count, class Keep, class = ValueOf<Count>>
  CU2CPP_CUB_DEVICE(If)(CU2CPP_CUB_STORAGE, In in, Out out, Count selected, size_t count, Keep keep,
                        cudaStream_t stream = nullptr) {
    return select<Partitions>(
        storage, bytes, in, out, selected, count, stream,
        [=](ValueOf<In> &element, ptrdiff_t) mutable { return keep(element); });
  }
};

} // namespace detail
} // namespace cub
