// Poisson numbers by inversion and by rejection.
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

int poissonTrial(float proposal, float test, double lambda) {
  // The candidate's distribution function is the square of a logistic one. Its slope and offset are
  // least-squares fits to the uniform numbers at which a GPU's candidate changes.
  constexpr double kEnvelope = 1.3;
  const double r = 1 / std::sqrt(lambda);
  const double slope = 2.536306e-4 + r * (1.4324795 + r * r * 0.08898686);
  const double offset = 0.94201435 + r * (0.21098707 + r * r * 0.2126105);
  const auto distribution = [&](double x) {
    return std::pow(1 + std::exp(slope * (lambda - x) - offset), -2);
  };
  const double number =
      std::floor(lambda - (std::log(1 / std::sqrt(double(proposal)) - 1) + offset) / slope);
  if (!std::isfinite(number))
    return -1;
  int sign = 0;
  const double mass = std::exp(number * std::log(lambda) - lambda - lgamma_r(number + 1, &sign));
  const double bound = kEnvelope * (distribution(number + 1) - distribution(number));
  return test * bound < mass ? int(number) : -1;
}

} // namespace cu2cpp::random
