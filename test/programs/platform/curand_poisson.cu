// flags: -lcurand
// Poisson numbers are a GPU's, from each generator and by each of the methods that the mean selects.
#include "library_test.h"

#include <curand_kernel.h>

constexpr int kCount = 6;
unsigned *out;

void onHost(const char *name, curandRngType_t type, size_t count) {
  curandGenerator_t generator;
  curandCreateGenerator(&generator, type);
  for (const double mean : {0.5, 9.5, 10.0, 31.5, 32.0, 800.0, 1999.0, 2000.0, 5000.0, 20000.0}) {
    printf("%s, mean %g:", name, mean);
    const int status = curandGeneratePoisson(generator, out, count, mean);
    exactly("", status, out + count - kCount, kCount);
  }
  curandDestroyGenerator(generator);
}

template <class State> __global__ void discrete(curandDiscreteDistribution_t distribution, unsigned *out) {
  State state;
  curand_init(7, 1, 0, &state);
  for (int i = 0; i < kCount; ++i)
    out[i] = curand_discrete(&state, distribution);
}

__global__ void inFours(curandDiscreteDistribution_t distribution, double mean, unsigned *out) {
  curandStatePhilox4_32_10_t state;
  curand_init(7, 1, 0, &state);
  curand_normal_double(&state); // It leaves a spare one, which fours do not use.
  for (int i = 0; i < 2; ++i) {
    const uint4 four = distribution ? curand_discrete4(&state, distribution) : curand_poisson4(&state, mean);
    out[4 * i] = four.x, out[4 * i + 1] = four.y, out[4 * i + 2] = four.z, out[4 * i + 3] = four.w;
  }
}

template <class State> __global__ void direct(double mean, unsigned *out) {
  State state;
  curand_init(7, 1, 0, &state);
  for (int i = 0; i < kCount; ++i)
    out[i] = curand_poisson(&state, mean);
}

__global__ void quasi(unsigned *directions, curandDiscreteDistribution_t distribution, double mean, unsigned *out) {
  curandStateSobol32_t state;
  curand_init(directions, 100, &state);
  for (int i = 0; i < kCount; ++i)
    out[i] = distribution ? curand_discrete(&state, distribution) : curand_poisson(&state, mean);
}

template <class State> void onDevice(const char *name, curandDiscreteDistribution_t distribution, double mean) {
  discrete<State><<<1, 1>>>(distribution, out);
  exactly(name, 0, out, kCount);
  direct<State><<<1, 1>>>(mean, out);
  exactly("  with no table", 0, out, kCount);
}

int main() {
  out = room<unsigned>(100000);
  onHost("XORWOW", CURAND_RNG_PSEUDO_XORWOW, 5001);
  onHost("MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A, 90001);
  onHost("Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10, 1001);
  onHost("MTGP32", CURAND_RNG_PSEUDO_MTGP32, 1001);
  onHost("Sobol", CURAND_RNG_QUASI_SOBOL32, 1001);
  onHost("wide Sobol", CURAND_RNG_QUASI_SOBOL64, 1001);

  unsigned *directions = room<unsigned>(32);
  for (int i = 0; i < 32; ++i)
    directions[i] = 1u << (31 - i);
  for (const double mean : {4.0, 50.0, 64.0, 333.3, 1500.0, 2500.0, 5000.0, 90000.0}) {
    printf("-- mean %g\n", mean);
    curandDiscreteDistribution_t distribution;
    curandCreatePoissonDistribution(mean, &distribution);
    onDevice<curandState>("XORWOW", distribution, mean);
    onDevice<curandStateMRG32k3a>("MRG32k3a", distribution, mean);
    onDevice<curandStatePhilox4_32_10_t>("Philox", distribution, mean);
    for (const curandDiscreteDistribution_t table : {distribution, curandDiscreteDistribution_t()}) {
      quasi<<<1, 1>>>(directions, table, mean, out);
      exactly("Sobol", 0, out, kCount);
      inFours<<<1, 1>>>(table, mean, out);
      exactly("in fours", 0, out, 8);
    }
    curandDestroyDistribution(distribution);
  }
}
