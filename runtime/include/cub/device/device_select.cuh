// Device-wide compaction, which keeps the order of the selected elements.
#pragma once

#include "../detail/device_select.cuh"

namespace cub {

struct DeviceSelect : detail::Selection<false> {
  using Selection::Flagged;
  using Selection::If;

  template <class Data, class Flags, class Count>
  CU2CPP_CUB_DEVICE(Flagged)(CU2CPP_CUB_STORAGE, Data data, Flags flags, Count selected,
                             size_t count, cudaStream_t stream = nullptr) {
    return Flagged(storage, bytes, data, flags, data, selected, count, stream);
  }
  template <class Data, class Count, class Keep>
  CU2CPP_CUB_DEVICE(If)(CU2CPP_CUB_STORAGE, Data data, Count selected, size_t count, Keep keep,
                        cudaStream_t stream = nullptr) {
    return If(storage, bytes, data, data, selected, count, keep, stream);
  }

  template <class In, class Flags, class Out, class Count, class Keep>
  CU2CPP_CUB_DEVICE(FlaggedIf)(CU2CPP_CUB_STORAGE, In in, Flags flags, Out out, Count selected,
                               size_t count, Keep keep, cudaStream_t stream = nullptr) {
    return detail::select<false>(storage, bytes, in, out, selected, count, stream,
                                 [=](detail::ValueOf<In> &, ptrdiff_t index) mutable {
                                   return keep(detail::ValueOf<Flags>(flags[index]));
                                 });
  }

  /// Keeps the first pair of each run of equal keys.
  template <class Keys, class Values, class KeysOut, class ValuesOut, class Count>
  CU2CPP_CUB_DEVICE(UniqueByKey)(CU2CPP_CUB_STORAGE, Keys keys, Values values, KeysOut keysOut,
                                 ValuesOut valuesOut, Count selected, size_t count,
                                 cudaStream_t stream = nullptr) {
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      detail::parallel::selectFirstOfRuns<detail::ValueOf<Keys>, detail::ValueOf<Values>>(
          stream, scratch, count, keys, values, keysOut, valuesOut, Equality(),
          [=](ptrdiff_t total) mutable { selected[0] = total; });
    });
  }

  /// Keeps the first of each run of equal elements.
  template <class In, class Out, class Count>
  CU2CPP_CUB_DEVICE(Unique)(CU2CPP_CUB_STORAGE, In in, Out out, Count selected, size_t count,
                            cudaStream_t stream = nullptr) {
    using T = detail::ValueOf<In>;
    return detail::select<false>(
        storage, bytes, in, out, selected, count, stream,
        [=](T &element, ptrdiff_t index) { return index == 0 || !(T(in[index - 1]) == element); });
  }
};

} // namespace cub
