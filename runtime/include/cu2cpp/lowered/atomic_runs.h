// Atomic additions of neighbouring lanes to neighbouring addresses, several at a time.
#pragma once

#include "../../device_functions.h"
#include "lanes.h"
#include "run_locks.h"

namespace cu2cpp {
inline namespace v1 {

// ThreadSanitizer makes an atomic of 16 bytes under a lock that the smaller ones do not take, and
// it cannot see the runtime's locks.
#if defined(__SANITIZE_THREAD__)
#define CU2CPP_SINGLE_ATOMICS
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define CU2CPP_SINGLE_ATOMICS
#endif
#endif

/// Atomics on global memory flush subnormal floats.
template <class Several> CU2CPP_INLINE Several asOperands(Several values) {
  if constexpr (std::is_same<std::decay_t<decltype(values[0])>, float>::value) {
    using Bits = decltype(values == values);
    const Bits bits = Bits(values), isTiny = (bits & 0x7f800000) == 0;
    return Several(bits & ~(isTiny & 0x7fffffff));
  }
  return values;
}

template <class T>
using Addend = typename std::conditional_t<std::is_integral<T>::value, std::make_unsigned<T>,
                                           std::remove_cv<T>>::type;

template <class T> CU2CPP_INLINE void addAtomically(T *sums, const T *values, int count) {
  int i = 0;
#if defined(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16) && !defined(CU2CPP_SINGLE_ATOMICS)
  typedef Addend<T> Several __attribute__((vector_size(16)));
  using detail::Quadword;
  constexpr int kCount = sizeof(Several) / sizeof(T);
  for (; i < count && uintptr_t(sums + i) % sizeof(Several) != 0; ++i)
    ::atomicAdd(sums + i, values[i]);
  for (; i + kCount <= count; i += kCount) {
    Quadword *const address = reinterpret_cast<Quadword *>(sums + i);
    Several addends, totals;
    __builtin_memcpy(&addends, values + i, sizeof addends);
    // This first look may be torn, which only makes the swap fail.
    Quadword seen, expected, wanted;
    __builtin_memcpy(&seen, address, sizeof seen);
    do {
      expected = seen;
      __builtin_memcpy(&totals, &expected, sizeof totals);
      totals = asOperands(asOperands(totals) + asOperands(addends));
      __builtin_memcpy(&wanted, &totals, sizeof totals);
    } while ((seen = __sync_val_compare_and_swap(address, expected, wanted)) != expected);
  }
#endif
  for (; i < count; ++i)
    ::atomicAdd(sums + i, values[i]);
}

template <class T> CU2CPP_INLINE void addPlainly(T *sums, const T *values, int count) {
#ifdef __AVX__
  typedef Addend<T> Several __attribute__((vector_size(32)));
#else
  typedef Addend<T> Several __attribute__((vector_size(16)));
#endif
  typedef Addend<T> One __attribute__((vector_size(sizeof(T))));
  const auto add = [&](auto totals, int i) {
    decltype(totals) addends;
    __builtin_memcpy(&addends, values + i, sizeof addends);
    __builtin_memcpy(&totals, sums + i, sizeof totals);
    totals = asOperands(asOperands(totals) + asOperands(addends));
    __builtin_memcpy(sums + i, &totals, sizeof totals);
  };
  constexpr int kCount = sizeof(Several) / sizeof(T);
  int i = 0;
  for (; i + kCount <= count; i += kCount)
    add(Several(), i);
  for (; i < count; ++i)
    add(One(), i);
}

/// Adds each lane's value to `base[first + lane]`, atomically. `locks` says that the kernel makes
/// all its atomics on global memory in this way, so that one lock can stand for many of them.
template <class T>
CU2CPP_INLINE void addToRun(Lanes lanes, T *base, long first, const T *values, bool locks) {
  if (lanes.begin >= lanes.end)
    return;
  T *sums = base + (first + lanes.begin);
  values += lanes.begin;
#ifdef CU2CPP_SINGLE_ATOMICS
  locks = false;
#endif
  if (!locks)
    return addAtomically(sums, values, lanes.end - lanes.begin);
  for (int left = lanes.end - lanes.begin; left > 0;) {
    const int room =
        int((kLockedBytes - uintptr_t(sums) % kLockedBytes + sizeof(T) - 1) / sizeof(T));
    const int count = left < room ? left : room;
    if (lockBytes(sums))
      addPlainly(sums, values, count);
    else
      addAtomically(sums, values, count);
    unlockBytes(sums);
    sums += count, values += count, left -= count;
  }
}
#undef CU2CPP_SINGLE_ATOMICS

} // namespace v1
} // namespace cu2cpp
