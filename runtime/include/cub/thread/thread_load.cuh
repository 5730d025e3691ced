// Loads with a hint for a GPU's caches.
#pragma once

#include "../util_type.cuh"

namespace cub {

enum CacheLoadModifier {
  LOAD_DEFAULT,
  LOAD_CA,
  LOAD_CG,
  LOAD_CS,
  LOAD_CV,
  LOAD_LDG,
  LOAD_VOLATILE
};

namespace detail {

/// Reads memory each time, so that a loop may wait for another thread's store.
template <class In> __device__ CU2CPP_EFFECT("atomic") CU2CPP_INLINE ValueOf<In> loadAgain(In in) {
  if constexpr (std::is_pointer<In>::value && std::is_scalar<ValueOf<In>>::value) {
    return *const_cast<const volatile ValueOf<In> *>(in);
  } else {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return *in;
  }
}

} // namespace detail

template <CacheLoadModifier Modifier, class In>
__device__ CU2CPP_INLINE detail::ValueOf<In> ThreadLoad(In in) {
  if constexpr (Modifier == LOAD_CG || Modifier == LOAD_CV || Modifier == LOAD_VOLATILE)
    return detail::loadAgain(in);
  else
    return *in;
}

} // namespace cub
