// Stable sorts of numbers for CUB and Thrust, a digit at a time from the lowest. A digit that is
// the same in every key is skipped, so small keys in a wide type cost no more than in a narrow one.
#pragma once

#include "sort.h"

namespace cu2cpp {
namespace parallel {

constexpr int kDigitBits = 8;
constexpr size_t kDigits = 1 << kDigitBits;

/// Gives one digit of the rank of a key.
struct Digit {
  __host__ __device__ Digit(RadixOrder order, int shift)
      : order_(order), firstBit_(order.beginBit + shift) {
    const int left = order.endBit - firstBit_;
    mask_ = left >= kDigitBits ? kDigits - 1 : left > 0 ? (1 << left) - 1 : 0;
    if (mask_ == 0)
      firstBit_ = 0; // It could be too long a shift.
  }
  template <class Key> __host__ __device__ size_t operator()(const Key &key) const {
    return order_.ordered(key) >> firstBit_ & mask_;
  }

private:
  RadixOrder order_;
  int firstBit_;
  size_t mask_;
};

/// Which digits need a pass.
struct Passes {
  /// `varying` has the bits in which some ranks differ. If there are none, one pass is still needed
  /// to write the output.
  __host__ __device__ explicit Passes(uint64_t varying) : varying_(varying ? varying : 1) {}

