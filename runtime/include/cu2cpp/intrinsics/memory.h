// Loads and stores with cache hints, which a CPU does not need; fences; and address spaces.
#pragma once

#include "../abi.h"
#include "../bits.h"
#include "../checking_hints.h"

#define CU2CPP_LOAD(name)                                                                          \
  template <class T> __device__ CU2CPP_INLINE T name(const T *address) {                           \
    CU2CPP_HINT(cu2cpp::checking::checkIsGlobal(address);) return *address;                        \
  }
#define CU2CPP_STORE(name)                                                                         \
  template <class T>                                                                               \
  __device__ CU2CPP_INLINE void name(T *address, cu2cpp::detail::Exactly<T> value) {               \
    CU2CPP_HINT(cu2cpp::checking::checkIsGlobal(address);) *address = value;                       \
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
  cu2cpp::step(0);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return *address;
}

// Real programs expect a warp to come to a fence together, and then let one lane speak for all.

/// A block's threads share one OS thread, so only the compiler needs telling.
__device__ CU2CPP_EFFECT("fence") CU2CPP_INLINE void __threadfence_block() {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
__device__ CU2CPP_EFFECT("fence") CU2CPP_INLINE void __threadfence() {
  cu2cpp::step(0);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
__device__ CU2CPP_EFFECT("fence") CU2CPP_INLINE void __threadfence_system() { __threadfence(); }

namespace cu2cpp {
inline namespace v1 {

enum class AddressSpace { Global, Shared, Constant, Local };

__device__ CU2CPP_EFFECT("reads") CU2CPP_API AddressSpace addressSpaceOf(const void *pointer);

__device__ CU2CPP_EFFECT("pure") CU2CPP_API unsigned multiprocessorCount();

/// Shared addresses fit in 32 bits, and this one is the first.
constexpr size_t kFirstSharedAddress = 1024;

} // namespace v1
} // namespace cu2cpp

#define CU2CPP_IS_IN(space)                                                                        \
  __device__ inline unsigned __is##space(const void *pointer) {                                    \
    return cu2cpp::addressSpaceOf(pointer) == cu2cpp::AddressSpace::space;                         \
  }
CU2CPP_IS_IN(Global)
CU2CPP_IS_IN(Shared)
CU2CPP_IS_IN(Constant)
CU2CPP_IS_IN(Local)
#undef CU2CPP_IS_IN

#define CU2CPP_SAME_ADDRESSES(space)                                                               \
  CU2CPP_DEVICE_PURE size_t __cvta_generic_to_##space(const void *pointer) {                       \
    return size_t(pointer);                                                                        \
  }                                                                                                \
  CU2CPP_DEVICE_PURE void *__cvta_##space##_to_generic(size_t address) {                           \
    return reinterpret_cast<void *>(address);                                                      \
  }
CU2CPP_SAME_ADDRESSES(global)
CU2CPP_SAME_ADDRESSES(constant)
CU2CPP_SAME_ADDRESSES(local)
#undef CU2CPP_SAME_ADDRESSES

CU2CPP_DEVICE_PURE size_t __cvta_generic_to_shared(const void *pointer) {
  return size_t(pointer) - size_t(cu2cpp::dynamicSharedAddress()) + cu2cpp::kFirstSharedAddress;
}
CU2CPP_DEVICE_PURE void *__cvta_shared_to_generic(size_t address) {
  return reinterpret_cast<void *>(size_t(cu2cpp::dynamicSharedAddress()) + uint32_t(address) -
                                  cu2cpp::kFirstSharedAddress);
}
