// Stable sorts by comparison, for CUB and Thrust. They allocate nothing, since they run as device
// code. Keys are not const, since a comparison may take plain references.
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
  template <class Key> __host__ __device__ auto ordered(const Key &key) const {
    static_assert(sizeof(Key) <= 8,
                  "a radix sort of keys wider than 64 bits is not supported by cu2cpp");
    using Bits = typename UnsignedOfSize<sizeof(Key)>::type;
    constexpr Bits kSign = Bits(1) << (8 * sizeof(Key) - 1);
    Bits bits;
    __builtin_memcpy(&bits, &key, sizeof key);
    if (!std::is_integral<Key>::value)
      bits = (bits | kSign) ^ -Bits(bits > kSign); // The two zeros are equal.
    else if (std::is_signed<Key>::value)
      bits ^= kSign;
    return Bits(bits ^ -Bits(descending));
  }
  __host__ __device__ uint64_t chosenBits(uint64_t bits) const {
    return endBit > beginBit ? bits << (64 - endBit) >> (64 - endBit + beginBit) : 0;
  }
  template <class Key>
  __host__ __device__ bool operator()(const Key &left, const Key &right) const {
    return chosenBits(ordered(left)) < chosenBits(ordered(right));
  }
};

__host__ __device__ inline size_t least(size_t a, size_t b) { return a < b ? a : b; }

/// Merges [left, leftEnd) and [right, rightEnd) of `from` into `to`. Each step must wait for the
/// one before it, so the merge works from both ends at once.
template <class Item, class Less>
__device__ void mergeTwo(Item *from, size_t left, size_t leftEnd, size_t right, size_t rightEnd,
                         Item *to, Less &less) {
  size_t front = 0, back = leftEnd - left + rightEnd - right;
  while (leftEnd - left > 1 && rightEnd - right > 1) {
    const bool takesRight = less(from[right].key, from[left].key);
    const bool endsLeft = less(from[rightEnd - 1].key, from[leftEnd - 1].key);
    // Arithmetic, since a compiler may turn a choice into a branch that cannot be predicted.
    to[front++] = from[left + ((right - left) & -size_t(takesRight))];
    to[--back] = from[rightEnd - 1 + ((leftEnd - rightEnd) & -size_t(endsLeft))];
    right += takesRight, left += !takesRight;
    leftEnd -= endsLeft, rightEnd -= !endsLeft;
  }
  for (; front < back; ++front) {
    const bool takesRight =
        left == leftEnd || (right < rightEnd && less(from[right].key, from[left].key));
    to[front] = from[takesRight ? right : left];
    right += takesRight, left += !takesRight;
  }
}

/// How many of the first `done` items of a merge of [first, middle) and [middle, last) come from
/// the left run.
template <class Item, class Less>
__device__ size_t takenFromLeft(Item *from, size_t first, size_t middle, size_t last, size_t done,
                                Less &less) {
  size_t low = done - least(done, last - middle), high = least(done, middle - first);
  while (low < high) {
    const size_t guess = (low + high) / 2;
    if (less(from[middle + done - guess - 1].key, from[first + guess].key))
      high = guess;
    else
      low = guess + 1;
  }
  return low;
}

/// Writes [begin, end) of the result of merging each two neighbouring sorted runs of `width`.
template <class Item, class Less>
__device__ void mergeRuns(Item *from, Item *to, size_t count, size_t width, size_t begin,
                          size_t end, Less &less) {
  for (size_t first = begin / (2 * width) * (2 * width); begin < end; first += 2 * width) {
    const size_t middle = least(first + width, count), last = least(middle + width, count);
    const size_t stop = least(end, last), wanted = stop - begin;
    const size_t before = takenFromLeft(from, first, middle, last, begin - first, less);
    const size_t through = takenFromLeft(from, first, middle, last, stop - first, less);
    // A comparison that is no order, as with NaN, must not lead outside the runs.
    const size_t lefts = least(through - least(before, through), wanted);
    const size_t left = first + before, right = middle + (begin - first) - before;
    mergeTwo(from, left, left + lefts, right, right + wanted - lefts, to + begin, less);
    begin = stop;
  }
}

/// Sorts on one thread. `spare` has room for as many items.
template <class Item, class Less>
__device__ void sortSerially(Item *items, Item *spare, size_t count, Less less) {
  constexpr size_t kFirstWidth = 8;
  for (size_t next = 0; next < count; ++next) {
    Item item = items[next];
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

/// Queues a sort whose output may be its input.
template <class Key, class Value, class KeysIn, class KeysOut, class ValuesIn, class ValuesOut,
          class Less>
__host__ __device__ void sort(cudaStream_t stream, Scratch &scratch, size_t count, KeysIn keysIn,
                              KeysOut keysOut, ValuesIn valuesIn, ValuesOut valuesOut, Less less) {
  using Item = Entry<Key, Value>;
  Item *const items = scratch.take<Item>(count), *const spare = scratch.take<Item>(count);
  if (scratch.onlyCounts())
    return;
  forEach(stream, count,
          [=](ptrdiff_t index) { items[index] = Item{keysIn[index], valuesIn[index]}; });
  const Item *const sorted = mergeSort(stream, items, spare, count, less);
  forEach(stream, count, [=](ptrdiff_t index) mutable {
    keysOut[index] = sorted[index].key;
    valuesOut[index] = sorted[index].value;
  });
}

} // namespace parallel
} // namespace cu2cpp
