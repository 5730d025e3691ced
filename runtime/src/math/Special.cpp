// CUDA's special functions, with its results at and beyond the ends of their domains.
#include <cu2cpp/math/library.h>

#include <boost/math/special_functions/erf.hpp>

#include <cmath>
#include <limits>
#include <numbers>
#include <span>

namespace cu2cpp::inline v1::math {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr long double kSqrtTwo = std::numbers::sqrt2_v<long double>;

namespace policies = boost::math::policies;
using Quiet = policies::policy<policies::domain_error<policies::ignore_error>,
                               policies::overflow_error<policies::ignore_error>>;

} // namespace

double erfinv(double x) noexcept {
  if (x == 0 || std::isnan(x))
    return x;
  return boost::math::erf_inv(x, Quiet());
}

double erfcinv(double x) noexcept { return std::isnan(x) ? x : boost::math::erfc_inv(x, Quiet()); }

double erfcx(double x) noexcept {
  if (x < 30) {
    const double square = x * x;
    if (square > 1000)
      return kInfinity;
    const long double lost = std::fma(x, x, -square);
    return static_cast<double>(std::exp(static_cast<long double>(square)) * (1 + lost) *
                               std::erfc(static_cast<long double>(x)));
  }
  // Laplace's continued fraction, which converges quickly this far out.
  long double fraction = x;
  for (int term = 10; term > 0; --term)
    fraction = x + term / (2 * fraction);
  return static_cast<double>(std::numbers::inv_sqrtpi_v<long double> / fraction);
}

double normcdfinv(double x) noexcept {
  return x == 0.5 ? 0 : static_cast<double>(-kSqrtTwo * erfcinv(2 * x));
}

double rcbrt(double x) noexcept {
  return static_cast<double>(1 / std::cbrt(static_cast<long double>(x)));
}

double besselI(int order, double x) noexcept {
  if (std::isnan(x))
    return kNan;
  // Both orders overflow near 714.
  const long double size = std::cyl_bessel_il(order, std::fmin(std::fabs(x), 800));
  return std::copysign(static_cast<double>(size), order == 0 ? 1 : x);
}

double length(int count, const double *parts, bool reciprocal) noexcept {
  long double squares = 0;
  for (const double part : std::span(parts, count > 0 ? count : 0)) {
    if (std::isinf(part))
      return reciprocal ? 0 : kInfinity;
    squares += static_cast<long double>(part) * part;
  }
  const long double root = std::sqrt(squares);
  return static_cast<double>(reciprocal ? 1 / root : root);
}

} // namespace cu2cpp::inline v1::math
