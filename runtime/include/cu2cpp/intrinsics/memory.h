// Loads and stores with cache hints, which a CPU does not need, and memory fences.
#pragma once

#include "../bits.h"

#define CU2CPP_LOAD(name)                                                                          \
  template <class T> __device__ CU2CPP_INLINE T name(const T *address) { return *address; }
#define CU2CPP_STORE(name)                                                                         \
  template <class T>                                                                               \
  __device__ CU2CPP_INLINE void name(T *address, cu2cpp::detail::Exactly<T> value) {               \
    *address = value;                                                                              \
  }
CU2CPP_LOAD(__ldg)
CU2CPP_LOAD(__ldca)
CU2CPP_LOAD(__ldcg)
CU2CPP_LOAD(__ldcs)
CU2CPP_LOAD(__ldlu)
CU2CPP_STORE(__stwb)
CU2CPP_STORE(__stcg)
CU2CPP_STORE(__stcs)
CU2CPP_STORE(__stwt)
#undef CU2CPP_STORE
#undef CU2CPP_LOAD

/// Reads memory again each time, so a loop may wait on it.
template <class T> __device__ CU2CPP_EFFECT("atomic") CU2CPP_INLINE T __ldcv(const T *address) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return *address;
}

/// A block's threads share one OS thread, so only the compiler needs telling.
__device__ CU2CPP_EFFECT("fence") CU2CPP_INLINE void __threadfence_block() {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
__device__ CU2CPP_EFFECT("fence") CU2CPP_INLINE void __threadfence() {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
__device__ CU2CPP_EFFECT("fence") CU2CPP_INLINE void __threadfence_system() { __threadfence(); }
