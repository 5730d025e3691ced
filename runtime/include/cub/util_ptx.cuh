// A thread's place in its block and warp, and shuffles of any type.
#pragma once

#include "util_type.cuh"

namespace cub {

__device__ inline int RowMajorTid(int blockX, int blockY, int blockZ) {
  return int((blockZ == 1 ? 0 : threadIdx.z * blockX * blockY) +
             (blockY == 1 ? 0 : threadIdx.y * blockX) + threadIdx.x);
}
__device__ inline unsigned LaneId() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32;
}
__device__ inline unsigned WarpId() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / 32;
}
__device__ inline unsigned LaneMaskLt() { return (1U << LaneId()) - 1; }
__device__ inline unsigned LaneMaskLe() { return (2U << LaneId()) - 1; }
__device__ inline unsigned LaneMaskGt() { return ~LaneMaskLe(); }
__device__ inline unsigned LaneMaskGe() { return ~LaneMaskLt(); }

namespace detail {

template <class T> struct Words {
  static constexpr int kCount = (sizeof(T) + 3) / 4;
  unsigned words[kCount];
};

template <class T> __device__ CU2CPP_INLINE Words<T> toWords(const T &value) {
  Words<T> result = {};
  __builtin_memcpy(&result, &value, sizeof value);
  return result;
}

template <class T> __device__ CU2CPP_INLINE T fromWords(const Words<T> &words, T like) {
  __builtin_memcpy(static_cast<void *>(&like), &words, sizeof like);
  return like;
}

/// The value of the lane `source` of the caller's segment of `width` lanes.
template <class T> __device__ T shuffle(T value, int source, int width, unsigned mask) {
  if constexpr (std::is_arithmetic<T>::value) {
    return T(__shfl_sync(mask, value, source, width));
  } else {
    Words<T> parts = toWords(value);
    for (int i = 0; i < Words<T>::kCount; ++i)
      parts.words[i] = __shfl_sync(mask, parts.words[i], source, width);
    return fromWords(parts, value);
  }
}

/// A warp of `Lanes` lanes. A warp holds several only if that is a power of two.
template <int Lanes> struct LogicalWarp {
  static_assert(Lanes >= 1 && Lanes <= 32, "a logical warp has 1 to 32 lanes");
  static constexpr int kWidth = Lanes & (Lanes - 1) ? 32 : Lanes;
  static constexpr unsigned kFirstMask = 0xffffffffU >> (32 - Lanes);

  __device__ static int lane() { return int(LaneId() % kWidth); }
  __device__ static int firstLane() { return kWidth == 32 ? 0 : int(LaneId() / kWidth * kWidth); }
  __device__ static unsigned mask() {
    if constexpr (kWidth == 32)
      return kFirstMask;
    else
      return kFirstMask << firstLane();
  }
  template <class T> __device__ static T from(T value, int source) {
    return shuffle(value, source, kWidth, mask());
  }
};

} // namespace detail

template <int Lanes, class T> __device__ T ShuffleIndex(T value, int source, unsigned mask) {
  return detail::shuffle(value, source, Lanes, mask);
}
template <int Lanes, class T>
__device__ T ShuffleUp(T value, int distance, int firstLane, unsigned mask) {
  const int lane = int(LaneId() % Lanes);
  return detail::shuffle(value, lane - distance < firstLane ? lane : lane - distance, Lanes, mask);
}
template <int Lanes, class T>
__device__ T ShuffleDown(T value, int distance, int lastLane, unsigned mask) {
  const int lane = int(LaneId() % Lanes);
  return detail::shuffle(value, lane + distance > lastLane ? lane : lane + distance, Lanes, mask);
}

} // namespace cub
