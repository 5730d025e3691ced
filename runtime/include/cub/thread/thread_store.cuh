// Stores with a hint for a GPU's caches.
#pragma once

#include "../util_type.cuh"

namespace cub {

enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT, STORE_VOLATILE };

template <CacheStoreModifier Modifier, class Out, class T>
__device__ CU2CPP_INLINE void ThreadStore(Out out, T value) {
  *out = value;
  if constexpr (Modifier == STORE_CG || Modifier == STORE_WT || Modifier == STORE_VOLATILE)
    __threadfence_block(); // Another thread may be waiting for it.
}

} // namespace cub
