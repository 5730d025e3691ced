// Merges two sorted sequences. Of equal keys, those of the first come first.
#pragma once

#include "../detail/device.cuh"
#include "../thread/thread_search.cuh"

namespace cub {

struct DeviceMerge {
  template <class Keys1, class Values1, class Keys2, class Values2, class KeysOut, class ValuesOut,
            class Less = std::less<>>
  CU2CPP_CUB_DEVICE(MergePairs)(CU2CPP_CUB_STORAGE, Keys1 keys1, Values1 values1, size_t count1,
                                Keys2 keys2, Values2 values2, size_t count2, KeysOut keysOut,
                                ValuesOut valuesOut, Less less = {},
                                cudaStream_t stream = nullptr) {
    using Key = detail::ValueOf<Keys1>;
    // An element's place is its index plus the number of the other side's that go before it.
    return detail::runEach(storage, bytes, count1 + count2, stream, [=](size_t index) mutable {
      if (index < count1) {
        const Key key = keys1[index];
        const size_t place = index + detail::countLeading(count2, [&](size_t i) {
                               return less(Key(keys2[i]), key);
                             });
        keysOut[place] = key, valuesOut[place] = values1[index];
      } else {
        const Key key = keys2[index -= count1];
        const size_t place = index + detail::countLeading(count1, [&](size_t i) {
                               return !less(key, Key(keys1[i]));
                             });
        keysOut[place] = key, valuesOut[place] = values2[index];
      }
    });
  }
  template <class Keys1, class Keys2, class Out, class Less = std::less<>>
  CU2CPP_CUB_DEVICE(MergeKeys)(CU2CPP_CUB_STORAGE, Keys1 keys1, size_t count1, Keys2 keys2,
                               size_t count2, Out out, Less less = {},
                               cudaStream_t stream = nullptr) {
    const detail::parallel::NoValue none;
    return MergePairs(storage, bytes, keys1, none, count1, keys2, none, count2, out, none, less,
                      stream);
  }
};

} // namespace cub
