// Stable device-wide sorts of numbers, by some or all of their bits.
#pragma once

#include "../detail/device.cuh"

#define CU2CPP_CUB_BITS                                                                            \
  int beginBit = 0, int endBit = 8 * sizeof(Key), cudaStream_t stream = nullptr

namespace cub {

/// A DoubleBuffer is sorted in its current array.
struct DeviceRadixSort {
#define CU2CPP_CUB_SORT(Pairs, Keys, descending)                                                   \
  template <class Key, class Value>                                                                \
  CU2CPP_CUB_DEVICE(Pairs)(CU2CPP_CUB_STORAGE, const Key *keysIn, Key *keysOut,                    \
                           const Value *valuesIn, Value *valuesOut, size_t count,                  \
                           CU2CPP_CUB_BITS) {                                                      \
    return sort<Value>(storage, bytes, keysIn, keysOut, valuesIn, valuesOut, count,                \
                       {beginBit, endBit, descending}, stream);                                    \
  }                                                                                                \
  template <class Key>                                                                             \
  CU2CPP_CUB_DEVICE(Keys)(CU2CPP_CUB_STORAGE, const Key *in, Key *out, size_t count,               \
                          CU2CPP_CUB_BITS) {                                                       \
    return sort<NoValue>(storage, bytes, in, out, NoValue(), NoValue(), count,                     \
                         {beginBit, endBit, descending}, stream);                                  \
  }                                                                                                \
  template <class Key, class Value>                                                                \
  CU2CPP_CUB_DEVICE(Pairs)(CU2CPP_CUB_STORAGE, DoubleBuffer<Key> & keys,                           \
                           DoubleBuffer<Value> & values, size_t count, CU2CPP_CUB_BITS) {          \
    return Pairs(storage, bytes, keys.Current(), keys.Current(), values.Current(),                 \
                 values.Current(), count, beginBit, endBit, stream);                               \
  }                                                                                                \
  template <class Key>                                                                             \
  CU2CPP_CUB_DEVICE(Keys)(CU2CPP_CUB_STORAGE, DoubleBuffer<Key> & keys, size_t count,              \
                          CU2CPP_CUB_BITS) {                                                       \
    return Keys(storage, bytes, keys.Current(), keys.Current(), count, beginBit, endBit, stream);  \
  }
  CU2CPP_CUB_SORT(SortPairs, SortKeys, false)
  CU2CPP_CUB_SORT(SortPairsDescending, SortKeysDescending, true)
#undef CU2CPP_CUB_SORT

private:
  using NoValue = detail::parallel::NoValue;

  template <class Value, class Key, class ValuesIn, class ValuesOut>
  CU2CPP_CUB_DEVICE(sort)(CU2CPP_CUB_STORAGE, const Key *keysIn, Key *keysOut, ValuesIn valuesIn,
                          ValuesOut valuesOut, size_t count, detail::parallel::RadixOrder order,
                          cudaStream_t stream) {
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      detail::parallel::sort<Key, Value>(stream, scratch, count, keysIn, keysOut, valuesIn,
                                         valuesOut, order);
    });
  }
};

} // namespace cub
