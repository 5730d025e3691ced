// Shared memory for collectives that a program writes itself. Each thread of the block places one
// element, and then each of a few raking threads goes through a segment of consecutive ones.
#pragma once

#include "../config.cuh"
#include "../util_type.cuh"

namespace cub {

/// The segments have no padding between them, since a CPU has no bank conflicts.
template <class T, int Threads, int = 0> struct BlockRakingLayout {
  static constexpr int SHARED_ELEMENTS = Threads;
  static constexpr int MAX_RAKING_THREADS = Threads < 32 ? Threads : 32;
  static constexpr int SEGMENT_LENGTH = (Threads + MAX_RAKING_THREADS - 1) / MAX_RAKING_THREADS;
  static constexpr int RAKING_THREADS = (Threads + SEGMENT_LENGTH - 1) / SEGMENT_LENGTH;
  static constexpr int GRID_ELEMENTS = RAKING_THREADS * SEGMENT_LENGTH;
  /// Whether every segment is full.
  static constexpr bool UNGUARDED = Threads % RAKING_THREADS == 0;

  struct alignas(16) alignas(T) TempStorage : Uninitialized<T[GRID_ELEMENTS]> {};

  /// Where the thread of this rank puts its element.
  __device__ static T *PlacementPtr(TempStorage &storage, unsigned rank) {
    return storage.Alias() + rank;
  }
  /// The start of the segment of the raking thread of this rank.
  __device__ static T *RakingPtr(TempStorage &storage, unsigned rank) {
    return storage.Alias() + rank * SEGMENT_LENGTH;
  }
};

} // namespace cub
