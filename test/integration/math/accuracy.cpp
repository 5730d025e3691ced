// Compares the device's math, run in vector loops, with the C library's in long double, and fails
// where it misses CUDA's documented bounds. The argument is the number of random inputs.
#include "loop.h"

#include <cstdio>
#include <limits>
#include <random>
#include <vector>

using Long = long double;
namespace device = cu2cpp::device;
constexpr Long kPi = 3.14159265358979323846264338327950288L;

static Long exactSinpi(Long x) {
  const Long rest = std::remainder(x, 2.0L), size = std::fabs(rest);
  return size == 0 || size == 1 ? std::copysign(0.0L, x)
                                : std::copysign(std::sin(kPi * std::fmin(size, 1 - size)), rest);
}
static Long exactCospi(Long x) { return exactSinpi(0.5L - std::fabs(std::remainder(x, 2.0L))); }
/// Corrects for the rounding of the argument, which the tail magnifies.
static Long exactNormcdf(Long x) {
  constexpr Long high = 0xb504f333f9de6484p-64L, low = 0x597d89b3754abe9fp-128L;
  const Long t = -x * high, lost = std::fabs(x) < 40 ? std::fma(-x, high, -t) - x * low : 0;
  return std::erfc(t) / 2 - lost * std::exp(-t * t) / std::sqrt(kPi);
}
static Long exactMin(Long x, Long y) {
  return x == y ? (std::signbit(x) ? x : y) : std::isnan(x) || y < x ? y : x;
}

// The name, the bounds in ulps for float and double, the device's call, and the reference.
#define STANDARD(define, name, single, twice)                                                      \
  define(name, single, twice, device::name(x), std::name(x))
#define BINARY(define, name, single, twice)                                                        \
  define(name, single, twice, device::name(x, y), std::name(x, y))
// clang-format off
#define FUNCTIONS(define) \
  STANDARD(define, exp, 2, 1) STANDARD(define, exp2, 2, 1) STANDARD(define, expm1, 1, 1) \
  STANDARD(define, log, 1, 1) STANDARD(define, log2, 1, 1) STANDARD(define, log10, 2, 1) \
  STANDARD(define, log1p, 1, 1) STANDARD(define, cbrt, 1, 1) \
  STANDARD(define, sinh, 3, 2) STANDARD(define, cosh, 2, 1) STANDARD(define, tanh, 2, 1) \
  STANDARD(define, erf, 2, 2) STANDARD(define, erfc, 4, 5) \
  STANDARD(define, sin, 2, 2) STANDARD(define, cos, 2, 2) STANDARD(define, tan, 4, 2) \
  STANDARD(define, asin, 2, 2) STANDARD(define, acos, 2, 2) STANDARD(define, atan, 2, 2) \
  STANDARD(define, floor, 0, 0) STANDARD(define, ceil, 0, 0) STANDARD(define, trunc, 0, 0) \
  STANDARD(define, rint, 0, 0) STANDARD(define, round, 0, 0) \
  BINARY(define, pow, 4, 2) BINARY(define, atan2, 3, 2) BINARY(define, hypot, 3, 2) \
  BINARY(define, fmod, 0, 0) \
  define(fmin, 0, 0, device::fmin(x, y), exactMin(x, y)) \
  define(fmax, 0, 0, device::fmax(x, y), -exactMin(-x, -y)) \
  define(sqrt, 0, 0, device::sqrt(x), Long(std::sqrt(double(x)))) \
  define(exp10, 2, 1, device::exp10(x), exp10l(x)) \
  define(rsqrt, 2, 1, rsqrt(x), 1 / std::sqrt(x)) \
  define(sinpi, 1, 2, sinpi(x), exactSinpi(x)) \
  define(cospi, 1, 2, cospi(x), exactCospi(x)) \
  define(normcdf, 5, 5, normcdf(x), exactNormcdf(x))
// clang-format on

