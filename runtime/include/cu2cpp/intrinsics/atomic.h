// atomicAdd and its like. Every scope is served as the widest. CUDA promises no ordering, but
// programs build locks on these with no fence, so each one acquires and releases.
#pragma once

#include "../../vector_types.h"
#include "../atomic_sum.h"
#include "../bits.h"
#include "../checking_hints.h"

#define CU2CPP_ATOMIC __device__ CU2CPP_EFFECT("atomic") CU2CPP_INLINE

namespace cu2cpp {
inline namespace v1 {
namespace detail {

/// Replaces *address with `next(*address)` in one step, and returns what it held.
template <class T, class Next>
__host__ __device__ CU2CPP_EFFECT("atomic") CU2CPP_INLINE T atomicUpdate(T *address, Next next) {
  T seen;
  __atomic_load(address, &seen, __ATOMIC_ACQUIRE);
  for (;;) {
    T wanted = next(seen);
    // Not writing an unchanged value lets cores share the cache line.
    if (__builtin_memcmp(&wanted, &seen, sizeof(T)) == 0 ||
        __atomic_compare_exchange(address, &seen, &wanted, true, __ATOMIC_ACQ_REL,
                                  __ATOMIC_ACQUIRE))
      return seen;
  }
}

__extension__ typedef unsigned __int128 Quadword;
#ifdef CU2CPP_CHECKED
using checking::compareAndSwap;
using checking::exchange;
#else
CU2CPP_API __device__ Quadword compareAndSwap(void *address, Quadword expected, Quadword value);
CU2CPP_API __device__ Quadword exchange(void *address, Quadword value);
#endif
template <class T> using IfQuadword = std::enable_if_t<sizeof(T) == 16 && alignof(T) >= 16, T>;

} // namespace detail
} // namespace v1
} // namespace cu2cpp

#define CU2CPP_SCOPES(head, name, T, parameters, ...)                                              \
  head CU2CPP_ATOMIC T name parameters { __VA_ARGS__; }                                            \
  head CU2CPP_ATOMIC T name##_block parameters {                                                   \
    CU2CPP_ATOMIC_TRAITS(cu2cpp::checking::kBlockScope) __VA_ARGS__;                               \
  }                                                                                                \
  head CU2CPP_ATOMIC T name##_system parameters { __VA_ARGS__; }
#define CU2CPP_FETCH(name, T, builtin)                                                             \
  CU2CPP_SCOPES(, name, T, (T * address, T value), return builtin(address, value, __ATOMIC_ACQ_REL))
#define CU2CPP_UPDATE(head, name, T, ...)                                                          \
  CU2CPP_SCOPES(head, name, T, (T * address, T value),                                             \
                return cu2cpp::detail::atomicUpdate(address, [=](T old) { return __VA_ARGS__; }))
#define CU2CPP_COMPARE_AND_SWAP(T)                                                                 \
  CU2CPP_SCOPES(                                                                                   \
      , atomicCAS, T, (T * address, T expected, T value),                                          \
      CU2CPP_HINT(const cu2cpp::checking::AtomicTraits lock(                                       \
                      expected == 0 && value == 1                                                  \
                          ? +cu2cpp::checking::kTakesLock                                          \
                          : 0);) return __sync_val_compare_and_swap(address, expected, value))
#define CU2CPP_ORDER_AND_BITS(T)                                                                   \
  CU2CPP_UPDATE(, atomicMin, T, value < old ? value : old)                                         \
  CU2CPP_UPDATE(, atomicMax, T, value > old ? value : old)                                         \
  CU2CPP_FETCH(atomicAnd, T, __atomic_fetch_and)                                                   \
  CU2CPP_FETCH(atomicOr, T, __atomic_fetch_or)                                                     \
  CU2CPP_FETCH(atomicXor, T, __atomic_fetch_xor)
#define CU2CPP_INTEGER_ATOMICS(T)                                                                  \
  CU2CPP_FETCH(atomicAdd, T, __atomic_fetch_add)                                                   \
  CU2CPP_FETCH(atomicExch, T, __atomic_exchange_n)                                                 \
  CU2CPP_COMPARE_AND_SWAP(T)                                                                       \
  CU2CPP_ORDER_AND_BITS(T)

CU2CPP_INTEGER_ATOMICS(int)
CU2CPP_INTEGER_ATOMICS(unsigned)
CU2CPP_INTEGER_ATOMICS(unsigned long long)
CU2CPP_ORDER_AND_BITS(long long)
CU2CPP_COMPARE_AND_SWAP(unsigned short)
CU2CPP_FETCH(atomicSub, int, __atomic_fetch_sub)
CU2CPP_FETCH(atomicSub, unsigned, __atomic_fetch_sub)
CU2CPP_UPDATE(, atomicInc, unsigned, old >= value ? 0 : old + 1)
CU2CPP_UPDATE(, atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
// It stores even an unchanged value, since that may be what first sets the memory.
CU2CPP_SCOPES(, atomicExch, float, (float *address, float value), float old;
              __atomic_exchange(address, &value, &old, __ATOMIC_ACQ_REL); return old)
CU2CPP_UPDATE(, atomicAdd, float, cu2cpp::detail::atomicSum(address, old, value))
// A template, so that it gives way to the definition that programs for older GPUs bring.
CU2CPP_UPDATE(template <class = void>, atomicAdd, double, old + value)

CU2CPP_SCOPES(template <class T>, atomicCAS, cu2cpp::detail::IfQuadword<T>,
              (T * address, T expected, T value), using namespace cu2cpp::detail;
              return bitCast<T>(compareAndSwap(address, bitCast<Quadword>(expected),
                                               bitCast<Quadword>(value))))
CU2CPP_SCOPES(template <class T>, atomicExch, cu2cpp::detail::IfQuadword<T>, (T * address, T value),
              using namespace cu2cpp::detail;
              return bitCast<T>(exchange(address, bitCast<Quadword>(value))))

// Each element is atomic on its own.
CU2CPP_SCOPES(, atomicAdd, float2, (float2 * address, float2 value),
              return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)})
CU2CPP_SCOPES(, atomicAdd, float4, (float4 * address, float4 value),
              return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y),
                      atomicAdd(&address->z, value.z), atomicAdd(&address->w, value.w)})

#undef CU2CPP_INTEGER_ATOMICS
#undef CU2CPP_ORDER_AND_BITS
#undef CU2CPP_COMPARE_AND_SWAP
#undef CU2CPP_UPDATE
#undef CU2CPP_FETCH
#undef CU2CPP_SCOPES
