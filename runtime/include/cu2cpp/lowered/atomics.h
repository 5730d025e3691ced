// Cheaper forms of atomics, for where the translator has shown that they are enough.
#pragma once

#include "../../device_functions.h"
#include "../fast_math.h"
#include "lanes.h"

namespace cu2cpp {
inline namespace v1 {

/// For shared memory, which only the worker that runs the block can see.
namespace plain {

/// Shared memory keeps subnormal floats, even under --ftz.
template <class T> CU2CPP_INLINE T sum(T old, T value) {
#if defined(CU2CPP_FTZ) && CU2CPP_FTZ
  if constexpr (std::is_same<T, float>::value)
    if (detail::areTiny(old, value))
      return detail::addTinyFloats(old, value, /*flushes=*/false);
#endif
  if constexpr (std::is_integral<T>::value)
    return T(std::make_unsigned_t<T>(old) + value); // As an atomic's sum does, it wraps.
  else
    return old + value;
}

#define CU2CPP_PLAIN_ATOMIC(name, result)                                                          \
  template <class T, class V> CU2CPP_INLINE T name(T *address, V operand) {                        \
    const T old = *address, value = T(operand);                                                    \
    *address = (result);                                                                           \
    return old;                                                                                    \
  }
CU2CPP_PLAIN_ATOMIC(atomicAdd, sum(old, value))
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

/// Takes what all of a block's threads ask of a counter, and starts the block's own counter there.
template <class T> CU2CPP_INLINE void reserve(T *counter, T amount, T *next) {
  *next = __atomic_fetch_add(counter, amount, __ATOMIC_SEQ_CST);
}

/// A sum of integers, which wraps.
template <class T, bool = std::is_integral<T>::value> class Sum {
public:
  CU2CPP_INLINE Sum() = default;
  CU2CPP_INLINE explicit Sum(T first) : total_(first) {}
  CU2CPP_INLINE void add(T value) { total_ += Unsigned(value); }
  CU2CPP_INLINE void addTo(T *address) const {
    if (total_ != 0)
      ::atomicAdd(address, T(total_));
  }

private:
  using Unsigned = typename std::make_unsigned<T>::type;
  Unsigned total_ = 0;
};

/// A sum of floating values. Its terms may cancel what is in memory, so it keeps the error of each
/// addition beside it (Knuth's two-sum), and is rounded once, together with what it is added to.
template <class T> class Sum<T, false> {
public:
  CU2CPP_INLINE Sum() = default;
  CU2CPP_INLINE explicit Sum(T first) : high_(asOperand(first)) {}
  CU2CPP_INLINE void add(T term) {
    const double value = asOperand(term), sum = high_ + value, taken = sum - high_;
    low_ += (high_ - (sum - taken)) + (value - taken);
    high_ = sum;
  }
  CU2CPP_INLINE void addTo(T *address) const {
    if (high_ == 0 && low_ == 0 && (__builtin_signbit(high_) || !changesByZero(address)))
      return;
    if (low_ == 0 && asOperand(T(high_)) == high_)
      ::atomicAdd(address, T(high_));
    else
      detail::atomicUpdate(address, [this](T old) {
        Sum all = *this;
        all.add(old);
        // An infinity leaves a NaN in the error.
        return asOperand(T(all.low_ == all.low_ ? all.high_ + all.low_ : all.high_));
      });
  }

private:
  /// Atomics on global memory flush subnormal floats.
  CU2CPP_INLINE static T asOperand(T value) {
    if constexpr (std::is_same<T, float>::value)
      return flushed(value);
    else
      return value;
  }

  /// Adding a positive zero seldom does anything, and a load costs far less than an atomic
  /// addition.
  CU2CPP_INLINE static bool changesByZero(T *address) {
    T held;
    __atomic_load(address, &held, __ATOMIC_RELAXED);
    const T zero = 0;
    return asOperand(held) == 0 && __builtin_memcmp(&held, &zero, sizeof held) != 0;
  }

  double high_ = -0.0, low_ = 0; ///< Only a negative zero changes nothing that it is added to.
};

enum class Combine { Add, Sub, Min, Max, And, Or, Xor };

/// Combines what many threads bring to one address, and makes one atomic of it at the end. If no
/// thread came, the address may be none, and is left alone.
template <Combine Op, class T> class Total {
public:
  CU2CPP_INLINE explicit Total(T *address) : address_(address) {}
  Total(const Total &) = delete;
  Total &operator=(const Total &) = delete;
  CU2CPP_INLINE ~Total() {
    if (value_ == neutral())
      return;
    if constexpr (Op == Combine::Sub)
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

  CU2CPP_INLINE void add(T value) {
    using Unsigned = typename std::make_unsigned<T>::type;
    if constexpr (Op == Combine::Sub)
      value_ = T(Unsigned(value_) + Unsigned(value));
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

template <class T> class Total<Combine::Add, T> : public Sum<T> {
public:
  CU2CPP_INLINE explicit Total(T *address) : address_(address) {}
  Total(const Total &) = delete;
  Total &operator=(const Total &) = delete;
  CU2CPP_INLINE ~Total() { this->addTo(address_); }

private:
  T *address_;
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
    if (address == addresses_[slot])
      return sums_[slot].add(value);
    flush(slot);
    addresses_[slot] = address;
    sums_[slot] = Sum<T>(value);
  }

private:
  CU2CPP_INLINE void flush(unsigned slot) { sums_[slot].addTo(addresses_[slot]); }

  T *addresses_[Slots] = {};
  Sum<T> sums_[Slots] = {};
};

} // namespace v1
} // namespace cu2cpp
