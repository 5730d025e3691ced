// A thread's place in its block and warp, and shuffles of any type.
#pragma once

#include "../cuda/ptx"
#include "config.cuh"

namespace cub {

__device__ inline int RowMajorTid(int blockX, int blockY, int blockZ) {
  return int((blockZ == 1 ? 0 : threadIdx.z * blockX * blockY) +
             (blockY == 1 ? 0 : threadIdx.y * blockX) + threadIdx.x);
}
__device__ inline unsigned LaneId() { return ::cuda::ptx::get_sreg_laneid(); }
__device__ inline unsigned WarpId() { return ::cuda::ptx::get_sreg_warpid(); }
__device__ inline unsigned LaneMaskLt() { return ::cuda::ptx::get_sreg_lanemask_lt(); }
__device__ inline unsigned LaneMaskLe() { return ::cuda::ptx::get_sreg_lanemask_le(); }
__device__ inline unsigned LaneMaskGt() { return ::cuda::ptx::get_sreg_lanemask_gt(); }
__device__ inline unsigned LaneMaskGe() { return ::cuda::ptx::get_sreg_lanemask_ge(); }

__device__ inline void CTA_SYNC() { __syncthreads(); }
__device__ inline void WARP_SYNC(unsigned mask) { __syncwarp(mask); }
__device__ inline int WARP_ANY(int vote, unsigned mask) { return __any_sync(mask, vote); }
__device__ inline int WARP_ALL(int vote, unsigned mask) { return __all_sync(mask, vote); }
__device__ inline int WARP_BALLOT(int vote, unsigned mask) {
  return int(__ballot_sync(mask, vote));
}

/// The `count` bits from bit `first` up.
template <class Bits> __device__ unsigned BFE(Bits bits, unsigned first, unsigned count) {
  return unsigned(bits >> first) & (count < 32 ? (1U << count) - 1 : ~0U);
}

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

/// The lanes of the logical warp that has this index within its warp.
template <int Lanes, int = 0> __host__ __device__ unsigned WarpMask(unsigned index) {
  using Warp = detail::LogicalWarp<Lanes>;
  return Warp::kFirstMask << (Warp::kWidth == 32 ? 0 : index * Lanes);
}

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
