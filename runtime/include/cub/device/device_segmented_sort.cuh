// A sort of the numbers in each of many ranges. Every form is stable.
#pragma once

#include "device_segmented_radix_sort.cuh"

namespace cub {

struct DeviceSegmentedSort {
#define CU2CPP_CUB_SEGMENTS                                                                        \
  size_t count, size_t segments, Begins begins, Ends ends, cudaStream_t stream = nullptr
#define CU2CPP_CUB_PASS(name, ...)                                                                 \
  DeviceSegmentedRadixSort::name(storage, bytes, __VA_ARGS__, count, segments, begins, ends, 0,    \
                                 8 * sizeof(Key), stream)
#define CU2CPP_CUB_SORT(stable, Pairs, Keys)                                                       \
  template <class Key, class Value, class Begins, class Ends>                                      \
  CU2CPP_CUB_DEVICE(stable##Pairs)(CU2CPP_CUB_STORAGE, const Key *keysIn, Key *keysOut,            \
                                   const Value *valuesIn, Value *valuesOut, CU2CPP_CUB_SEGMENTS) { \
    return CU2CPP_CUB_PASS(Pairs, keysIn, keysOut, valuesIn, valuesOut);                           \
  }                                                                                                \
  template <class Key, class Value, class Begins, class Ends>                                      \
  CU2CPP_CUB_DEVICE(stable##Pairs)(CU2CPP_CUB_STORAGE, DoubleBuffer<Key> & keys,                   \
                                   DoubleBuffer<Value> & values, CU2CPP_CUB_SEGMENTS) {            \
    return CU2CPP_CUB_PASS(Pairs, keys, values);                                                   \
  }                                                                                                \
  template <class Key, class Begins, class Ends>                                                   \
  CU2CPP_CUB_DEVICE(stable##Keys)(CU2CPP_CUB_STORAGE, const Key *in, Key *out,                     \
                                  CU2CPP_CUB_SEGMENTS) {                                           \
    return CU2CPP_CUB_PASS(Keys, in, out);                                                         \
  }                                                                                                \
  template <class Key, class Begins, class Ends>                                                   \
  CU2CPP_CUB_DEVICE(stable##Keys)(CU2CPP_CUB_STORAGE, DoubleBuffer<Key> & keys,                    \
                                  CU2CPP_CUB_SEGMENTS) {                                           \
    return CU2CPP_CUB_PASS(Keys, keys);                                                            \
  }
  CU2CPP_CUB_SORT(, SortPairs, SortKeys)
  CU2CPP_CUB_SORT(, SortPairsDescending, SortKeysDescending)
  CU2CPP_CUB_SORT(Stable, SortPairs, SortKeys)
  CU2CPP_CUB_SORT(Stable, SortPairsDescending, SortKeysDescending)
#undef CU2CPP_CUB_SORT
#undef CU2CPP_CUB_PASS
#undef CU2CPP_CUB_SEGMENTS
};

} // namespace cub
