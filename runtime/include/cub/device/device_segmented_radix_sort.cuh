// A stable sort of the numbers in each of many ranges. Range i is [begins[i], ends[i]).
#pragma once

#include "device_radix_sort.cuh"

#define CU2CPP_CUB_SEGMENTS size_t count, size_t segments, Begins begins, Ends ends

namespace cub {

/// A DoubleBuffer is sorted in its current array.
struct DeviceSegmentedRadixSort {
#define CU2CPP_CUB_SORT(Pairs, Keys, descending)                                                   \
  template <class Key, class Value, class Begins, class Ends>                                      \
  CU2CPP_CUB_DEVICE(Pairs)(CU2CPP_CUB_STORAGE, const Key *keysIn, Key *keysOut,                    \
                           const Value *valuesIn, Value *valuesOut, CU2CPP_CUB_SEGMENTS,           \
                           CU2CPP_CUB_BITS) {                                                      \
    return sort<Value>(storage, bytes, keysIn, keysOut, valuesIn, valuesOut, count, segments,      \
                       begins, ends, {beginBit, endBit, descending}, stream);                      \
  }                                                                                                \
  template <class Key, class Begins, class Ends>                                                   \
  CU2CPP_CUB_DEVICE(Keys)(CU2CPP_CUB_STORAGE, const Key *in, Key *out, CU2CPP_CUB_SEGMENTS,        \
                          CU2CPP_CUB_BITS) {                                                       \
    return sort<NoValue>(storage, bytes, in, out, NoValue(), NoValue(), count, segments, begins,   \
                         ends, {beginBit, endBit, descending}, stream);                            \
  }                                                                                                \
  template <class Key, class Value, class Begins, class Ends>                                      \
  CU2CPP_CUB_DEVICE(Pairs)(CU2CPP_CUB_STORAGE, DoubleBuffer<Key> & keys,                           \
                           DoubleBuffer<Value> & values, CU2CPP_CUB_SEGMENTS, CU2CPP_CUB_BITS) {   \
    return Pairs(storage, bytes, keys.Current(), keys.Current(), values.Current(),                 \
                 values.Current(), count, segments, begins, ends, beginBit, endBit, stream);       \
  }                                                                                                \
  template <class Key, class Begins, class Ends>                                                   \
  CU2CPP_CUB_DEVICE(Keys)(CU2CPP_CUB_STORAGE, DoubleBuffer<Key> & keys, CU2CPP_CUB_SEGMENTS,       \
                          CU2CPP_CUB_BITS) {                                                       \
    return Keys(storage, bytes, keys.Current(), keys.Current(), count, segments, begins, ends,     \
                beginBit, endBit, stream);                                                         \
  }
  CU2CPP_CUB_SORT(SortPairs, SortKeys, false)
  CU2CPP_CUB_SORT(SortPairsDescending, SortKeysDescending, true)
#undef CU2CPP_CUB_SORT

private:
  using NoValue = detail::parallel::NoValue;

  template <class Value, class Key, class ValuesIn, class ValuesOut, class Begins, class Ends>
  CU2CPP_CUB_DEVICE(sort)(CU2CPP_CUB_STORAGE, const Key *keysIn, Key *keysOut, ValuesIn valuesIn,
                          ValuesOut valuesOut, CU2CPP_CUB_SEGMENTS,
                          detail::parallel::RadixOrder order, cudaStream_t stream) {
    using Item = detail::parallel::Entry<Key, Value>;
    return detail::run(storage, bytes, [&](detail::Scratch &scratch) {
      Item *const items = scratch.take<Item>(count), *const spare = scratch.take<Item>(count);
      detail::parallel::forEach(
          stream, scratch.onlyCounts() ? 0 : segments, [=](ptrdiff_t segment) mutable {
            const ptrdiff_t begin = begins[segment], end = ends[segment];
            if (begin < end)
              detail::parallel::sortSegment(begin, end, keysIn, keysOut, valuesIn, valuesOut, items,
                                            spare, order);
          });
    });
  }
};

} // namespace cub

#undef CU2CPP_CUB_SEGMENTS
