// Stable device-wide sorts by any comparison.
#pragma once

#include "../detail/device.cuh"

namespace cub {

struct DeviceMergeSort {
  template <class KeysIn, class ValuesIn, class KeysOut, class ValuesOut, class Less>
  CU2CPP_CUB_DEVICE(SortPairsCopy)(CU2CPP_CUB_STORAGE, KeysIn keysIn, ValuesIn valuesIn,
                                   KeysOut keysOut, ValuesOut valuesOut, size_t count, Less less,
                                   cudaStream_t stream = nullptr) {
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      detail::parallel::sort<detail::ValueOf<KeysIn>, detail::ValueOf<ValuesIn>>(
          stream, scratch, count, keysIn, keysOut, valuesIn, valuesOut, less);
    });
  }
  template <class In, class Out, class Less>
  CU2CPP_CUB_DEVICE(SortKeysCopy)(CU2CPP_CUB_STORAGE, In in, Out out, size_t count, Less less,
                                  cudaStream_t stream = nullptr) {
    using detail::parallel::NoValue;
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      detail::parallel::sort<detail::ValueOf<In>, NoValue>(stream, scratch, count, in, out,
                                                           NoValue(), NoValue(), less);
    });
  }

#define CU2CPP_CUB_SORT(Pairs, Keys)                                                               \
  template <class K, class V, class Less>                                                          \
  CU2CPP_CUB_DEVICE(Pairs)(CU2CPP_CUB_STORAGE, K keys, V values, size_t count, Less less,          \
                           cudaStream_t stream = nullptr) {                                        \
    return SortPairsCopy(storage, bytes, keys, values, keys, values, count, less, stream);         \
  }                                                                                                \
  template <class K, class Less>                                                                   \
  CU2CPP_CUB_DEVICE(Keys)(CU2CPP_CUB_STORAGE, K keys, size_t count, Less less,                     \
                          cudaStream_t stream = nullptr) {                                         \
    return SortKeysCopy(storage, bytes, keys, keys, count, less, stream);                          \
  }
  CU2CPP_CUB_SORT(SortPairs, SortKeys)
  CU2CPP_CUB_SORT(StableSortPairs, StableSortKeys)
#undef CU2CPP_CUB_SORT
};

} // namespace cub
