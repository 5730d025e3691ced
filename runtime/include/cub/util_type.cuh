// Small types that CUB's algorithms take and return.
#pragma once

#include "../cuda/std/limits"
#include "../cuda_runtime.h"
#include "version.cuh"

#include <iterator>
#include <type_traits>

#define CUB_MAX(a, b) ((b) > (a) ? (b) : (a))
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))

namespace cub {

struct NullType {};

template <int Value> struct Int2Type {
  enum { VALUE = Value };
};

/// Rounded up.
template <int N> struct Log2 {
  enum { VALUE = N > 1 ? 32 - __builtin_clz(unsigned(N - 1) | 1) : 0 };
};
template <int N> struct PowerOfTwo {
  enum { VALUE = (N & (N - 1)) == 0 };
};

template <class T> struct FpLimits {
  __host__ __device__ static T Max() { return ::cuda::std::numeric_limits<T>::max(); }
  __host__ __device__ static T Lowest() { return ::cuda::std::numeric_limits<T>::lowest(); }
};
template <class T> struct Traits : FpLimits<T> {};
template <class T> struct NumericTraits : FpLimits<T> {};

template <class K, class V> struct KeyValuePair {
  using Key = K;
  using Value = V;

  KeyValuePair() = default;
  __host__ __device__ KeyValuePair(const Key &key, const Value &value) : key(key), value(value) {}
  __host__ __device__ bool operator!=(const KeyValuePair &other) const {
    return key != other.key || value != other.value;
  }

  Key key;
  Value value;
};

/// Two arrays, of which a sort may leave its result in either.
template <class T> struct DoubleBuffer {
  __host__ __device__ DoubleBuffer(T *current = nullptr, T *alternate = nullptr)
      : d_buffers{current, alternate} {}
  __host__ __device__ T *Current() const { return d_buffers[selector]; }
  __host__ __device__ T *Alternate() const { return d_buffers[selector ^ 1]; }

  T *d_buffers[2];
  int selector = 0;
};

/// Room for a T that no constructor runs on.
template <class T> struct Uninitialized {
  __host__ __device__ T &Alias() { return *reinterpret_cast<T *>(storage); }

  alignas(T) unsigned char storage[sizeof(T)];
};

namespace detail {

template <class Iterator> using ValueOf = typename std::iterator_traits<Iterator>::value_type;

/// The type that an output holds, or `Otherwise` if it takes anything.
template <class Iterator, class Otherwise>
using OutputOf =
    std::conditional_t<std::is_void<ValueOf<Iterator>>::value, Otherwise, ValueOf<Iterator>>;

} // namespace detail
} // namespace cub
