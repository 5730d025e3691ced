// Tables that turn uniform numbers into Poisson numbers, and which of them a GPU uses when.
#pragma once

#include <curand.h>

#include <vector>

namespace cu2cpp::rng {

enum class PoissonMethod {
  Histogram, ///< One look at a square histogram.
  Inversion, ///< A search of the cumulative probabilities, which keeps the order of the words.
  Normal,    ///< A normal number, rounded.
};

PoissonMethod poissonMethod(curandRngType_t type, double lambda);

/// The probabilities of the numbers from `first` on, as far as a double can tell them from zero.
struct PoissonMasses {
  explicit PoissonMasses(double lambda);

  unsigned first = 0;
  std::vector<double> values;
};

/// Marsaglia's square histogram: a column for each number, which it shares with one other.
std::vector<curandDiscreteColumn_st> squareHistogram(PoissonMasses masses);

} // namespace cu2cpp::rng
