// Arrays whose element type is an argument, and the four types that arithmetic is done in.
#pragma once

#include <cu2cpp/accesses.h>
#include <library_types.h>
#include <vector_types.h>

#include <array>
#include <complex>
#include <cstddef>
#include <cstring>

namespace cu2cpp {

/// Holds any element exactly.
using Number = std::complex<double>;

/// The type that does arithmetic for the API's element type T.
template <class T>
using Value = std::conditional_t<std::is_same_v<T, float2>, std::complex<float>,
                                 std::conditional_t<std::is_same_v<T, double2>, Number, T>>;

template <class T> constexpr bool kIsComplex = !std::is_arithmetic_v<T>;

template <class T>
constexpr cudaDataType kDataType = kIsComplex<T> ? (sizeof(T) == 8 ? CUDA_C_32F : CUDA_C_64F)
                                                 : (sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F);

template <class T> Value<T> *values(T *elements) { return reinterpret_cast<Value<T> *>(elements); }
template <class T> const Value<T> *values(const T *elements) {
  return reinterpret_cast<const Value<T> *>(elements);
}

template <class W> W conjugate(W value) {
  if constexpr (kIsComplex<W>)
    return std::conj(value);
  else
    return value;
}

template <class W> W valueAs(Number value) {
  if constexpr (kIsComplex<W>)
    return W(value);
  else
    return W(value.real());
}

/// Zero for a type that the libraries cannot read.
size_t elementBytes(cudaDataType type);

inline bool isComplex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F; }

/// Calls `work` with a zero of the narrowest of float, double and their complex forms that holds
/// every value of `type`.
template <class Work> void withArithmetic(cudaDataType type, const Work &work) {
  if (type == CUDA_C_64F)
    work(Number());
  else if (type == CUDA_C_32F)
    work(std::complex<float>());
  else if (type == CUDA_R_64F || type == CUDA_R_32I)
    work(0.0);
  else
    work(0.0F);
}

/// Elements of one type, evenly spaced.
struct Elements {
  void *data;
  cudaDataType type;
  ptrdiff_t step = 1;

  Elements(const void *data, cudaDataType type, ptrdiff_t step = 1)
      : data(const_cast<void *>(data)), type(type), step(step) {}

  /// The same elements, less the first `count`.
  Elements from(ptrdiff_t count) const {
    return {static_cast<char *>(data) + count * step * ptrdiff_t(elementBytes(type)), type, step};
  }

  /// W is a type that withArithmetic() gives, and is complex only if the elements are, or for read.
  template <class W> void read(W *out, size_t count) const;
  /// Rounds to nearest, and saturates integers and 8-bit floats.
  template <class W> void write(const W *in, size_t count) const;

  Number first() const {
    Number value;
    read(&value, 1);
    return value;
  }
};

/// An argument such as alpha. On the host it is read at the call; on the device, when the work
/// runs.
class Scalar {
public:
  Scalar(const void *source, cudaDataType type, bool onDevice)
      : device_(onDevice ? source : nullptr), type_(type) {
    if (onDevice)
      return;
    declareHostAccess("a scalar in host pointer mode", Use::Read, source, elementBytes(type));
    std::memcpy(copy_.data(), source, elementBytes(type));
  }

  bool isOnDevice() const { return device_ != nullptr; }
  cudaDataType type() const { return type_; }
  const void *address() const { return device_ ? device_ : copy_.data(); }
  Number value() const { return Elements(address(), type_).first(); }
  /// For use at the call, where a value on the device is not known yet.
  bool isKnownToBe(double wanted) const;

private:
  std::array<double, 2> copy_{};
  const void *device_;
  cudaDataType type_;
};

} // namespace cu2cpp