#define LOOPS(name, single, twice, call, exact) LOOP(name, float, call) LOOP(name, double, call)
FUNCTIONS(LOOPS)

template <class F> struct Inputs {
  std::vector<F> xs, ys;

  explicit Inputs(int count) {
    using Limits = std::numeric_limits<F>;
    // The last two are the float and the double that come closest to a multiple of pi / 2.
    std::vector<F> edges = {0,
                            0.5,
                            1,
                            1.5,
                            2,
                            2.5,
                            3,
                            10,
                            Limits::denorm_min(),
                            Limits::min(),
                            Limits::max(),
                            Limits::infinity(),
                            Limits::quiet_NaN(),
                            1 / Limits::epsilon() + 1,
                            F(kPi),
                            F(kPi / 2),
                            F(0x1.f37c8ap+95),
                            F(0x1.6ac5b262ca1ffp+849)};
    for (size_t i = edges.size(); i-- > 0;)
      edges.push_back(-edges[i]);
    for (const F x : edges)
      for (const F y : edges)
        add(x, y);
    for (int i = 0; i < count; ++i) {
      const F x = random(), y = random();
      // A third of the powers are spread over the whole range of results.
      add(x, i % 3 ? y : F(uniform() * Limits::max_exponent / std::log2(std::fabs(x))));
    }
  }

private:
  void add(F x, F y) {
    xs.push_back(x);
    ys.push_back(y);
  }
  Long uniform() { return int64_t(engine_()) * 0x1p-63L; }
  F random() {
    const uint64_t bits = engine_();
    if (bits % 4 == 0)
      return cu2cpp::math::fromBits<F>(cu2cpp::math::Bits<F>(engine_()));
    if (bits % 16 == 1)
      return F(int64_t(std::ldexp(uniform(), int(bits / 16 % 50))) * (kPi / 2));
    return F(std::ldexp(uniform(), bits % 2 ? int(bits / 16 % 12) - 1 : int(bits / 16 % 3)));
  }

  std::mt19937_64 engine_{1};
};

/// How many values lie between the two. A zero of the wrong sign is far off.
template <class F> double distance(F a, F b) {
  if (std::isnan(a) || std::isnan(b))
    return std::isnan(a) && std::isnan(b) ? 0 : HUGE_VAL;
  const auto first = cu2cpp::math::bitsOf(a), second = cu2cpp::math::bitsOf(b);
  return double(first > second ? first - second : second - first);
}

template <class F>
bool check(const char *name, int bound, const Inputs<F> &inputs,
           void (*loop)(const F *, const F *, F *, int), Long (*exact)(Long, Long)) {
  std::vector<F> results(inputs.xs.size());
  loop(inputs.xs.data(), inputs.ys.data(), results.data(), int(results.size()));
  double worst = -1;
  size_t at = 0;
  for (size_t i = 0; i < results.size(); ++i) {
    const double error = distance(results[i], F(exact(inputs.xs[i], inputs.ys[i])));
    if (error > worst) {
      worst = error;
      at = i;
    }
  }
  std::printf("%s %s/%zu: %g ulps of %d allowed, at %a, %a\n", worst > bound ? "FAIL" : "ok", name,
              8 * sizeof(F), worst, bound, inputs.xs[at], inputs.ys[at]);
  return worst <= bound;
}

int main(int argc, char **argv) {
  const int count = argc > 1 ? std::atoi(argv[1]) : 20000;
  const Inputs<float> floats(count);
  const Inputs<double> doubles(count);
  bool passed = true;
#define CHECK(name, single, twice, call, exact)                                                    \
  {                                                                                                \
    const auto reference = [](Long x, [[maybe_unused]] Long y) { return exact; };                  \
    passed &= check(#name, single, floats, loop_##name##_float, reference);                        \
    passed &= check(#name, twice, doubles, loop_##name##_double, reference);                       \
  }
  FUNCTIONS(CHECK)
  return passed ? 0 : 1;
}