  __host__ __device__ bool needs(int shift) const { return varying_ >> shift & (kDigits - 1); }
  __host__ __device__ bool endsAt(int shift) const { return varying_ >> shift < kDigits; }
  /// Which of the two buffers the pass reads.
  __host__ __device__ int source(int shift) const {
    int earlier = 0;
    for (int lower = 0; lower < shift; lower += kDigitBits)
      earlier += needs(lower);
    return earlier % 2;
  }

private:
  uint64_t varying_;
};

/// Copies a range into `items`, and returns the bits in which its ranks differ from key `sample`'s.
template <class Item, class Keys, class Values>
__device__ uint64_t gatherItems(size_t begin, size_t end, Keys keys, Values values, Item *items,
                                RadixOrder order, size_t sample) {
  using Key = decltype(Item::key);
  const auto first = order.ordered(Key(keys[sample]));
  auto varying = decltype(first)(0);
  for (size_t index = begin; index < end; ++index) {
    const Item item = {keys[index], values[index]};
    varying |= order.ordered(item.key) ^ first;
    items[index] = item;
  }
  return order.chosenBits(varying);
}

template <class Item>
__device__ void countDigits(size_t begin, size_t end, const Item *items, Digit digit,
                            size_t (&counts)[kDigits]) {
  size_t own[kDigits] = {};
#pragma GCC unroll 4
  for (size_t index = begin; index < end; ++index)
    ++own[digit(items[index].key)];
  __builtin_memcpy(counts, own, sizeof own);
}

/// Turns the counts of each part into the places where its items of each digit go.
__device__ inline void placeDigits(size_t (*places)[kDigits], size_t parts, size_t first) {
  for (size_t digit = 0; digit < kDigits; ++digit)
    for (size_t part = 0; part < parts; ++part) {
      const size_t found = places[part][digit];
      places[part][digit] = first;
      first += found;
    }
}

/// The processor cannot foresee so many streams of stores, so each store asks for the next line.
template <class T> __device__ void prefetchAfter(T *array, size_t place) {
  __builtin_prefetch(reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(array + place) + 64), 1);
}
template <class Iterator> __device__ void prefetchAfter(const Iterator &, size_t) {}

/// Moves a range of items to their places: in the output if the pass is the last, else in `spare`.
template <class Item, class Keys, class Values>
__device__ void scatterItems(size_t begin, size_t end, const Item *items, Digit digit,
                             const size_t (&places)[kDigits], bool isLast, Item *spare,
                             Keys keysOut, Values valuesOut) {
  size_t next[kDigits];
  __builtin_memcpy(next, places, sizeof next);
  const auto forItems = [&](auto store) {
#pragma GCC unroll 2
    for (size_t index = begin; index < end; ++index) {
      const Item item = items[index];
      store(next[digit(item.key)]++, item);
    }
  };
  if (isLast)
    forItems([&](size_t place, const Item &item) {
      prefetchAfter(keysOut, place), prefetchAfter(valuesOut, place);
      keysOut[place] = item.key;
      valuesOut[place] = item.value;
    });
  else
    forItems([&](size_t place, const Item &item) {
      prefetchAfter(spare, place);
      spare[place] = item;
    });
}

/// Sorts a range that is not empty, on one thread. `items` and `spare` have room at the same
/// indices.
template <class Item, class KeysIn, class KeysOut, class ValuesIn, class ValuesOut>
__device__ void sortSegment(size_t begin, size_t end, KeysIn keysIn, KeysOut keysOut,
                            ValuesIn valuesIn, ValuesOut valuesOut, Item *items, Item *spare,
                            RadixOrder order) {
  const Passes passes(gatherItems(begin, end, keysIn, valuesIn, items, order, begin));
  // A pass has a fixed cost, which a short range does not repay.
  if (end - begin < 16 * sizeof(items->key)) {
    sortSerially(items + begin, spare + begin, end - begin, order);
    for (size_t index = begin; index < end; ++index)
      keysOut[index] = items[index].key, valuesOut[index] = items[index].value;
    return;
  }
  Item *const buffers[] = {items, spare};
  for (int shift = 0; shift < 64; shift += kDigitBits) {
    if (!passes.needs(shift))
      continue;
    const int source = passes.source(shift);
    size_t places[kDigits];
    countDigits(begin, end, buffers[source], Digit(order, shift), places);
    placeDigits(&places, 1, begin);
    scatterItems(begin, end, buffers[source], Digit(order, shift), places, passes.endsAt(shift),
                 buffers[!source], keysOut, valuesOut);
  }
}

/// Queues a sort whose output may be its input.
template <class Key, class Value, class KeysIn, class KeysOut, class ValuesIn, class ValuesOut>
__host__ __device__ void sort(cudaStream_t stream, Scratch &scratch, size_t count, KeysIn keysIn,
                              KeysOut keysOut, ValuesIn valuesIn, ValuesOut valuesOut,
                              RadixOrder order) {
  using Item = Entry<Key, Value>;
  constexpr size_t kLeastPart = 16384, kMostParts = 64;
  const Split split(count, kLeastPart, kMostParts);
  Item *const items = scratch.take<Item>(count), *const spare = scratch.take<Item>(count);
  auto *const places = scratch.take<size_t[kDigits]>(split.room);
  uint64_t *const varying = scratch.take<uint64_t>(split.room);
  Passes *const passes = scratch.take<Passes>(1);
  if (scratch.onlyCounts() || split.parts == 0)
    return;
  if (split.parts == 1)
    return once(stream, [=] {
      sortSegment(0, count, keysIn, keysOut, valuesIn, valuesOut, items, spare, order);
    });

  forParts(stream, split, [=](size_t part, size_t begin, size_t end) {
    varying[part] = gatherItems(begin, end, keysIn, valuesIn, items, order, 0);
  });
  once(stream, [=] {
    uint64_t inAny = 0;
    for (size_t part = 0; part < split.parts; ++part)
      inAny |= varying[part];
    *passes = Passes(inAny);
  });
  // Only the device knows which passes are needed, so all are queued.
  for (int shift = 0; shift == 0 || shift < order.endBit - order.beginBit; shift += kDigitBits) {
    const Digit digit(order, shift);
    forParts(stream, split, [=](size_t part, size_t begin, size_t end) {
      if (passes->needs(shift))
        countDigits(begin, end, passes->source(shift) ? spare : items, digit, places[part]);
    });
    once(stream, [=] {
      if (passes->needs(shift))
        placeDigits(places, split.parts, 0);
    });
    forParts(stream, split, [=](size_t part, size_t begin, size_t end) {
      const bool back = passes->source(shift);
      if (passes->needs(shift))
        scatterItems(begin, end, back ? spare : items, digit, places[part], passes->endsAt(shift),
                     back ? items : spare, keysOut, valuesOut);
    });
  }
}

} // namespace parallel
} // namespace cu2cpp
