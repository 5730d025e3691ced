// The inverse of the Poisson distribution function.
#include <cu2cpp/random/distributions.h>

#include <algorithm>
#include <cmath>

namespace cu2cpp::random {

unsigned poissonQuantile(double quantile, double lambda) {
  constexpr double kLargestForSum = 500, kLargestQuantile = 1 - 1e-12;
  quantile = std::min(quantile, kLargestQuantile);
  if (lambda > kLargestForSum) {
    // The Cornish-Fisher expansion, which is off by about 1 / lambda.
    const double z = math::normcdfinv(quantile), root = std::sqrt(lambda);
    return unsigned(lambda + root * z + (z * z + 2) / 6 - (z * z * z + 2 * z) / (72 * root));
  }
  unsigned count = 0;
  for (double term = std::exp(-lambda), sum = term; sum < quantile; sum += term)
    term *= lambda / ++count;
  return count;
}

} // namespace cu2cpp::random
