// Device-wide reductions and scans, for CUB and Thrust. They read `load(index)`, and combine values
// as type T.
#pragma once

#include "parts.h"

namespace cu2cpp {
namespace parallel {

/// Combines a range that is not empty, in its order.
template <class T, class Load, class Combine>
__device__ T fold(size_t begin, size_t end, Load &load, Combine &combine) {
  T total = load(ptrdiff_t(begin));
  for (size_t index = begin + 1; index < end; ++index)
    total = combine(total, load(ptrdiff_t(index)));
  return total;
}

/// Leaves in `totals` the fold() of each run of `size` elements in a range that is not empty. A
/// floating-point operation takes several cycles, so several runs advance together.
template <class T, size_t Runs, class Load, class Combine>
__device__ void foldRuns(size_t begin, size_t end, size_t size, T *totals, Load &load,
                         Combine &combine) {
  if constexpr (Runs > 1) {
    if (end - begin == Runs * size) {
      T lanes[Runs];
      for (size_t run = 0; run < Runs; ++run)
        lanes[run] = load(ptrdiff_t(begin + run * size));
      for (size_t index = begin + 1; index < begin + size; ++index)
#pragma GCC unroll 4
        for (size_t run = 0; run < Runs; ++run)
          lanes[run] = combine(lanes[run], load(ptrdiff_t(index + run * size)));
      for (size_t run = 0; run < Runs; ++run)
        totals[run] = lanes[run];
      return;
    }
  }
  for (; begin < end; begin += size)
    ::new (static_cast<void *>(totals++))
        T(fold<T>(begin, end - begin < size ? end : begin + size, load, combine));
}

/// Combines a range that is not empty, in any order. For floating point that is a tree, which
/// loses as little as a GPU does, with leaves that vectorise.
template <class T, class Load, class Combine>
__device__ T foldInAnyOrder(size_t begin, size_t end, Load &load, Combine &combine) {
  constexpr size_t kLanes = 16, kLeaf = 2048;
  if (end - begin > kLeaf) {
    const size_t middle = begin + (end - begin) / 2;
    const T left = foldInAnyOrder<T>(begin, middle, load, combine);
    return combine(left, foldInAnyOrder<T>(middle, end, load, combine));
  }
  if constexpr (std::is_floating_point<T>::value) {
    if (end - begin >= 2 * kLanes) {
      T lanes[kLanes];
      for (T &lane : lanes)
        lane = load(ptrdiff_t(begin++));
      for (; end - begin >= kLanes; begin += kLanes)
        for (size_t lane = 0; lane < kLanes; ++lane)
          lanes[lane] = combine(lanes[lane], load(ptrdiff_t(begin + lane)));
      for (size_t lane = 0; begin + lane < end; ++lane)
        lanes[lane] = combine(lanes[lane], load(ptrdiff_t(begin + lane)));
      auto loadLane = [&](ptrdiff_t lane) { return lanes[lane]; };
      return fold<T>(0, kLanes, loadLane, combine);
    }
  }
  return fold<T>(begin, end, load, combine);
}

/// Queues a reduction, and then `finish(total)`, where `total` is null if the count is zero.
template <class T, class Load, class Combine, class Finish>
__host__ __device__ void reduce(cudaStream_t stream, Scratch &scratch, size_t count, Load load,
                                Combine combine, Finish finish) {
  const Split split(count);
  T *const totals = scratch.take<T>(split.room);
  if (scratch.onlyCounts())
    return;
  forParts(stream, split, [=](size_t part, size_t begin, size_t end) mutable {
    ::new (static_cast<void *>(totals + part)) T(foldInAnyOrder<T>(begin, end, load, combine));
  });
  once(stream, [=]() mutable {
    if (split.count == 0)
      return finish(static_cast<const T *>(nullptr));
    auto loadTotal = [=](ptrdiff_t part) { return totals[part]; };
    const T total = foldInAnyOrder<T>(0, split.parts, loadTotal, combine);
    finish(&total);
  });
}

/// Scans one part, which follows elements that combine to `*carry`, or none if that is null.
template <class T, class Load, class Combine, class Emit>
__device__ void scanPart(size_t begin, size_t end, const T *carry, Load load, Combine combine,
                         Emit emit) {
  T local = load(ptrdiff_t(begin));
  const T carried = carry ? *carry : local; // A copy, which the output cannot overwrite.
  T through = carry ? T(combine(carried, local)) : local;
  emit(ptrdiff_t(begin), carry, through);
#pragma GCC unroll 4
  for (size_t index = begin + 1; index < end; ++index) {
    const T before = through;
    if constexpr (std::is_floating_point<T>::value) {
      // Small terms are not lost against a large carry.
      local = combine(local, load(ptrdiff_t(index)));
      through = carry ? T(combine(carried, local)) : local;
    } else {
      through = combine(before, load(ptrdiff_t(index)));
    }
    emit(ptrdiff_t(index), &before, through);
  }
}

/// In place of the initial value of a scan that has none.
struct NoInitial {};
template <class T> __device__ const T *addressOfInitial(const T &initial) {
  return __builtin_addressof(initial);
}
template <class T> __device__ const T *addressOfInitial(NoInitial) { return nullptr; }

/// Queues `emit(index, before, through)` for each index. `before` points to the combination of
/// `initial`, which is a T, and all earlier elements; it is null if there is neither. An element is
/// loaded before it is emitted.
template <class T, class Load, class Combine, class Emit, class Initial = NoInitial>
__host__ __device__ void scan(cudaStream_t stream, Scratch &scratch, size_t count, Load load,
                              Combine combine, Emit emit, Initial initial = {}) {
  const Split split(count);
  T *const totals = scratch.take<T>(split.room);
  if (scratch.onlyCounts())
    return;
  if (split.parts > 1) {
    constexpr size_t kTogether = std::is_floating_point<T>::value ? 4 : 1;
    forParts(stream, Split(count, kTogether * split.size),
             [=](size_t group, size_t begin, size_t end) mutable {
               foldRuns<T, kTogether>(begin, end, split.size, totals + group * kTogether, load,
                                      combine);
             });
    once(stream, [=]() mutable {
      if (const T *const first = addressOfInitial<T>(initial))
        totals[0] = combine(*first, totals[0]);
      for (size_t part = 1; part < split.parts; ++part)
        totals[part] = combine(totals[part - 1], totals[part]);
    });
  }
  forParts(stream, split, [=](size_t part, size_t begin, size_t end) {
    scanPart<T>(begin, end, part ? totals + part - 1 : addressOfInitial<T>(initial), load, combine,
                emit);
  });
}

template <class T, class In, class Out, class Combine, class Initial = NoInitial>
__host__ __device__ void inclusiveScan(cudaStream_t stream, Scratch &scratch, size_t count, In in,
                                       Out out, Combine combine, Initial initial = {}) {
  scan<T>(
      stream, scratch, count, [=](ptrdiff_t index) -> T { return in[index]; }, combine,
      [=](ptrdiff_t index, const T *, const T &through) mutable { out[index] = through; }, initial);
}

template <class T, class In, class Out, class Combine>
__host__ __device__ void exclusiveScan(cudaStream_t stream, Scratch &scratch, size_t count, In in,
                                       Out out, Combine combine, T initial) {
  scan<T>(
      stream, scratch, count, [=](ptrdiff_t index) -> T { return in[index]; }, combine,
      [=](ptrdiff_t index, const T *before, const T &) mutable { out[index] = *before; }, initial);
}

/// Queues one call of `test(index)` for each index, and returns where the answers will be. A scan
/// loads each element twice, but a predicate may have effects, or read what the scan overwrites.
template <class Test>
__host__ __device__ const bool *askOnce(cudaStream_t stream, Scratch &scratch, size_t count,
                                        Test test) {
  bool *const answers = scratch.take<bool>(count);
  if (!scratch.onlyCounts())
    forEach(stream, count, [=](ptrdiff_t index) mutable { answers[index] = bool(test(index)); });
  return answers;
}

/// How many runs have begun, and the combination of the last one.
template <class T> struct Runs {
  ptrdiff_t count;
  T last;
};

/// A scan that starts again wherever `startsRun(index)`, which is not asked about index 0.
template <class T, class StartsRun, class Load, class Combine, class Emit>
__host__ __device__ void scanRuns(cudaStream_t stream, Scratch &scratch, size_t count,
                                  StartsRun startsRun, Load load, Combine combine, Emit emit) {
  const bool *const starts = askOnce(stream, scratch, count, [=](ptrdiff_t index) mutable {
    return index == 0 || startsRun(index);
  });
  scan<Runs<T>>(
      stream, scratch, count,
      [=](ptrdiff_t index) mutable {
        return Runs<T>{starts[index], T(load(index, starts[index]))};
      },
      [=](const Runs<T> &left, const Runs<T> &right) mutable {
        return Runs<T>{left.count + right.count,
                       right.count ? right.last : T(combine(left.last, right.last))};
      },
      emit);
}

} // namespace parallel
} // namespace cu2cpp
