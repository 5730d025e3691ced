// Cheaper forms of atomics, for where the translator has shown that they are enough.
#pragma once

#include "../../device_functions.h"

namespace cu2cpp {
inline namespace v1 {

/// For shared memory, which only the worker that runs the block can see.
namespace plain {

#define CU2CPP_PLAIN_ATOMIC(name, result)                                                          \
  template <class T, class V> CU2CPP_INLINE T name(T *address, V operand) {                        \
    const T old = *address, value = T(operand);                                                    \
    *address = (result);                                                                           \
    return old;                                                                                    \
  }
CU2CPP_PLAIN_ATOMIC(atomicAdd, old + value)
CU2CPP_PLAIN_ATOMIC(atomicSub, old - value)
CU2CPP_PLAIN_ATOMIC(atomicExch, value)
CU2CPP_PLAIN_ATOMIC(atomicMin, value < old ? value : old)
CU2CPP_PLAIN_ATOMIC(atomicMax, value > old ? value : old)
CU2CPP_PLAIN_ATOMIC(atomicAnd, old &value)
CU2CPP_PLAIN_ATOMIC(atomicOr, old | value)
CU2CPP_PLAIN_ATOMIC(atomicXor, old ^ value)
CU2CPP_PLAIN_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
CU2CPP_PLAIN_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
#undef CU2CPP_PLAIN_ATOMIC

template <class T, class E, class V> CU2CPP_INLINE T atomicCAS(T *address, E expected, V value) {
  const T old = *address;
  if (old == T(expected))
    *address = T(value);
  return old;
}

} // namespace plain

/// Sums additions for as long as they go to one address, and then makes one atomic of them.
template <class T> class Gathered {
public:
  Gathered() = default;
  Gathered(const Gathered &) = delete;
  Gathered &operator=(const Gathered &) = delete;
  CU2CPP_INLINE ~Gathered() { flush(); }

  CU2CPP_INLINE void add(T *address, T value) {
    if (address != address_) {
      flush();
      address_ = address;
    }
    sum_ += Sum(value);
  }

private:
  template <class U> struct Same {
    using type = U;
  };
  using Sum = typename std::conditional<std::is_integral<T>::value, std::make_unsigned<T>,
                                        Same<T>>::type::type;

  CU2CPP_INLINE void flush() {
    if (address_)
      ::atomicAdd(address_, T(sum_));
    sum_ = 0;
  }

  T *address_ = nullptr;
  Sum sum_ = 0;
};

} // namespace v1
} // namespace cu2cpp
