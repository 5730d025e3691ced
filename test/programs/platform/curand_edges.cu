// flags: -lcurand
// What a change of seed, offset or order does to a generator that has been used, and the numbers of
// the two Mersenne Twisters.
#include "library_test.h"

#include <curand_kernel.h>

constexpr size_t kMost = 5200000; // More than one state of each of MT19937's subsequences.
unsigned *buffer;

struct Generator {
  curandGenerator_t handle;

  Generator(const char *what, curandRngType_t type) {
    printf("%d, %s:", type, what);
    curandCreateGenerator(&handle, type);
    if (type < CURAND_RNG_QUASI_DEFAULT) curandSetPseudoRandomGeneratorSeed(handle, 7);
  }
  ~Generator() { curandDestroyGenerator(handle), puts(""); }

  Generator &seed(unsigned long long value) { return curandSetPseudoRandomGeneratorSeed(handle, value), *this; }
  Generator &offset(unsigned long long value) { return curandSetGeneratorOffset(handle, value), *this; }
  Generator &order(curandOrdering_t value) { return curandSetGeneratorOrdering(handle, value), *this; }
  Generator &dimensions(unsigned count) { return curandSetQuasiRandomGeneratorDimensions(handle, count), *this; }
  Generator &generateSeeds() { return curandGenerateSeeds(handle), *this; }

  /// Prints a digest of so many words.
  Generator &bits(size_t count) {
    curandGenerate(handle, buffer, count);
    cudaDeviceSynchronize();
    unsigned hash = 0;
    for (size_t i = 0; i < count; ++i)
      hash = hash * 31 + buffer[i];
    return printf(" %08x", hash), *this;
  }
  /// Prints the last of so many numbers.
  template <class Real, class... Parameters>
  Generator &last(curandStatus_t (*generate)(curandGenerator_t, Real *, size_t, Parameters...), size_t count, Parameters... parameters) {
    Real *numbers = reinterpret_cast<Real *>(buffer);
    generate(handle, numbers, count, parameters...);
    cudaDeviceSynchronize();
    return printf(" %.3f", double(numbers[count - 1])), *this;
  }
  Generator &normals(size_t count) { return last(curandGenerateNormal, count, 0.f, 1.f); }
  Generator &doubles(size_t count) { return last(curandGenerateUniformDouble, count); }
};

void changes() {
  for (curandRngType_t type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_MT19937}) {
    Generator("the same seed again", type).bits(8).seed(7).bits(8);
    Generator("another seed", type).bits(3).bits(6).seed(8).bits(8).offset(0).bits(8);
    Generator("another seed after other kinds", type).normals(6).doubles(5).seed(8).bits(8);
    Generator("seeds made between draws", type).offset(5).bits(9).generateSeeds().bits(8);
  }
  Generator("another order", CURAND_RNG_PSEUDO_PHILOX4_32_10).bits(8).order(CURAND_ORDERING_PSEUDO_LEGACY).bits(8);
  Generator("other dimensions", CURAND_RNG_QUASI_SOBOL32).bits(8).dimensions(2).bits(8).generateSeeds().bits(4).offset(0).bits(4);
}

void twisters() {
  for (curandRngType_t type : {CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_PSEUDO_MT19937})
    Generator("each kind", type).bits(3).normals(3).doubles(3).last(curandGenerateUniform, 5)
        .last(curandGenerateLogNormalDouble, 3, 0., 1.).bits(kMost).normals(1100001).bits(5);
  const curandRngType_t mtgp = CURAND_RNG_PSEUDO_MTGP32;
  Generator("the legacy order", mtgp).order(CURAND_ORDERING_PSEUDO_LEGACY).seed(5ULL << 32 | 7).bits(70000);
  Generator("another seed after whole rounds", mtgp).bits(2 * 192 * 256).seed(8).bits(8);
  Generator("another seed within a round", mtgp).bits(8).seed(8).bits(8).bits(192 * 256 - 16).bits(8).bits(100000);
  Generator("seeds made within a round", mtgp).bits(60000).generateSeeds().bits(100000);
}

__global__ void drawPoisson(unsigned *out) {
  curandState state;
  curand_init(1, threadIdx.x, 0, &state);
  out[threadIdx.x] = curand_poisson(&state, 5000);
}

int main() {
  buffer = room<unsigned>(kMost);
  SECTION(changes);
  SECTION(twisters);
  drawPoisson<<<1, 6>>>(buffer);
  exactly("Poisson numbers with a large mean", 0, buffer, 6);
}
