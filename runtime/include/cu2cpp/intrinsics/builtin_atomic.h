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
  CU2CPP_ATOMIC Result __nv_atomic_##name(__VA_ARGS__, __attribute__((unused)) int order,          \
                                          __attribute__((unused)) int scope =                      \
                                              __NV_THREAD_SCOPE_SYSTEM)
#define CU2CPP_TRAITS                                                                              \
  CU2CPP_ATOMIC_TRAITS((order >= __NV_ATOMIC_RELEASE ? cu2cpp::checking::kReleases : 0U) |         \
                       (scope <= __NV_THREAD_SCOPE_BLOCK ? cu2cpp::checking::kBlockScope : 0U))
#define CU2CPP_VALUE cu2cpp::detail::Exactly<Value>
#define CU2CPP_FETCH(name, next)                                                                   \
  CU2CPP_BUILTIN(Value, fetch_##name, T *address, CU2CPP_VALUE value) {                            \
    CU2CPP_TRAITS return cu2cpp::detail::atomicUpdate(const_cast<Value *>(address),                \
                                                      [=](Value old) { return next; });            \
  }                                                                                                \
  CU2CPP_BUILTIN(void, name, T *address, CU2CPP_VALUE value) {                                     \
    __nv_atomic_fetch_##name(address, value, order, scope);                                        \
  }

CU2CPP_FETCH(add, cu2cpp::detail::atomicSum(const_cast<Value *>(address), old, value))
CU2CPP_FETCH(sub, cu2cpp::detail::atomicDifference(const_cast<Value *>(address), old, value))
CU2CPP_FETCH(and, old &value)
CU2CPP_FETCH(or, old | value)
CU2CPP_FETCH(xor, old ^ value)
CU2CPP_FETCH(min, value < old ? value : old)
CU2CPP_FETCH(max, value > old ? value : old)

CU2CPP_BUILTIN(void, load, T *address, CU2CPP_VALUE *result) {
  CU2CPP_TRAITS
  __atomic_load(address, result, __ATOMIC_SEQ_CST);
}
CU2CPP_BUILTIN(void, store, T *address, CU2CPP_VALUE *value) {
  CU2CPP_TRAITS
  __atomic_store(address, value, __ATOMIC_SEQ_CST);
}
CU2CPP_BUILTIN(void, exchange, T *address, CU2CPP_VALUE *value, CU2CPP_VALUE *old) {
  CU2CPP_TRAITS
  __atomic_exchange(address, value, old, __ATOMIC_SEQ_CST);
}
// The order that comes first is that of success, and `order` is that of failure.
CU2CPP_BUILTIN(bool, compare_exchange, T *address, CU2CPP_VALUE *expected, CU2CPP_VALUE *value,
               bool, int successOrder) {
  order = successOrder;
  CU2CPP_TRAITS
  return __atomic_compare_exchange(address, expected, value, false, __ATOMIC_SEQ_CST,
                                   __ATOMIC_SEQ_CST);
}
CU2CPP_BUILTIN(Value, load_n, T *address) {
  CU2CPP_TRAITS
  return __atomic_load_n(address, __ATOMIC_SEQ_CST);
}
CU2CPP_BUILTIN(void, store_n, T *address, CU2CPP_VALUE value) {
  __nv_atomic_store(address, &value, order, scope);
}
CU2CPP_BUILTIN(Value, exchange_n, T *address, CU2CPP_VALUE value) {
  CU2CPP_TRAITS
  return __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST);
}
CU2CPP_BUILTIN(bool, compare_exchange_n, T *address, CU2CPP_VALUE *expected, CU2CPP_VALUE value,
               bool, int successOrder) {
  return __nv_atomic_compare_exchange(address, expected, &value, false, successOrder, order, scope);
}

#undef CU2CPP_FETCH
#undef CU2CPP_VALUE
#undef CU2CPP_TRAITS
#undef CU2CPP_BUILTIN

__device__ CU2CPP_EFFECT("fence") CU2CPP_INLINE
    void __nv_atomic_thread_fence(int,
                                  __attribute__((unused)) int scope = __NV_THREAD_SCOPE_SYSTEM) {
  CU2CPP_ATOMIC_TRAITS(scope <= __NV_THREAD_SCOPE_BLOCK ? cu2cpp::checking::kBlockScope : 0U)
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
