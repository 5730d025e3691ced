// Moves values of any trivially copyable type between the threads of a group.
#pragma once

#include "../library_flushing.h"
#include "whole.h"

#include <type_traits>

namespace cu2cpp {
namespace groups {

template <WarpOp Op, class T>
__device__ inline T shuffleAny(unsigned lanes, T value, unsigned operand, int width) {
  if constexpr (!std::is_arithmetic<T>::value || sizeof(T) > 8) {
    static_assert(std::is_trivially_copyable<T>::value || sizeof(T) <= 8,
                  "a group can shuffle only trivially copyable types");
    unsigned words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, static_cast<const void *>(&value), sizeof(T));
    for (unsigned i = 0; i < (sizeof(T) + 3) / 4; ++i)
      words[i] = shuffleAny<Op>(lanes, words[i], operand, width);
    __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
    return value;
  } else if constexpr (Op == WarpOp::Shuffle) {
    return static_cast<T>(__shfl_sync(lanes, value, static_cast<int>(operand), width));
  } else if constexpr (Op == WarpOp::ShuffleUp) {
    return static_cast<T>(__shfl_up_sync(lanes, value, operand, width));
  } else if constexpr (Op == WarpOp::ShuffleDown) {
    return static_cast<T>(__shfl_down_sync(lanes, value, operand, width));
  } else {
    return static_cast<T>(__shfl_xor_sync(lanes, value, static_cast<int>(operand), width));
  }
}

/// The lane of the member of `lanes` that has this rank.
__device__ inline unsigned laneOfRank(unsigned lanes, unsigned rank) {
  for (; rank != 0 && (lanes & (lanes - 1)) != 0; --rank)
    lanes &= lanes - 1;
  return __builtin_ctz(lanes);
}

/// Turns a subset of `lanes` into the set of their ranks.
__device__ inline unsigned ranksOf(unsigned subset, unsigned lanes) {
  unsigned ranks = 0;
  for (unsigned rank = 0; lanes != 0; lanes &= lanes - 1, ++rank)
    ranks |= ((subset >> __builtin_ctz(lanes)) & 1U) << rank;
  return ranks;
}

/// The lanes whose value equals the caller's.
template <class T> __device__ inline unsigned matchingLanes(unsigned lanes, T value) {
  if constexpr (std::is_arithmetic<T>::value)
    return __match_any_sync(lanes, value);
  else
    return __match_any_sync(lanes, (unsigned long long)value);
}

/// Shared memory with room for a T from each warp of the caller's tile of `size` threads.
template <class T> __device__ inline T *slotsOfTile(unsigned size) {
  static SharedVariable slots = {
      "cooperative groups' scratch", {nullptr, 0}, 32 * sizeof(T), alignof(T), 0};
  return static_cast<T *>(sharedAddress(&slots)) + (rankInBlock() & ~(size - 1)) / 32;
}

/// The `value` that the last lane of the warp with rank `warp` passes, in a tile of `size` threads.
template <class T> __device__ inline T totalOfWarp(unsigned size, unsigned warp, T value) {
  T *slots = slotsOfTile<T>(size);
  if (lane() == 31)
    slots[rankInBlock() % size / 32] = value;
  syncWarps(size, Site::here());
  value = slots[warp];
  syncWarps(size, Site::here());
  return value;
}

/// The value of the thread with rank `source` in a tile of several warps.
template <class T> __device__ inline T broadcastInWarps(unsigned size, T value, unsigned source) {
  T *slot = slotsOfTile<T>(size);
  if (rankInBlock() % size == source % size)
    *slot = value;
  syncWarps(size, Site::here());
  value = *slot;
  syncWarps(size, Site::here());
  return value;
}

} // namespace groups
} // namespace cu2cpp

namespace cooperative_groups {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and an expression.
#define CU2CPP_OPERATOR(name, result)                                                              \
  template <class T> struct name {                                                                 \
    __device__ T operator()(T a, T b) const { return result; }                                     \
  };
// NOLINTEND(bugprone-macro-parentheses)
CU2CPP_OPERATOR(plus, CU2CPP_FLUSHING(a, +, b))
CU2CPP_OPERATOR(less, CU2CPP_FLUSHING(b, <, a) ? b : a)
CU2CPP_OPERATOR(greater, CU2CPP_FLUSHING(a, <, b) ? b : a)
CU2CPP_OPERATOR(bit_and, a &b)
CU2CPP_OPERATOR(bit_or, a | b)
CU2CPP_OPERATOR(bit_xor, a ^ b)
#undef CU2CPP_OPERATOR

} // namespace cooperative_groups
