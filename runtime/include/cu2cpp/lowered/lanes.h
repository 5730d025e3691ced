// Runs of lanes, and the loop bounds that a guard on `base + stride * tx` becomes.
#pragma once

#include "../abi.h"

#include <type_traits>

namespace cu2cpp {
inline namespace v1 {

enum Comparison { Below, AtMost, Above, AtLeast, Equal };

/// A sum that wraps, as the unsigned arithmetic that it stands for does.
template <class T> CU2CPP_INLINE T plus(T base, int offset) {
  using Unsigned = typename std::make_unsigned<T>::type;
  return T(Unsigned(base) + Unsigned(offset));
}

template <class T> CU2CPP_INLINE T least(T a, T b) { return a < b ? a : b; }
template <class T> CU2CPP_INLINE T greatest(T a, T b) { return a > b ? a : b; }

/// Of no numbers, one that any 32-bit index passes.
CU2CPP_INLINE long greatestOf() { return -(1L << 32); }
CU2CPP_INLINE long leastOf() { return 1L << 32; }
template <class... More> CU2CPP_INLINE long greatestOf(long one, More... more) {
  const long rest = greatestOf(more...);
  return one > rest ? one : rest;
}
template <class... More> CU2CPP_INLINE long leastOf(long one, More... more) {
  const long rest = leastOf(more...);
  return one < rest ? one : rest;
}

/// An upper limit that every 32-bit index passes, or that none does.
CU2CPP_INLINE long allUnlessNegative(long value) { return value < 0 ? greatestOf() : leastOf(); }

namespace detail {

/// A bit for each of 32 flags that is not zero.
CU2CPP_INLINE unsigned bitsOfWarp(const int *flags) {
  unsigned result = 0;
#ifdef __AVX2__
  using Ints = int __attribute__((vector_size(32)));
  using Floats = float __attribute__((vector_size(32)));
#pragma GCC unroll 4
  for (int first = 0; first < 32; first += 8) {
    Ints part;
    __builtin_memcpy(&part, flags + first, sizeof part);
#ifdef __clang__
    __asm__("" : "+x"(part)); // A lane that never set its flag must not spoil the others.
#endif
    result |= unsigned(__builtin_ia32_movmskps256(Floats(part != 0))) << first;
  }
#else
  for (int lane = 0; lane < 32; ++lane)
    result |= flags[lane] ? 1U << lane : 0;
#endif
  return result;
}

} // namespace detail

struct Parts;
struct Sides;

/// The lanes [begin, end) of the strip whose lane 0 has tx equal to `first`.
struct Lanes {
  int first, begin, end;

  CU2CPP_INLINE explicit operator bool() const { return begin < end; }

  /// Those for which `base + stride * tx` passes. The sum must not wrap among these lanes, and the
  /// stride must be positive.
  template <Comparison Test, class T>
  CU2CPP_INLINE Lanes where(T base, T limit, int stride = 1) const {
    const T start = plus(base, stride * (first + begin));
    const int below = countUpTo<false>(start, limit, stride),
              atMost = countUpTo<true>(start, limit, stride);
    return {first,
            begin + (Test == Above                      ? atMost
                     : Test == AtLeast || Test == Equal ? below
                                                        : 0),
            Test == Below                     ? begin + below
            : Test == AtMost || Test == Equal ? begin + atMost
                                              : end};
  }

  /// The others, where `part` is empty or lies at one end.
  CU2CPP_INLINE Lanes without(Lanes part) const {
    return part.begin > begin ? Lanes{first, begin, part.begin} : Lanes{first, part.end, end};
  }

  /// Those for which the 32-bit `base + tx` lies from `low` to `high`, up to where it wraps.
  template <class T> CU2CPP_INLINE Lanes within(T base, long low, long high) const {
    const long start = plus(base, first + begin), count = wrapPoint(base) - begin;
    const long skipped = leastOf(greatestOf(low - start, 0), count);
    return {first, begin + int(skipped),
            begin + int(leastOf(greatestOf(high - start + 1, skipped), count))};
  }

  /// The runs before and after `part` that are not empty.
  CU2CPP_INLINE Sides around(Lanes part) const;

  /// One or two runs, in each of which `base + stride * tx` does not wrap.
  template <class T> CU2CPP_INLINE Parts cutAtWrap(T base, int stride = 1) const;

  CU2CPP_INLINE int firstTx() const { return first + begin; }
  CU2CPP_INLINE Lanes beforeRuns() const { return {first, begin, begin}; }

  /// Moves `run` on to the next lanes in which `(base + tx) / divisor` is the same and the
  /// remainder counts up. Returns whether there are any.
  template <class T> CU2CPP_INLINE bool nextRun(Lanes &run, T base, T divisor) const {
    run = {first, run.end, end};
    const T start = plus(base, run.firstTx());
    const T length = divisor > 0 && start >= 0 ? divisor - start % divisor : 1;
    run.end = run.wrapPoint(base);
    run.end = length < T(run.end - run.begin) ? run.begin + int(length) : run.end;
    return bool(run);
  }

  /// Drops the lanes that fail, and returns whether any are left.
  template <Comparison Test, class T> CU2CPP_INLINE bool narrow(T base, T limit, int stride = 1) {
    return bool(*this = where<Test>(base, limit, stride));
  }

  /// The same for a sum that may wrap. Lanes can pass on both sides of that point only if the limit
  /// is near it, which apartNearWrap() or the launch has ruled out.
  template <Comparison Test, class T>
  CU2CPP_INLINE bool narrowAcrossWrap(T base, T limit, int stride = 1) {
    const int cut = wrapPoint(base, stride);
    if (__builtin_expect(cut == end, 1))
      return narrow<Test>(base, limit, stride);
    const Lanes low = Lanes{first, begin, cut}.where<Test>(base, limit, stride);
    return bool(*this = low ? low : Lanes{first, cut, end}.where<Test>(base, limit, stride));
  }

  /// These lanes as one run, or each alone if `limit` is within `reach` of the end of its range
  /// that passing values lie next to.
  template <Comparison Test, class T> CU2CPP_INLINE Parts apartNearWrap(T limit, int reach) const;

  /// A bit for each lane of a warp that is among these, and whose `mask` is set.
  CU2CPP_INLINE unsigned bits() const { return unsigned((1ULL << end) - (1ULL << begin)); }
  CU2CPP_INLINE unsigned bits(const int *mask) const { return detail::bitsOfWarp(mask) & bits(); }

  template <class T> CU2CPP_INLINE int wrapPoint(T base, int stride = 1) const {
    using Unsigned = typename std::make_unsigned<T>::type;
    const Unsigned largest = Unsigned(-1) >> std::is_signed<T>::value;
    const Unsigned room =
        (largest - Unsigned(plus(base, stride * (first + begin)))) / Unsigned(stride);
    return room < Unsigned(end - begin) ? begin + int(room) + 1 : end;
  }

  /// How many lanes have a value below `limit`, or with `Inclusive` not above it.
  template <bool Inclusive, class T>
  CU2CPP_INLINE int countUpTo(T start, T limit, int stride) const {
    using Unsigned = typename std::make_unsigned<T>::type;
    const Unsigned steps = (Unsigned(limit) - Unsigned(start) - !Inclusive) / Unsigned(stride);
    if (Inclusive ? start > limit : start >= limit)
      return 0;
    return steps < Unsigned(end - begin) ? int(steps) + 1 : end - begin;
  }
};

/// Is its own iterator.
struct Parts {
  Lanes current;
  int last;
  bool singly = false; ///< Each later run has one lane. Otherwise there is one, with all the rest.

  CU2CPP_INLINE Parts begin() const { return *this; }
  CU2CPP_INLINE Parts end() const { return *this; }
  CU2CPP_INLINE bool operator!=(const Parts & /*end*/) const { return current.begin < last; }
  CU2CPP_INLINE Lanes operator*() const { return current; }
  CU2CPP_INLINE void operator++() {
    current = {current.first, current.end, singly ? current.end + 1 : last};
  }
};

/// Is its own iterator.
struct Sides {
  Lanes current, next;

  CU2CPP_INLINE Sides begin() const { return *this; }
  CU2CPP_INLINE Sides end() const { return *this; }
  CU2CPP_INLINE bool operator!=(const Sides & /*end*/) const { return bool(current); }
  CU2CPP_INLINE Lanes operator*() const { return current; }
  CU2CPP_INLINE void operator++() { *this = {next, {}}; }
};

/// Lanes at even distances. Is its own iterator.
struct Steps {
  int lane, last, step;

  CU2CPP_INLINE Steps begin() const { return *this; }
  CU2CPP_INLINE Steps end() const { return *this; }
  CU2CPP_INLINE bool operator!=(const Steps & /*end*/) const { return lane < last; }
  CU2CPP_INLINE int operator*() const { return lane; }
  CU2CPP_INLINE void operator++() { lane += step; }
};

/// The lanes for which the 32-bit `(base + tx) % divisor` is zero. The sum must not wrap.
template <class T> CU2CPP_INLINE Steps multiples(Lanes lanes, T base, T divisor) {
  const long start = plus(base, lanes.firstTx()), count = lanes.end - lanes.begin;
  const long step = greatestOf(divisor, -long(divisor));
  const long skipped = step == 0 ? count : (step - start % step) % step;
  return {lanes.begin + int(leastOf(skipped, count)), lanes.end, int(leastOf(step, count))};
}

Sides Lanes::around(Lanes part) const {
  const Lanes before{first, begin, part ? part.begin : end},
      after{first, part ? part.end : end, end};
  return before ? Sides{before, after} : Sides{after, {}};
}

template <class T> Parts Lanes::cutAtWrap(T base, int stride) const {
  return {{first, begin, wrapPoint(base, stride)}, end};
}

template <Comparison Test, class T> Parts Lanes::apartNearWrap(T limit, int reach) const {
  using Unsigned = typename std::make_unsigned<T>::type;
  const Unsigned largest = Unsigned(-1) >> std::is_signed<T>::value;
  const Unsigned room =
      Test == Below || Test == AtMost ? largest - Unsigned(limit) : Unsigned(limit) - largest - 1;
  const bool singly = room <= Unsigned(reach);
  return {{first, begin, singly ? begin + 1 : end}, end, singly};
}

/// The strip of at most `Most` lanes that starts at `first`, in a row of `width`.
template <int Most> CU2CPP_INLINE Lanes strip(int first, int width) {
  return {first, 0, width - first < Most ? width - first : Most};
}

/// Whether a counter is more than `extra` below its limit.
template <class T> CU2CPP_INLINE bool roomFor(int extra, T counter, T limit) {
  using Unsigned = typename std::make_unsigned<T>::type;
  return counter < limit && Unsigned(limit) - Unsigned(counter) > Unsigned(extra);
}

/// Whether `base + stride * tx` is below `limit` in each of the lanes, and does not wrap among
/// them.
template <class T> CU2CPP_INLINE bool allBelow(Lanes lanes, T base, T limit, int stride) {
  return roomFor(stride * (lanes.end - lanes.begin - 1), plus(base, stride * lanes.firstTx()),
                 limit);
}

/// Asks for the elements at `base + tx` as they will be when `base` has grown by two steps.
template <class T, class Index, class Step>
CU2CPP_INLINE void prefetch(Lanes lanes, T *array, Index base, Step step) {
  const uintptr_t start =
      uintptr_t(array) + (size_t(base) + 2 * size_t(step) + lanes.first) * sizeof(T);
  for (size_t byte = lanes.begin * sizeof(T); byte < lanes.end * sizeof(T); byte += 64)
    __builtin_prefetch(
        reinterpret_cast<const void *>(start + byte)); // NOLINT(performance-no-int-to-ptr)
}

CU2CPP_INLINE Lanes wholeWarp(int first) { return {first, 0, 32}; }

} // namespace v1
} // namespace cu2cpp
