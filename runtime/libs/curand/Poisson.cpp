// The limits between the methods, and the order in which columns are filled, are those that give a
// GPU's numbers.
#include "Poisson.h"

#include <cmath>

namespace cu2cpp::rng {

PoissonMethod poissonMethod(curandRngType_t type, double lambda) {
  const auto choose = [&](double leastForInversion) {
    if (lambda < leastForInversion)
      return PoissonMethod::Histogram;
    return lambda <= 8000 ? PoissonMethod::Inversion : PoissonMethod::Normal;
  };
  switch (type) {
  case CURAND_RNG_PSEUDO_MTGP32:
    return choose(32);
  case CURAND_RNG_QUASI_SOBOL32:
    return choose(10);
  case CURAND_RNG_QUASI_SOBOL64:
    return lambda < 2000 ? PoissonMethod::Inversion : PoissonMethod::Normal;
  default:
    return lambda < 2000 ? PoissonMethod::Histogram : PoissonMethod::Normal;
  }
}

PoissonMasses::PoissonMasses(double lambda) {
  for (unsigned number = 0;; ++number) {
    int sign = 0;
    const double mass = std::exp(number * std::log(lambda) - lambda - lgamma_r(number + 1, &sign));
    if (mass > 0)
      values.push_back(mass);
    else if (values.empty())
      ++first;
    else
      return;
  }
}

std::vector<curandDiscreteColumn_st> squareHistogram(PoissonMasses masses) {
  std::vector<double> &left = masses.values;
  const double full = 1.0 / double(left.size());
  std::vector<curandDiscreteColumn_st> columns;
  std::vector<unsigned> donors;
  for (unsigned i = 0; i < left.size(); ++i) {
    columns.push_back({(i + 1) * full, masses.first + i, masses.first + i});
    if (left[i] >= full)
      donors.push_back(i);
  }
  // Each sweep tops the short columns up from the last donor, which may then be short itself.
  for (bool toppedUp = true; toppedUp;) {
    toppedUp = false;
    for (unsigned i = 0; i < left.size() && !donors.empty(); ++i) {
      if (left[i] >= full)
        continue;
      const unsigned donor = donors.back();
      columns[i].bound = i * full + left[i];
      columns[i].above = masses.first + donor;
      left[donor] -= full - left[i];
      left[i] = full;
      toppedUp = true;
      if (left[donor] < full)
        donors.pop_back();
    }
  }
  return columns;
}

} // namespace cu2cpp::rng
