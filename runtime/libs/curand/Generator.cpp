// cuRAND's host entry points: they check arguments and hand the work to an engine.
#include "Engine.h"
#include "Poisson.h"
#include "common/Work.h"

#include <curand_kernel.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

using namespace cu2cpp;
using namespace cu2cpp::rng;

namespace {

/// Some numbers, or pairs or points, of an engine. Queued work keeps the engine alive.
struct Draws {
  std::shared_ptr<Engine> engine;
  size_t count = 0;
};

} // namespace

struct curandGenerator_st {
  Options options;
  bool onHost = false;
  cudaStream_t stream = nullptr;
  /// What the calls so far have drawn. The engine is made on first use, and dropped when an option
  /// changes.
  Draws drawn;
  /// What is left of a dropped engine's last batch, and comes before the next engine's numbers.
  Draws leftOver;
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
    if (!generator || (!onHost && !hasDevice()))
      return CURAND_STATUS_INITIALIZATION_FAILED;
    *generator = new curandGenerator_st{{.type = type}, onHost, nullptr, {}, {}};
    return CURAND_STATUS_SUCCESS;
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
    reportUnsupported("cuRAND's scrambled Sobol generator");
    return CURAND_STATUS_TYPE_ERROR;
  default:
    return CURAND_STATUS_TYPE_ERROR;
  }
}

/// The offset at which the next engine starts: a new seed does not rewind a generator.
unsigned long long offsetReached(curandGenerator_t generator) {
  const unsigned long long start = generator->options.offset, end = start + generator->drawn.count;
  if (isTwister(generator))
    return 0;
  // cuRAND counts Philox's progress in groups of four, but reads the offset as single numbers.
  if (generator->options.type == CURAND_RNG_PSEUDO_PHILOX4_32_10)
    return start + end / 4 - start / 4;
  return end;
}

void dropEngine(curandGenerator_t generator) {
  generator->options.offset = offsetReached(generator);
  const auto [engine, count] = std::exchange(generator->drawn, {});
  if (engine && !generator->onHost && count % engine->batchSize() != 0)
    generator->leftOver = {engine, engine->batchSize() - count % engine->batchSize()};
}

/// Setting an option to the value that it has changes nothing.
template <class T>
curandStatus_t setOption(curandGenerator_t generator, T Options::*option, T value) {
  if (generator->options.*option != value)
    dropEngine(generator);
  generator->options.*option = value;
  return CURAND_STATUS_SUCCESS;
}

/// How many numbers one draw gives.
size_t numbersPerDraw(curandGenerator_t generator, Kind kind) {
  const curandRngType_t type = generator->options.type;
  const bool inPairs = (kind == Kind::Normal || kind == Kind::NormalDouble) &&
                       (type == CURAND_RNG_PSEUDO_XORWOW || type == CURAND_RNG_PSEUDO_MRG32K3A);
  return inPairs ? 2 : generator->options.dimensions;
}

std::unique_ptr<Engine> makeEngine(const Options &options) {
  switch (options.type) {
  case CURAND_RNG_QUASI_SOBOL32:
  case CURAND_RNG_QUASI_SOBOL64:
    return makeSobolEngine(options);
  case CURAND_RNG_PSEUDO_MTGP32:
    return makeMtgp32Engine(options);
  case CURAND_RNG_PSEUDO_MT19937:
    return makeMt19937Engine(options);
  default:
    return makePseudoEngine(options);
  }
}

void fill(const Draws &draws, size_t earlier, Kind kind, void *out) {
  if (draws.count == 0)
    return;
  const std::lock_guard lock(draws.engine->inUse);
  draws.engine->seek(earlier);
  draws.engine->fill(kind, out, draws.count);
}

size_t numberBytes(curandGenerator_t generator, Kind kind) {
  const bool isWide = kind == Kind::UniformDouble || kind == Kind::NormalDouble ||
                      (kind == Kind::Bits && generator->options.type == CURAND_RNG_QUASI_SOBOL64);
  return isWide ? sizeof(double) : sizeof(float);
}

