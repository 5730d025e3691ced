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
  T *const totals = scratch.take<T>(split.parts);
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
__device__ void scanPart(size_t begin, size_t end, const T *carry, Load &load, Combine &combine,
                         Emit &emit) {
  T local = load(ptrdiff_t(begin));
  T through = carry ? T(combine(*carry, local)) : local;
  emit(ptrdiff_t(begin), carry, through);
  for (size_t index = begin + 1; index < end; ++index) {
    const T before = through;
    if constexpr (std::is_floating_point<T>::value) {
      // Small terms are not lost against a large carry.
      local = combine(local, load(ptrdiff_t(index)));
      through = carry ? T(combine(*carry, local)) : local;
    } else {
      through = combine(before, load(ptrdiff_t(index)));
    }
    emit(ptrdiff_t(index), &before, through);
  }
}

/// Queues `emit(index, before, through)` for each index. `before` points to the combination of all
/// earlier elements, and is null for the first. An element is loaded before it is emitted.
template <class T, class Load, class Combine, class Emit>
__host__ __device__ void scan(cudaStream_t stream, Scratch &scratch, size_t count, Load load,
                              Combine combine, Emit emit) {
  const Split split(count);
  T *const totals = scratch.take<T>(split.parts);
  if (scratch.onlyCounts())
    return;
  if (split.parts > 1) {
    forParts(stream, split, [=](size_t part, size_t begin, size_t end) mutable {
      ::new (static_cast<void *>(totals + part)) T(fold<T>(begin, end, load, combine));
    });
    once(stream, [=]() mutable {
      for (size_t part = 1; part < split.parts; ++part)
        totals[part] = combine(totals[part - 1], totals[part]);
    });
  }
  forParts(stream, split, [=](size_t part, size_t begin, size_t end) mutable {
    scanPart<T>(begin, end, part ? totals + part - 1 : nullptr, load, combine, emit);
  });
}

template <class T, class In, class Out, class Combine>
__host__ __device__ void inclusiveScan(cudaStream_t stream, Scratch &scratch, size_t count, In in,
                                       Out out, Combine combine) {
  scan<T>(
      stream, scratch, count, [=](ptrdiff_t index) -> T { return in[index]; }, combine,
      [=](ptrdiff_t index, const T *, const T &through) mutable { out[index] = through; });
}

template <class T, class In, class Out, class Combine>
__host__ __device__ void exclusiveScan(cudaStream_t stream, Scratch &scratch, size_t count, In in,
                                       Out out, Combine combine, T initial) {
  scan<T>(
      stream, scratch, count,
      [=](ptrdiff_t index) mutable -> T {
        const T value = in[index];
        return index ? value : T(combine(initial, value));
      },
      combine,
      [=](ptrdiff_t index, const T *before, const T &) mutable {
        out[index] = before ? *before : initial;
      });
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

/// Queues `place(index, kept, keptBefore)` for each index, where `kept` is `answers[index]`.
template <class Place>
__host__ __device__ void select(cudaStream_t stream, Scratch &scratch, size_t count,
                                const bool *answers, Place place) {
  scan<ptrdiff_t>(
      stream, scratch, count, [=](ptrdiff_t index) { return ptrdiff_t(answers[index]); },
      [](ptrdiff_t left, ptrdiff_t right) { return left + right; },
      [=](ptrdiff_t index, const ptrdiff_t *before, ptrdiff_t through) mutable {
        const ptrdiff_t keptBefore = before ? *before : 0;
        place(index, through != keptBefore, keptBefore);
      });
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
