// Conversions between stored elements and the types that do arithmetic.
#include "common/Elements.h"
#include "common/Work.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace cu2cpp {
namespace {

/// Calls `work` with `data` as a pointer to its type, if that is one that we know.
template <class Work> void withPointer(void *data, cudaDataType type, const Work &work) {
  switch (type) {
  case CUDA_R_32F:
    return work(static_cast<float *>(data));
  case CUDA_R_64F:
    return work(static_cast<double *>(data));
  case CUDA_C_32F:
    return work(static_cast<std::complex<float> *>(data));
  case CUDA_C_64F:
    return work(static_cast<Number *>(data));
  case CUDA_R_16F:
    return work(static_cast<__half *>(data));
  case CUDA_R_16BF:
    return work(static_cast<__nv_bfloat16 *>(data));
  case CUDA_R_8F_E4M3:
    return work(static_cast<__nv_fp8_e4m3 *>(data));
  case CUDA_R_8F_E5M2:
    return work(static_cast<__nv_fp8_e5m2 *>(data));
  case CUDA_R_8I:
    return work(static_cast<int8_t *>(data));
  case CUDA_R_32I:
    return work(static_cast<int32_t *>(data));
  default:
    return;
  }
}

template <class T> constexpr bool kIsPair = requires(T value) { value.imag(); };
template <class T> constexpr bool kIsSmallFloat = std::is_class_v<T> && !kIsPair<T>;

template <class To, class From> To convert(From value) {
  if constexpr (kIsSmallFloat<From>)
    return convert<To>(float(value));
  else if constexpr (kIsPair<From> && !kIsPair<To>)
    return convert<To>(value.real());
  else if constexpr (kIsSmallFloat<To>)
    return To(float(value));
  else if constexpr (std::is_integral_v<To>)
    return To(std::fmin(std::fmax(std::rint(double(value)), std::numeric_limits<To>::min()),
                        std::numeric_limits<To>::max()));
  else
    return To(value);
}

} // namespace

size_t elementBytes(cudaDataType type) {
  size_t bytes = 0;
  withPointer(nullptr, type, [&](auto *elements) { bytes = sizeof *elements; });
  return bytes;
}

bool Scalar::isKnownToBe(double wanted) const {
  const DefaultFloatEnvironment environment; // Or a subnormal number might pass for zero.
  return !device_ && value() == wanted;
}

template <class W> void Elements::read(W *out, size_t count) const {
  withPointer(data, type, [&, step = step](const auto *in) {
    for (ptrdiff_t i = 0; i < ptrdiff_t(count); ++i)
      out[i] = convert<W>(in[i * step]);
  });
}

template <class W> void Elements::write(const W *in, size_t count) const {
  withPointer(data, type, [&, step = step]<class Stored>(Stored *out) {
    for (ptrdiff_t i = 0; i < ptrdiff_t(count); ++i)
      out[i * step] = convert<Stored>(in[i]);
  });
}

template void Elements::read(float *, size_t) const;
template void Elements::read(double *, size_t) const;
template void Elements::read(std::complex<float> *, size_t) const;
template void Elements::read(Number *, size_t) const;
template void Elements::write(const float *, size_t) const;
template void Elements::write(const double *, size_t) const;
template void Elements::write(const std::complex<float> *, size_t) const;
template void Elements::write(const Number *, size_t) const;

} // namespace cu2cpp