/// Queues the drawing of `count` numbers, and then `finish` on each range of them.
curandStatus_t generate(curandGenerator_t generator, Kind kind, void *out, size_t count,
                        const RangeWork &finish = {}) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (count % numbersPerDraw(generator, kind) != 0)
    return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  // Quasi-random points depend on the offset alone, so each call gets its own in any stream.
  if (isQuasi(generator))
    dropEngine(generator);
  if (!generator->drawn.engine)
    generator->drawn.engine = makeEngine(generator->options);
  const Draws old = {generator->leftOver.engine, std::min(count, generator->leftOver.count)};
  const Draws fresh = {generator->drawn.engine, count - old.count};
  generator->leftOver.count -= old.count;
  const size_t earlier = generator->drawn.count;
  generator->drawn.count += fresh.count / numbersPerDraw(generator, kind);
  const size_t bytes = numberBytes(generator, kind);
  auto work = [=] {
    fill(old, 0, kind, out);
    fill(fresh, earlier, kind, static_cast<char *>(out) + old.count * bytes);
    if (finish)
      forRanges(count, kNumbersPerTask, finish);
  };
  if (generator->onHost) {
    declareHostAccess("the output", Use::Write, out, count * bytes);
    compute(work);
    return CURAND_STATUS_SUCCESS;
  }
  const auto describe = [=](Accesses &accesses) {
    accesses.writes("the output", {out, bytes, long(count)});
  };
  return submit(generator->stream, describe, work) ? CURAND_STATUS_SUCCESS
                                                   : CURAND_STATUS_PREEXISTING_FAILURE;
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
  if (isTwister(generator))
    return CURAND_STATUS_TYPE_ERROR;
  dropEngine(generator);
  generator->options.offset = offset;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  const curandRngType_t type = generator->options.type;
  if (ordering == CURAND_ORDERING_PSEUDO_SEEDED && type == CURAND_RNG_PSEUDO_XORWOW)
    reportUnsupported("CURAND_ORDERING_PSEUDO_SEEDED");
  // On a GPU, this generator's "best" order is another sequence, and it has no dynamic one.
  const bool oneOrder = type == CURAND_RNG_PSEUDO_MT19937;
  if (ordering == CURAND_ORDERING_PSEUDO_BEST && oneOrder && !generator->onHost)
    reportUnsupported("CURAND_ORDERING_PSEUDO_BEST for MT19937");
  const bool pseudo =
      ordering == CURAND_ORDERING_PSEUDO_DEFAULT || ordering == CURAND_ORDERING_PSEUDO_LEGACY ||
      (ordering == CURAND_ORDERING_PSEUDO_BEST && !oneOrder) ||
      (ordering == CURAND_ORDERING_PSEUDO_DYNAMIC && !oneOrder && !generator->onHost);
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
  dropEngine(generator);
  generator->drawn.engine = makeEngine(generator->options);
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
  if (!generator)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (!isPoissonMean(lambda))
    return CURAND_STATUS_OUT_OF_RANGE;
  const DefaultFloatEnvironment environment; // The tables reach down to subnormal probabilities.
  const auto generateFrom = [&](Kind kind, const auto &numberOf) {
    return generate(generator, kind, out, count, [=](size_t begin, size_t end) {
      std::transform(out + begin, out + end, out + begin, std::cref(numberOf));
    });
  };
  const PoissonMethod method = poissonMethod(generator->options.type, lambda);
  if (method == PoissonMethod::Normal)
    return generateFrom(Kind::UnpairedNormal, [=](unsigned bits) {
      return random::poissonFromNormal(std::bit_cast<float>(bits), lambda);
    });
  PoissonMasses masses(lambda);
  if (method == PoissonMethod::Histogram)
    return generateFrom(Kind::TopBits, [columns = squareHistogram(masses)](unsigned bits) {
      return random::fromHistogram(bits, columns.data(), unsigned(columns.size()));
    });
  std::partial_sum(masses.values.begin(), masses.values.end(), masses.values.begin());
  return generateFrom(Kind::TopBits, [sums = std::move(masses)](unsigned bits) {
    const auto reached = std::ranges::lower_bound(sums.values, (bits + 0.5) * random::kWordScale);
    return sums.first + unsigned(reached - sums.values.begin());
  });
}

curandStatus_t curandCreatePoissonDistribution(double lambda,
                                               curandDiscreteDistribution_t *distribution) {
  if (!distribution)
    return CURAND_STATUS_NOT_INITIALIZED;
  if (!isPoissonMean(lambda))
    return CURAND_STATUS_OUT_OF_RANGE;
  const DefaultFloatEnvironment environment;
  std::vector<curandDiscreteColumn_st> columns;
  if (poissonMethod(CURAND_RNG_PSEUDO_DEFAULT, lambda) == PoissonMethod::Histogram)
    columns = squareHistogram(PoissonMasses(lambda));
  // The columns follow the description, in one allocation.
  const size_t bytes = columns.size() * sizeof(curandDiscreteColumn_st);
  if (cudaMalloc(distribution, sizeof **distribution + bytes))
    return CURAND_STATUS_ALLOCATION_FAILED;
  auto *const place = reinterpret_cast<curandDiscreteColumn_st *>(*distribution + 1);
  const curandDiscreteDistribution_st made = {lambda, unsigned(columns.size()), place};
  return cudaMemcpy(*distribution, &made, sizeof made, cudaMemcpyHostToDevice) ||
                 cudaMemcpy(place, columns.data(), bytes, cudaMemcpyHostToDevice)
             ? CURAND_STATUS_ALLOCATION_FAILED
             : CURAND_STATUS_SUCCESS;
}

curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t distribution) {
  return distribution && cudaFree(distribution) == cudaSuccess ? CURAND_STATUS_SUCCESS
                                                               : CURAND_STATUS_NOT_INITIALIZED;
}
