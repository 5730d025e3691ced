// Warp operations on an array of all 32 lanes' values. `active` has a bit for each lane that runs
// the operation, and `mask` is CUDA's argument. The results are those that fibers give.
#pragma once

#include "../abi.h"
#include "lanes.h"

namespace cu2cpp {
inline namespace v1 {

enum class Shuffle { Index, Up, Down, Xor };
enum class Reduce { Add, Min, Max, And, Or, Xor };

namespace detail {

/// For one lane, or a vector of them.
template <Shuffle Mode, class Lane>
CU2CPP_INLINE Lane sourceLane(Lane lane, unsigned operand, int width) {
  const int step = int(operand % 32);
  const Lane start = lane & -width, end = start + width;
  switch (Mode) {
  case Shuffle::Index:
    return start + (step & (width - 1));
  case Shuffle::Up:
    return lane - step >= start ? lane - step : lane;
  case Shuffle::Down:
    return lane + step < end ? lane + step : lane;
  case Shuffle::Xor:
    return (lane ^ step) < end ? lane ^ step : lane;
  }
  return lane;
}

#ifdef __AVX2__
#ifdef __AVX512F__
constexpr int kVectorWords = 16;
#else
constexpr int kVectorWords = 8;
#endif
using Vector = int __attribute__((vector_size(4 * kVectorWords)));
typedef Vector VectorInArray __attribute__((aligned(4), may_alias));

/// Goes by the low bits of each index.
CU2CPP_INLINE Vector permute(Vector words, Vector indices) {
#ifndef __clang__
  return __builtin_shuffle(words, indices);
#elif defined(__AVX512F__)
  return __builtin_ia32_permvarsi512(words, indices);
#else
  return __builtin_ia32_permvarsi256(words, indices);
#endif
}

/// shuffleAll() in vector registers, for values of `Words` words. Through memory it would be a
/// gather of what was just stored, which takes many times as long.
template <Shuffle Mode, int Words>
CU2CPP_INLINE void permuteWarp(unsigned members, const void *values, unsigned operand, int width,
                               void *results) {
  constexpr int kVectors = 32 * Words / kVectorWords;
  Vector in[kVectors], count{};
#pragma GCC unroll 8
  for (int part = 0; part < kVectors; ++part)
    in[part] = static_cast<const VectorInArray *>(values)[part];
#pragma GCC unroll 16
  for (int i = 0; i < kVectorWords; ++i)
    count[i] = i;
#pragma GCC unroll 8
  for (int part = 0; part < kVectors; ++part) {
    const Vector word = count + part * kVectorWords;
    const Vector lane = sourceLane<Mode>(word >> (Words - 1), operand, width) & 31;
    const Vector source = lane * Words + (word & (Words - 1));
    Vector out = permute(in[0], source);
#pragma GCC unroll 8
    for (int from = 1; from < kVectors; ++from)
      out = source >= from * kVectorWords ? permute(in[from], source) : out;
    if (members != ~0U)
      out &= -((Vector{} + int(members)) >> lane & 1);
    static_cast<VectorInArray *>(results)[part] = out;
  }
}
#endif

} // namespace detail

/// Hands on `mask`, unless it names a lane that `arrived` at a branch and went past it to a
/// barrier.
CU2CPP_INLINE unsigned awaited(unsigned mask, unsigned active, unsigned arrived,
                               Site site = Site::here()) {
  if (mask & arrived & ~active)
    failLaunch("this warp operation waits for lanes that wait at the next barrier", "deadlock",
               site);
  return mask;
}

/// The result for the thread whose index is `tx`.
template <Shuffle Mode, class T>
CU2CPP_INLINE T shuffle(unsigned active, unsigned mask, const T *values, unsigned operand,
                        int width, int tx) {
  const int source = detail::sourceLane<Mode>(tx % 32, operand, width) & 31;
  return (active & mask) == ~0U || ((active & mask) >> source & 1) ? values[source] : T();
}

/// The results for all lanes, which agree on the operands.
template <Shuffle Mode, class T>
CU2CPP_INLINE void shuffleAll(unsigned active, unsigned mask, const T *values, unsigned operand,
                              int width, T *results) {
#ifdef __AVX2__
  if constexpr (sizeof(T) == 4 || (sizeof(T) == 8 && detail::kVectorWords == 16))
    return detail::permuteWarp<Mode, sizeof(T) / 4>(active & mask, values, operand, width, results);
#endif
#pragma GCC unroll 32
  for (int lane = 0; lane < 32; ++lane)
    results[lane] = shuffle<Mode>(active, mask, values, operand, width, lane);
}

CU2CPP_INLINE unsigned ballot(unsigned active, unsigned mask, const int *votes) {
  return detail::bitsOfWarp(votes) & active & mask;
}

CU2CPP_INLINE int any(unsigned active, unsigned mask, const int *votes) {
  return ballot(active, mask, votes) != 0;
}

CU2CPP_INLINE int all(unsigned active, unsigned mask, const int *votes) {
  return ballot(active, mask, votes) == (active & mask);
}

CU2CPP_INLINE int uni(unsigned active, unsigned mask, const int *votes) {
  return !any(active, mask, votes) || all(active, mask, votes);
}

template <class T>
CU2CPP_INLINE unsigned matchAny(unsigned active, unsigned mask, const T *values, int tx) {
  unsigned result = 0;
  for (int lane = 0; lane < 32; ++lane)
    result |= __builtin_memcmp(values + lane, values + tx % 32, sizeof(T)) == 0 ? 1U << lane : 0;
  return result & active & mask;
}

template <class T>
CU2CPP_INLINE unsigned matchAll(unsigned active, unsigned mask, const T *values) {
  const unsigned members = active & mask;
  return members && matchAny(active, mask, values, __builtin_ctz(members)) == members ? members : 0;
}

template <Reduce Op, class T>
CU2CPP_INLINE T reduce(unsigned active, unsigned mask, const T *values) {
  const unsigned members = active & mask;
  const bool idempotent = Op != Reduce::Add && Op != Reduce::Xor;
  const T neutral = idempotent && members ? values[__builtin_ctz(members)] : 0;
  T result = neutral;
  for (int lane = 0; lane < 32; ++lane) {
    const T value = members >> lane & 1 ? values[lane] : neutral;
    result = Op == Reduce::Add   ? T(unsigned(result) + unsigned(value))
             : Op == Reduce::Min ? (value < result ? value : result)
             : Op == Reduce::Max ? (value > result ? value : result)
             : Op == Reduce::And ? result & value
             : Op == Reduce::Or  ? result | value
                                 : result ^ value;
  }
  return result;
}

} // namespace v1
} // namespace cu2cpp
