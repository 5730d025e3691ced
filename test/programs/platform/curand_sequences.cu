// flags: -lcurand
// The generators that give a GPU's numbers do so across calls, offsets, distributions and skips.
#include "library_test.h"

#include <curand_kernel.h>

template <class State> __global__ void skip(unsigned *bits, double *reals) {
  State state;
  curand_init(0xfedcba9876543210, threadIdx.x * 0x123456789abcull, threadIdx.x * 0xabcdef012345ull, &state);
  skipahead(1000003, &state);
  skipahead_sequence(3, &state);
  bits[threadIdx.x] = curand(&state);
  if (threadIdx.x != 5)
    return;
  reals[0] = curand_uniform(&state), reals[1] = curand_uniform_double(&state);
  reals[2] = curand_normal(&state), reals[3] = curand_normal_double(&state);
  reals[4] = curand_normal(&state), reals[5] = curand_normal_double(&state);
  reals[6] = curand_log_normal(&state, 1, 0.5f), reals[7] = curand_normal2(&state).y;
  reals[8] = curand_poisson(&state, 7);
}

template <class State> void onDevice(const char *name) {
  unsigned *bits = room<unsigned>(64);
  double *reals = room<double>(9);
  skip<State><<<1, 64>>>(bits, reals);
  digest(name, int(sizeof(State)), bits, 64);
  show("  distributions", 0, reals, 9);
}

__global__ void sobol(unsigned *directions, unsigned *bits) {
  curandStateScrambledSobol32 state;
  curand_init(directions, 0x1234u, 77u * threadIdx.x, &state);
  curand(&state);
  skipahead(5u, &state);
  bits[threadIdx.x] = curand(&state);
}

void fromHost(const char *name, curandRngType_t type, unsigned long long offset) {
  const size_t count = 300006;
  static unsigned *bits = room<unsigned>(count);
  static float *singles = room<float>(count);
  static double *doubles = room<double>(count);
  curandGenerator_t generator;
  curandCreateGenerator(&generator, type);
  if (type == CURAND_RNG_QUASI_SOBOL32)
    curandSetQuasiRandomGeneratorDimensions(generator, 3);
  else
    curandSetPseudoRandomGeneratorSeed(generator, 0x1234500000077);
  curandSetGeneratorOffset(generator, offset);
  printf("%s from %llu\n", name, offset);
  digest("  bits", curandGenerate(generator, bits, count), bits, count);
  show("  uniform", curandGenerateUniform(generator, singles, count), singles + count - 4, 4);
  digest("  bits", curandGenerate(generator, bits, 9), bits, 9);
  curandSetGeneratorOffset(generator, offset);
  show("  double", curandGenerateUniformDouble(generator, doubles, count), doubles + count - 4, 4);
  curandSetGeneratorOffset(generator, offset);
  show("  normal", curandGenerateNormal(generator, singles, count, 3, 2), singles + count - 4, 4);
  show("  normal", curandGenerateNormal(generator, singles, count, 3, 2), singles + count - 4, 4);
  curandSetGeneratorOffset(generator, offset);
  show("  log-normal", curandGenerateLogNormalDouble(generator, doubles, count, 1, 0.5), doubles + count - 4, 4);
  for (const double lambda : {4.0, 3000.0}) {
    curandGeneratePoisson(generator, bits, count, lambda);
    cudaDeviceSynchronize();
    double mean = 0, variance = 0;
    for (size_t i = 0; i < count; ++i)
      mean += double(bits[i]) / count, variance += (bits[i] - lambda) * (bits[i] - lambda) / count;
    printf("  Poisson %d %d\n", fabs(mean - lambda) < 0.01 * sqrt(lambda), fabs(variance / lambda - 1) < 0.02);
  }
  STATUS(curandGenerateNormal(generator, singles, 5, 0, 1));
  STATUS(curandSetQuasiRandomGeneratorDimensions(generator, 0));
  curandDestroyGenerator(generator);
}

__global__ void discrete(curandDiscreteDistribution_t distribution, unsigned *sum) {
  curandStatePhilox4_32_10_t state;
  curand_init(1, threadIdx.x, 0, &state);
  for (int i = 0; i < 100; ++i)
    atomicAdd(sum, curand_discrete(&state, distribution) + curand_discrete4(&state, distribution).w);
}

void poissonMean() {
  curandDiscreteDistribution_t distribution;
  unsigned *sum = listed<unsigned>({0});
  STATUS(curandCreatePoissonDistribution(-1, &distribution));
  STATUS(curandCreatePoissonDistribution(30, &distribution));
  discrete<<<1, 100>>>(distribution, sum);
  cudaDeviceSynchronize();
  printf("mean %.0f\n", *sum / 20000.0);
  STATUS(curandDestroyDistribution(distribution));
}

int main() {
  poissonMean();
  onDevice<curandState>("XORWOW");
  onDevice<curandStatePhilox4_32_10_t>("Philox");
  onDevice<curandStateMRG32k3a>("MRG32k3a");

  curandDirectionVectors32_t *directions;
  curandDirectionVectors64_t *wide;
  digest("directions", 0, (curandGetDirectionVectors32(&directions, CURAND_DIRECTION_VECTORS_32_JOEKUO6), directions[0]), 3667 * 32);
  curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
  printf("wide directions %016llx\n", wide[100][63]);
  unsigned *copy = room<unsigned>(32), *bits = room<unsigned>(16);
  cudaMemcpy(copy, directions[9], sizeof directions[9], cudaMemcpyDefault);
  sobol<<<1, 16>>>(copy, bits);
  digest("Sobol", 0, bits, 16);

  for (const unsigned long long offset : {0, 1000003}) {
    fromHost("XORWOW", CURAND_RNG_PSEUDO_XORWOW, offset);
    fromHost("Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10, offset);
    fromHost("MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A, offset);
    fromHost("Sobol", CURAND_RNG_QUASI_SOBOL32, offset);
  }
}
