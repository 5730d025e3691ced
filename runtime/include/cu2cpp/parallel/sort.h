// Stable sorts for CUB and Thrust. They allocate nothing, since they run as device code.
#pragma once

#include "parts.h"

namespace cu2cpp {
namespace parallel {

/// Stands for the values of a sort that has only keys.
struct NoValue {
  template <class Index> __host__ __device__ NoValue operator[](Index) const { return {}; }
};

template <class Key, class Value> struct Entry {
  Key key;
  [[no_unique_address]] Value value;
};

template <size_t Bytes> struct UnsignedOfSize {
  using type = uint64_t;
};
template <> struct UnsignedOfSize<1> {
  using type = uint8_t;
};
template <> struct UnsignedOfSize<2> {
  using type = uint16_t;
};
template <> struct UnsignedOfSize<4> {
  using type = uint32_t;
};

/// Orders numbers by some of their bits. A key that is no integer is a floating-point number.
struct RadixOrder {
  int beginBit, endBit;
  bool descending;

  /// Unsigned numbers in the order of the keys.
  template <class Key> __host__ __device__ uint64_t rank(const Key &key) const {
    static_assert(sizeof(Key) <= 8,
                  "a radix sort of keys wider than 64 bits is not supported by cu2cpp");
    using Bits = typename UnsignedOfSize<sizeof(Key)>::type;
    constexpr Bits kSign = Bits(1) << (8 * sizeof(Key) - 1);
    Bits bits;
    __builtin_memcpy(&bits, &key, sizeof key);
    if (!std::is_integral<Key>::value)
      bits = bits > kSign ? ~bits : bits | kSign; // The two zeros are equal.
    else if (std::is_signed<Key>::value)
      bits ^= kSign;
    const uint64_t ordered = descending ? Bits(~bits) : bits;
    return endBit > beginBit ? ordered << (64 - endBit) >> (64 - endBit + beginBit) : 0;
  }
  template <class Key>
  __host__ __device__ bool operator()(const Key &left, const Key &right) const {
    return rank(left) < rank(right);
  }
};

/// Writes [begin, end) of the result of merging each two neighbouring sorted runs of `width`.
template <class Item, class Less>
__device__ void mergeRuns(const Item *from, Item *to, size_t count, size_t width, size_t begin,
                          size_t end, Less &less) {
  const auto least = [](size_t a, size_t b) { return a < b ? a : b; };
  while (begin < end) {
    const size_t first = begin / (2 * width) * (2 * width), middle = least(first + width, count);
    const size_t last = least(middle + width, count), done = begin - first;
    // Find how many of the `done` items came from the left run.
    size_t low = done - least(done, last - middle), high = least(done, middle - first);
    while (low < high) {
      const size_t guess = (low + high) / 2;
      if (less(from[middle + done - guess - 1].key, from[first + guess].key))
        high = guess;
      else
        low = guess + 1;
    }
    size_t left = first + low, right = middle + done - low;
    for (const size_t stop = least(end, last); begin < stop; ++begin) {
      const bool takesRight =
          left == middle || (right < last && less(from[right].key, from[left].key));
      to[begin] = from[takesRight ? right : left];
      right += takesRight, left += !takesRight;
    }
  }
}

/// Sorts on one thread. `spare` has room for as many items.
template <class Item, class Less>
__device__ void sortSerially(Item *items, Item *spare, size_t count, Less less) {
  constexpr size_t kFirstWidth = 8;
  for (size_t next = 0; next < count; ++next) {
    const Item item = items[next];
    size_t place = next;
    for (; place % kFirstWidth != 0 && less(item.key, items[place - 1].key); --place)
      items[place] = items[place - 1];
    items[place] = item;
  }
  for (size_t width = kFirstWidth; width < count; width *= 4) {
    mergeRuns(items, spare, count, width, 0, count, less);
    mergeRuns(spare, items, count, 2 * width, 0, count, less);
  }
}

/// Queues a merge sort, and returns the buffer that will hold the result.
template <class Item, class Less>
__host__ __device__ Item *mergeSort(cudaStream_t stream, Item *items, Item *spare, size_t count,
                                    Less less) {
  const Split split(count, Split::kUsualLeast, 64);
  forParts(stream, split, [=](size_t, size_t begin, size_t end) {
    sortSerially(items + begin, spare + begin, end - begin, less);
  });
  for (size_t width = split.size; width < split.count; width *= 2) {
    forParts(stream, split, [=](size_t, size_t begin, size_t end) mutable {
      mergeRuns(items, spare, count, width, begin, end, less);
    });
    Item *const merged = spare;
    spare = items, items = merged;
  }
  return items;
}

constexpr int kDigitBits = 8;
constexpr size_t kDigits = 1 << kDigitBits, kMostRadixParts = 64, kLeastRadixPart = 16384;

/// Queues a radix sort, from the lowest digit up, and returns the buffer that will hold the result.
template <class Item>
__host__ __device__ Item *radixSort(cudaStream_t stream, Item *items, Item *spare,
                                    size_t (*places)[kDigits], size_t count, RadixOrder order) {
  const Split split(count, kLeastRadixPart, kMostRadixParts);
  for (int shift = 0; shift < order.endBit - order.beginBit; shift += kDigitBits) {
    const auto digitOf = [=](const Item &item) {
      return order.rank(item.key) >> shift & (kDigits - 1);
    };
    forParts(stream, split, [=](size_t part, size_t begin, size_t end) {
      size_t counts[kDigits] = {};
      for (size_t index = begin; index < end; ++index)
        ++counts[digitOf(items[index])];
      __builtin_memcpy(places[part], counts, sizeof counts);
    });
    once(stream, [=] {
      size_t total = 0;
      for (size_t digit = 0; digit < kDigits; ++digit)
        for (size_t part = 0; part < split.parts; ++part) {
          const size_t found = places[part][digit];
          places[part][digit] = total;
          total += found;
        }
    });
    forParts(stream, split, [=](size_t part, size_t begin, size_t end) {
      size_t next[kDigits];
      __builtin_memcpy(next, places[part], sizeof next);
      for (size_t index = begin; index < end; ++index)
        spare[next[digitOf(items[index])]++] = items[index];
    });
    Item *const moved = spare;
    spare = items, items = moved;
  }
  return items;
}

/// Queues a sort whose output may be its input. `less` is a comparison or a RadixOrder.
template <class Key, class Value, class KeysIn, class KeysOut, class ValuesIn, class ValuesOut,
          class Less>
__host__ __device__ void sort(cudaStream_t stream, Scratch &scratch, size_t count, KeysIn keysIn,
                              KeysOut keysOut, ValuesIn valuesIn, ValuesOut valuesOut, Less less) {
  using Item = Entry<Key, Value>;
  constexpr bool kByRadix = std::is_same<Less, RadixOrder>::value;
  Item *const items = scratch.take<Item>(count), *const spare = scratch.take<Item>(count);
  auto *const places = scratch.take<size_t[kDigits]>(
      kByRadix ? Split(count, kLeastRadixPart, kMostRadixParts).parts : 0);
  if (scratch.onlyCounts())
    return;
  forEach(stream, count,
          [=](ptrdiff_t index) { items[index] = Item{keysIn[index], valuesIn[index]}; });
  const Item *sorted;
  if constexpr (kByRadix)
    sorted = radixSort(stream, items, spare, places, count, less);
  else
    sorted = mergeSort(stream, items, spare, count, less);
  forEach(stream, count, [=](ptrdiff_t index) mutable {
    keysOut[index] = sorted[index].key;
    valuesOut[index] = sorted[index].value;
  });
}

} // namespace parallel
} // namespace cu2cpp
