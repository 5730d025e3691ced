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

/// Integers wrap.
template <class T>
using Sum = typename std::conditional<std::is_integral<T>::value, std::make_unsigned<T>,
                                      std::remove_cv<T>>::type::type;

enum class Combine { Add, Sub, Min, Max, And, Or, Xor };

/// Combines what many threads bring to one address, and makes one atomic of it at the end.
template <Combine Op, class T> class Total {
public:
  CU2CPP_INLINE explicit Total(T *address) : address_(address) {}
  CU2CPP_INLINE Total(Total &&other) noexcept : address_(other.address_) {}
  CU2CPP_INLINE ~Total() {
    // If no thread came, the address may be none.
    if (value_ == neutral())
      return;
    if constexpr (Op == Combine::Add)
      ::atomicAdd(address_, value_);
    else if constexpr (Op == Combine::Sub)
      ::atomicSub(address_, value_);
    else if constexpr (Op == Combine::Min)
      ::atomicMin(address_, value_);
    else if constexpr (Op == Combine::Max)
      ::atomicMax(address_, value_);
    else if constexpr (Op == Combine::And)
      ::atomicAnd(address_, value_);
    else if constexpr (Op == Combine::Or)
      ::atomicOr(address_, value_);
    else
      ::atomicXor(address_, value_);
  }

  CU2CPP_INLINE void take(T value) {
    if constexpr (Op == Combine::Add || Op == Combine::Sub)
      value_ = T(Sum<T>(value_) + Sum<T>(value));
    else if constexpr (Op == Combine::Min)
      value_ = value < value_ ? value : value_;
    else if constexpr (Op == Combine::Max)
      value_ = value > value_ ? value : value_;
    else
      value_ = Op == Combine::And  ? value_ & value
               : Op == Combine::Or ? value_ | value
                                   : value_ ^ value;
  }

private:
  static constexpr T neutral() {
    if constexpr (Op == Combine::Min)
      return detail::kHighest<T>;
    else if constexpr (Op == Combine::Max)
      return detail::kLowest<T>;
    else
      return Op == Combine::And ? T(-1) : T(0);
  }

  T *address_;
  T value_ = neutral();
};

/// Sums the additions to each of up to `Slots` recent addresses, and makes one atomic of each sum.
template <class T, unsigned Slots> class Gathered {
public:
  Gathered() = default;
  Gathered(const Gathered &) = delete;
  Gathered &operator=(const Gathered &) = delete;
  CU2CPP_INLINE ~Gathered() {
    for (unsigned slot = 0; slot < Slots; ++slot)
      flush(slot);
  }

  CU2CPP_INLINE void add(T *address, T value) {
    const unsigned slot = uintptr_t(address) / sizeof(T) % Slots;
    if (address != addresses_[slot]) {
      flush(slot);
      addresses_[slot] = address;
      sums_[slot] = 0;
    }
    sums_[slot] += Sum<T>(value);
  }

private:
  CU2CPP_INLINE void flush(unsigned slot) {
    if (addresses_[slot])
      ::atomicAdd(addresses_[slot], T(sums_[slot]));
  }

  T *addresses_[Slots] = {};
  Sum<T> sums_[Slots] = {};
};

} // namespace v1
} // namespace cu2cpp
