// Device-wide selection, partition and reduction of runs, for CUB and Thrust. Each part packs its
// results into temporary storage, a scan of the parts' counts says where they belong, and then they
// are copied there. So each element is read and tested once, and the output may be the input.
#pragma once

#include "parts.h"

namespace cu2cpp {
namespace parallel {

/// Whether it is cheaper to store a T that nobody wants than to mispredict a branch.
template <class T>
constexpr bool kStoresFreely = std::is_trivially_copy_constructible<T>::value &&
                               std::is_trivially_destructible<T>::value && sizeof(T) <= 32;

/// Fills `packed` from the front with the elements that pass, and if `KeepsOthers` from the back
/// with the rest. Returns how many passed.
template <bool KeepsOthers, class T, class Load, class Test>
__device__ size_t pack(size_t begin, size_t end, T *packed, Load load, Test test) {
  size_t kept = 0;
#pragma GCC unroll 4
  for (size_t index = begin; index < end; ++index) {
    T element = load(ptrdiff_t(index));
    const bool passes = bool(test(element, ptrdiff_t(index)));
    // Both places are free, so a copy that is not wanted is overwritten later or never read.
    if (kStoresFreely<T> || passes)
      ::new (static_cast<void *>(packed + kept)) T(element);
    if (KeepsOthers && (kStoresFreely<T> || !passes))
      ::new (static_cast<void *>(packed + (end - 1 - index + kept))) T(element);
    kept += passes;
  }
  return kept;
}

/// In place of partition()'s `placeOther`: the elements that fail the test are dropped.
struct DropOthers {};

/// Queues `test(element, index)` for each `element = load(index)`, and then `finish(total)` with
/// the number that passed. After that, each of those gets `place(rank, element)`, where `rank`
/// counts the earlier ones, and each of the rest gets `placeOther(rank, total, element)`.
template <class T, class Load, class Test, class Place, class PlaceOther, class Finish>
__host__ __device__ void partition(cudaStream_t stream, Scratch &scratch, size_t count, Load load,
                                   Test test, Place place, PlaceOther placeOther, Finish finish) {
  constexpr bool kKeepsOthers = !std::is_same<PlaceOther, DropOthers>::value;
  const Split split(count);
  T *const packed = scratch.take<T>(count);
  size_t *const keptBefore = scratch.take<size_t>(split.room + 1);
  if (scratch.onlyCounts())
    return;
  forParts(stream, split, [=](size_t part, size_t begin, size_t end) {
    keptBefore[part + 1] = pack<kKeepsOthers>(begin, end, packed + begin, load, test);
  });
  once(stream, [=]() mutable {
    keptBefore[0] = 0;
    for (size_t part = 0; part < split.parts; ++part)
      keptBefore[part + 1] += keptBefore[part];
    finish(ptrdiff_t(keptBefore[split.parts]));
  });
  forParts(stream, split,
           [packed, keptBefore, place, placeOther, parts = split.parts](size_t part, size_t begin,
                                                                        size_t end) mutable {
             const size_t first = keptBefore[part], kept = keptBefore[part + 1] - first;
             T *const elements = packed + begin;
             for (size_t rank = 0; rank < kept; ++rank) {
               place(ptrdiff_t(first + rank), elements[rank]);
               elements[rank].~T();
             }
             if constexpr (kKeepsOthers) {
               const ptrdiff_t total = keptBefore[parts], last = end - begin - 1;
               for (size_t rank = 0; kept + rank < end - begin; ++rank) {
                 placeOther(ptrdiff_t(begin - first + rank), total, elements[last - rank]);
                 elements[last - rank].~T();
               }
             } else {
               (void)placeOther, (void)parts, (void)end;
             }
           });
}

/// A partition() that has no use for the elements that fail.
template <class T, class Load, class Test, class Place, class Finish>
__host__ __device__ void select(cudaStream_t stream, Scratch &scratch, size_t count, Load load,
                                Test test, Place place, Finish finish) {
  parallel::partition<T>(stream, scratch, count, load, test, place, DropOthers(), finish);
}

/// Queues a selection of the first pair of each run of neighbouring `keys` that are `equal`.
template <class Key, class Value, class Keys, class Values, class KeysOut, class ValuesOut,
          class Equal, class Finish>
__host__ __device__ void selectFirstOfRuns(cudaStream_t stream, Scratch &scratch, size_t count,
                                           Keys keys, Values values, KeysOut keysOut,
                                           ValuesOut valuesOut, Equal equal, Finish finish) {
  struct Pair {
    Key key;
    Value value;
  };
  parallel::select<Pair>(
      stream, scratch, count,
      [=](ptrdiff_t index) { return Pair{Key(keys[index]), Value(values[index])}; },
      [=](Pair &pair, ptrdiff_t index) mutable {
        if (index == 0)
          return true;
        Key before = keys[index - 1];
        return !equal(before, pair.key);
      },
      [=](ptrdiff_t rank, Pair &pair) mutable {
        keysOut[rank] = pair.key;
        valuesOut[rank] = pair.value;
      },
      finish);
}

/// Queues a reduction of the `values` of each run of neighbouring `keys` that are `equal`. Writes
/// each run's first key and its total, and calls `finish(runs)`.
template <class Key, class T, class Keys, class Values, class KeysOut, class TotalsOut, class Equal,
          class Combine, class Finish>
__host__ __device__ void reduceRuns(cudaStream_t stream, Scratch &scratch, size_t count, Keys keys,
                                    Values values, KeysOut keysOut, TotalsOut totalsOut,
                                    Equal equal, Combine combine, Finish finish) {
  struct Run {
    Key key;
    T total;
  };
  struct Part {
    size_t runs, runsBefore;
    bool continues; ///< Its first run is the end of one that an earlier part began.
  };
  const Split split(count);
  Run *const packed = scratch.take<Run>(count);
  Part *const parts = scratch.take<Part>(split.room);
  if (scratch.onlyCounts())
    return;
  forParts(stream, split, [=](size_t part, size_t begin, size_t end) mutable {
    const auto continues = [&](ptrdiff_t index) {
      Key before = keys[index - 1], key = keys[index];
      return bool(equal(before, key));
    };
    size_t runs = 0;
    for (ptrdiff_t index = begin; size_t(index) < end; ++runs) {
      const Key key = keys[index];
      T total = values[index];
      while (size_t(++index) < end && continues(index)) {
        T value = values[index];
        total = combine(total, value);
      }
      ::new (static_cast<void *>(packed + begin + runs)) Run{key, total};
    }
    parts[part] = {runs, 0, begin > 0 && continues(begin)};
  });
  once(stream, [=]() mutable {
    size_t runs = 0, latest = 0;
    for (size_t part = 0; part < split.parts; ++part) {
      const size_t first = part * split.size, begun = parts[part].runs - parts[part].continues;
      if (parts[part].continues)
        packed[latest].total = combine(packed[latest].total, packed[first].total);
      if (begun > 0)
        latest = first + parts[part].runs - 1;
      parts[part].runsBefore = runs;
      runs += begun;
    }
    finish(ptrdiff_t(runs));
  });
  forParts(stream, split, [=](size_t part, size_t begin, size_t) mutable {
    const Part own = parts[part];
    for (size_t run = own.continues; run < own.runs; ++run) {
      const ptrdiff_t place = own.runsBefore + run - own.continues;
      keysOut[place] = packed[begin + run].key;
      totalsOut[place] = packed[begin + run].total;
    }
    for (size_t run = 0; run < own.runs; ++run)
      packed[begin + run].~Run();
  });
}

} // namespace parallel
} // namespace cu2cpp
