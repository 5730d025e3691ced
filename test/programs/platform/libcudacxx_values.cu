// cuda::std's complex, optional and variant are not std's, and what is computed from them stays theirs.
#include <cuda/std/complex>
#include <cuda/std/optional>
#include <cuda/std/variant>

#include <cassert>
#include <complex>
#include <optional>
#include <variant>

namespace cs = cuda::std;

template <class T> constexpr bool kIsCudas = false;
template <class T> constexpr bool kIsCudas<std::complex<T>> = false;
template <class T> constexpr bool kIsCudas<cs::complex<T>> = true;
template <class T> constexpr bool kIsCudas<std::optional<T>> = false;
template <class T> constexpr bool kIsCudas<cs::optional<T>> = true;
template <class... T> constexpr bool kIsCudas<std::variant<T...>> = false;
template <class... T> constexpr bool kIsCudas<cs::variant<T...>> = true;

static_assert(alignof(cs::complex<float>) == 8 && alignof(cs::complex<double>) == 16);
static_assert(cs::variant_size_v<cs::variant<int, float>> == 2);

__host__ __device__ void checkComplex() {
  cs::complex<float> z(3, 4);
  static_assert(kIsCudas<decltype(z * z + 1.f)> && kIsCudas<decltype(cs::exp(-z))> &&
                kIsCudas<decltype(pow(z, 2.f))> && kIsCudas<decltype(cs::polar(1., 0.))>);
  assert(cs::abs(z) == 5 && z * conj(z) == 25.f && 2.f * z / 2.f == z && cs::sqrt(4.f) == 2);
  (z += 1.f) *= cs::complex<float>(0, 1);
  const cs::complex<double> wide = z;
  assert(wide.real() == -4 && wide.imag() == 4);
  z = {1, 2};
  z = z.imag();
  assert(z == cs::complex<float>(2));
}

__host__ __device__ void checkOptional() {
  cs::optional<int> none, zero = 0, two = cs::make_optional(2);
  assert(none == cs::nullopt && none < zero && zero < two && two == 2 && none != zero);
  const cs::optional<bool> flag = zero, absent = none;
  assert(flag.has_value() && !*flag && !absent);
  cs::optional<bool> assigned;
  assigned = zero;
  assert(assigned == flag);
  none = 5;
  two = {};
  zero = cs::nullopt;
  assert(*none == 5 && !two && zero.value_or(7) == 7);
}

__host__ __device__ void checkVariant() {
  cs::variant<int, float> number = 1.5f, other = number;
  assert(number.index() == 1 && cs::get<float>(number) == 1.5f && other == number);
  number = 3;
  assert(cs::visit([](auto value) { return int(2 * value); }, number) == 6);
  assert(cs::holds_alternative<int>(number) && !cs::get_if<float>(&number));
}

__global__ void check() {
  checkComplex();
  checkOptional();
  checkVariant();
}

int main() {
  checkComplex();
  checkOptional();
  checkVariant();
  const std::complex<double> hosts = cs::complex<double>(std::complex<double>(1, 2));
  assert(hosts.imag() == 2);
  check<<<1, 1>>>();
  return cudaDeviceSynchronize() != cudaSuccess;
}
