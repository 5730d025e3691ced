// nvcc's __nv_atomic built-ins. Every scope is served as the widest, and every order as
// sequentially consistent.
#pragma once

#include "atomic.h"

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST,
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM,
};

#define CU2CPP_BUILTIN(Result, name, ...)                                                          \
  template <class T, class Value = std::remove_cv_t<T>>                                            \
  CU2CPP_ATOMIC Result __nv_atomic_##name(__VA_ARGS__, int, int = 0)
#define CU2CPP_VALUE cu2cpp::detail::Exactly<Value>
#define CU2CPP_FETCH(name, next)                                                                   \
  CU2CPP_BUILTIN(Value, fetch_##name, T *address, CU2CPP_VALUE value) {                            \
    return cu2cpp::detail::atomicUpdate(const_cast<Value *>(address),                              \
                                        [=](Value old) { return next; });                          \
  }                                                                                                \
  CU2CPP_BUILTIN(void, name, T *address, CU2CPP_VALUE value) {                                     \
    __nv_atomic_fetch_##name(address, value, 0);                                                   \
  }

CU2CPP_FETCH(add, cu2cpp::detail::atomicSum(const_cast<Value *>(address), old, value))
CU2CPP_FETCH(sub, cu2cpp::detail::atomicDifference(const_cast<Value *>(address), old, value))
CU2CPP_FETCH(and, old &value)
CU2CPP_FETCH(or, old | value)
CU2CPP_FETCH(xor, old ^ value)
CU2CPP_FETCH(min, value < old ? value : old)
CU2CPP_FETCH(max, value > old ? value : old)

CU2CPP_BUILTIN(void, load, T *address, CU2CPP_VALUE *result) {
  __atomic_load(address, result, __ATOMIC_SEQ_CST);
}
CU2CPP_BUILTIN(void, store, T *address, CU2CPP_VALUE *value) {
  __atomic_store(address, value, __ATOMIC_SEQ_CST);
}
CU2CPP_BUILTIN(void, exchange, T *address, CU2CPP_VALUE *value, CU2CPP_VALUE *old) {
  __atomic_exchange(address, value, old, __ATOMIC_SEQ_CST);
}
CU2CPP_BUILTIN(bool, compare_exchange, T *address, CU2CPP_VALUE *expected, CU2CPP_VALUE *value,
               bool, int) {
  return __atomic_compare_exchange(address, expected, value, false, __ATOMIC_SEQ_CST,
                                   __ATOMIC_SEQ_CST);
}
CU2CPP_BUILTIN(Value, load_n, T *address) { return __atomic_load_n(address, __ATOMIC_SEQ_CST); }
CU2CPP_BUILTIN(void, store_n, T *address, CU2CPP_VALUE value) {
  __nv_atomic_store(address, &value, 0);
}
CU2CPP_BUILTIN(Value, exchange_n, T *address, CU2CPP_VALUE value) {
  return __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST);
}
CU2CPP_BUILTIN(bool, compare_exchange_n, T *address, CU2CPP_VALUE *expected, CU2CPP_VALUE value,
               bool, int) {
  return __nv_atomic_compare_exchange(address, expected, &value, false, 0, 0);
}

#undef CU2CPP_FETCH
#undef CU2CPP_VALUE
#undef CU2CPP_BUILTIN

__device__ CU2CPP_EFFECT("fence") CU2CPP_INLINE void __nv_atomic_thread_fence(int, int = 0) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
