// cuRAND's host entry points: they check arguments and hand the work to an engine.
#include "Engine.h"
#include "common/Work.h"

#include <curand_kernel.h>

#include <cmath>
#include <cstring>

using namespace cu2cpp;
using namespace cu2cpp::rng;

struct curandGenerator_st {
  Options options;
  bool onHost = false;
  cudaStream_t stream = nullptr;
  /// Made on first use, and dropped when an option changes. Queued work keeps it alive.
  std::shared_ptr<Engine> engine;
};

namespace {

constexpr size_t kNumbersPerTask = 16384;

bool isPoissonMean(double lambda) {
  constexpr double kLargest = 400000;
  return lambda > 0 && lambda <= kLargest;
}

bool isQuasi(curandGenerator_t generator) {
  return generator->options.type >= CURAND_RNG_QUASI_DEFAULT;
}

bool isTwister(curandGenerator_t generator) {
  const curandRngType_t type = generator->options.type;
  return type == CURAND_RNG_PSEUDO_MTGP32 || type == CURAND_RNG_PSEUDO_MT19937;
}

curandStatus_t create(curandGenerator_t *generator, curandRngType_t type, bool onHost) {
  switch (type) {
  case CURAND_RNG_PSEUDO_DEFAULT:
    return create(generator, CURAND_RNG_PSEUDO_XORWOW, onHost);
  case CURAND_RNG_QUASI_DEFAULT:
    return create(generator, CURAND_RNG_QUASI_SOBOL32, onHost);
  case CURAND_RNG_PSEUDO_XORWOW:
  case CURAND_RNG_PSEUDO_MRG32K3A:
  case CURAND_RNG_PSEUDO_MTGP32:
  case CURAND_RNG_PSEUDO_MT19937:
  case CURAND_RNG_PSEUDO_PHILOX4_32_10:
  case CURAND_RNG_QUASI_SOBOL32:
  case CURAND_RNG_QUASI_SOBOL64:
    if (!generator)
      return CURAND_STATUS_INITIALIZATION_FAILED;
    *generator = new curandGenerator_st{{.type = type}, onHost, nullptr, nullptr};
    return CURAND_STATUS_SUCCESS;
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
    reportUnsupported("cuRAND's scrambled Sobol generator");
    return CURAND_STATUS_TYPE_ERROR;
  default:
    return CURAND_STATUS_TYPE_ERROR;
  }
}

template <class T>
curandStatus_t setOption(curandGenerator_t generator, T Options::*option, T value) {
  generator->options.*option = value;
  generator->engine = nullptr;
  return CURAND_STATUS_SUCCESS;
}

bool allowsCount(curandGenerator_t generator, Kind kind, size_t count) {
  const curandRngType_t type = generator->options.type;
  const bool inPairs = (kind == Kind::Normal || kind == Kind::NormalDouble) &&
                       (type == CURAND_RNG_PSEUDO_XORWOW || type == CURAND_RNG_PSEUDO_MRG32K3A);
  return count % (inPairs ? 2 : generator->options.dimensions) == 0;
}

/// Queues the drawing of `count` numbers, and then `finish` on each range of them.
curandStatus_t generate(curandGenerator_t generator, Kind kind, void *out, size_t count,
                        const RangeWork &finish = {}) {
  if (const curandStatus_t status = curandGenerateSeeds(generator))
    return status;
  if (!allowsCount(generator, kind, count))
    return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  auto work = [=, engine = generator->engine] {
    engine->fill(kind, out, count);
    if (finish)
      forRanges(count, kNumbersPerTask, finish);
  };
  if (generator->onHost)
    work();
  else if (!submit(generator->stream, work))
    return CURAND_STATUS_PREEXISTING_FAILURE;
  return CURAND_STATUS_SUCCESS;
}

template <bool Exponentiate, class Real>
curandStatus_t generateNormal(curandGenerator_t generator, Real *out, size_t count, Real mean,
                              Real deviation) {
  const Kind kind = std::is_same_v<Real, float> ? Kind::Normal : Kind::NormalDouble;
  return generate(generator, kind, out, count, [=](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const Real value = mean + deviation * out[i];
      out[i] = Exponentiate ? std::exp(value) : value;
    }
  });
}

} // namespace

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type) {
  return create(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type) {
  return create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  delete generator;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetVersion(int *version) {
  if (!version)
    return CURAND_STATUS_OUT_OF_RANGE;
  *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  generator->stream = stream;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  return isQuasi(generator) ? CURAND_STATUS_TYPE_ERROR : setOption(generator, &Options::seed, seed);
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  return isTwister(generator) ? CURAND_STATUS_TYPE_ERROR
                              : setOption(generator, &Options::offset, offset);
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  const curandRngType_t type = generator->options.type;
  if (ordering == CURAND_ORDERING_PSEUDO_SEEDED && type == CURAND_RNG_PSEUDO_XORWOW)
    reportUnsupported("CURAND_ORDERING_PSEUDO_SEEDED");
  const bool pseudo = ordering == CURAND_ORDERING_PSEUDO_DEFAULT ||
                      ordering == CURAND_ORDERING_PSEUDO_LEGACY ||
                      ordering == CURAND_ORDERING_PSEUDO_BEST ||
                      (ordering == CURAND_ORDERING_PSEUDO_DYNAMIC && !generator->onHost);
  if (isQuasi(generator) ? ordering != CURAND_ORDERING_QUASI_DEFAULT : !pseudo)
    return CURAND_STATUS_OUT_OF_RANGE;
  return setOption(generator, &Options::ordering, ordering);
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned dimensions) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (!isQuasi(generator))
    return CURAND_STATUS_TYPE_ERROR;
  if (dimensions > kSobolDimensions)
    reportUnsupported("a Sobol sequence of more than " + std::to_string(kSobolDimensions) +
                      " dimensions");
  if (dimensions == 0 || dimensions > kSobolDimensions)
    return CURAND_STATUS_OUT_OF_RANGE;
  return setOption(generator, &Options::dimensions, dimensions);
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (!generator->engine)
    generator->engine =
        (isQuasi(generator) ? makeSobolEngine : makePseudoEngine)(generator->options);
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *out, size_t count) {
  if (generator && generator->options.type == CURAND_RNG_QUASI_SOBOL64)
    return CURAND_STATUS_TYPE_ERROR;
  return generate(generator, Kind::Bits, out, count);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long *out,
                                      size_t count) {
  if (generator && generator->options.type != CURAND_RNG_QUASI_SOBOL64)
    return CURAND_STATUS_TYPE_ERROR;
  return generate(generator, Kind::Bits, out, count);
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *out, size_t count) {
  return generate(generator, Kind::Uniform, out, count);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *out, size_t count) {
  return generate(generator, Kind::UniformDouble, out, count);
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *out, size_t count,
                                    float mean, float deviation) {
  return generateNormal<false>(generator, out, count, mean, deviation);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *out, size_t count,
                                          double mean, double deviation) {
  return generateNormal<false>(generator, out, count, mean, deviation);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float *out, size_t count,
                                       float mean, float deviation) {
  return generateNormal<true>(generator, out, count, mean, deviation);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double *out, size_t count,
                                             double mean, double deviation) {
  return generateNormal<true>(generator, out, count, mean, deviation);
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned *out, size_t count,
                                     double lambda) {
  if (generator && !isPoissonMean(lambda))
    return CURAND_STATUS_OUT_OF_RANGE;
  return generate(generator, Kind::Uniform, out, count, [=](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      float quantile = 0;
      std::memcpy(&quantile, &out[i], sizeof quantile);
      out[i] = random::poissonQuantile(quantile, lambda);
    }
  });
}

curandStatus_t curandCreatePoissonDistribution(double lambda,
                                               curandDiscreteDistribution_t *distribution) {
  if (!distribution)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (!isPoissonMean(lambda))
    return CURAND_STATUS_OUT_OF_RANGE;
  const curandDiscreteDistribution_st made = {lambda};
  return cudaMalloc(distribution, sizeof made) ||
                 cudaMemcpy(*distribution, &made, sizeof made, cudaMemcpyHostToDevice)
             ? CURAND_STATUS_ALLOCATION_FAILED
             : CURAND_STATUS_SUCCESS;
}

curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t distribution) {
  return distribution && cudaFree(distribution) == cudaSuccess ? CURAND_STATUS_SUCCESS
                                                               : CURAND_STATUS_NOT_INITIALIZED;
}
