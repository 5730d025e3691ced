// Uniform, normal, log-normal and Poisson numbers from the generators of cuRAND's device API.
#pragma once

#include "../math/library.h"
#include "generators.h"

#include <math.h>

namespace cu2cpp {
namespace random {

constexpr double kWordScale = 1.0 / 4294967296.0, kMantissaScale = 1.0 / 9007199254740992.0;
constexpr double kMrgScale = 2.3283065498378288e-10;
constexpr double kTwoPi = 2 * M_PI;

// From random bits to (0, 1].
__host__ __device__ CU2CPP_INLINE float uniform(unsigned bits) {
  return float(bits) * float(kWordScale) + float(kWordScale / 2);
}
__host__ __device__ CU2CPP_INLINE float uniform(unsigned long long bits) {
  return uniform(unsigned(bits >> 32));
}
__host__ __device__ CU2CPP_INLINE double uniformDouble(unsigned bits) {
  return bits * kWordScale + kWordScale;
}
__host__ __device__ CU2CPP_INLINE double uniformDouble(unsigned long long bits) {
  return double(bits >> 11) * kMantissaScale + kMantissaScale / 2;
}
__host__ __device__ CU2CPP_INLINE double uniformDouble(unsigned low, unsigned high) {
  return uniformDouble((low ^ static_cast<unsigned long long>(high) << 21) << 11);
}

// Box and Muller's two normal numbers from two uniform ones.
__host__ __device__ inline float2 boxMuller(float first, float second) {
  const float radius = sqrtf(-2 * logf(first)), angle = second * float(kTwoPi);
  return {radius * sinf(angle), radius * cosf(angle)};
}
__host__ __device__ inline double2 boxMuller(double first, double second) {
  const double radius = sqrt(-2 * log(first)), angle = second * kTwoPi;
  return {radius * sin(angle), radius * cos(angle)};
}

/// The normal number at the quantile that `bits` name. Quasi-random points keep their order so.
template <class Word> __host__ __device__ inline double normalQuantile(Word bits) {
  const bool upper = bits > Word(1) << (8 * sizeof(Word) - 1);
  const Word tail = upper ? ~bits : bits;
  const double lower =
      math::normcdfinv(uniformDouble(tail) - (sizeof(Word) == 4 ? kWordScale / 2 : 0));
  return upper ? -lower : lower;
}

/// The Poisson number whose cumulative probability first reaches `quantile`.
CU2CPP_API CU2CPP_EFFECT("pure") __host__ __device__
    unsigned poissonQuantile(double quantile, double lambda);

/// One round of rejection sampling, from two uniform numbers. Gives -1 if it rejects.
CU2CPP_API CU2CPP_EFFECT("pure") __host__ __device__
    int poissonTrial(float proposal, float test, double lambda);

/// Above this mean, curand_poisson rounds a normal number.
constexpr double kLargestExactMean = 4000;

__host__ __device__ inline unsigned poissonFromNormal(double normal, double lambda) {
  return unsigned(sqrt(lambda) * normal + lambda + 0.5);
}

__host__ __device__ inline unsigned
fromHistogram(unsigned bits, const curandDiscreteColumn_st *columns, unsigned count) {
  const double place = uniformDouble(bits);
  const curandDiscreteColumn_st &column = columns[place < 1 ? unsigned(place * count) : count - 1];
  return place < column.bound ? column.below : column.above;
}

__host__ __device__ inline uint4 poissonFromNormal(double4 normal, double lambda) {
  return {poissonFromNormal(normal.x, lambda), poissonFromNormal(normal.y, lambda),
          poissonFromNormal(normal.z, lambda), poissonFromNormal(normal.w, lambda)};
}

/// All of a 32-bit word, or the upper half of a 64-bit one.
template <class Word> __host__ __device__ CU2CPP_INLINE unsigned topBits(Word bits) {
  return unsigned(bits >> (8 * sizeof(Word) - 32));
}

} // namespace random
} // namespace cu2cpp

template <class State> __host__ __device__ CU2CPP_INLINE float curand_uniform(State *state) {
  return cu2cpp::random::uniform(curand(state));
}
template <class State> __host__ __device__ inline double curand_uniform_double(State *state) {
  return cu2cpp::random::uniformDouble(curand(state));
}
__host__ __device__ inline double curand_uniform_double(curandStateXORWOW *state) {
  const unsigned low = curand(state);
  return cu2cpp::random::uniformDouble(low, curand(state));
}
__host__ __device__ inline double curand_uniform_double(curandStateMRG32k3a *state) {
  return cu2cpp::random::stepMrg(state->words) * cu2cpp::random::kMrgScale;
}
__host__ __device__ inline float curand_uniform(curandStateMRG32k3a *state) {
  return float(curand_uniform_double(state));
}

__host__ __device__ inline float4 curand_uniform4(curandStatePhilox4_32_10 *state) {
  using cu2cpp::random::uniform;
  const uint4 bits = curand4(state);
  return {uniform(bits.x), uniform(bits.y), uniform(bits.z), uniform(bits.w)};
}
__host__ __device__ inline double2 curand_uniform2_double(curandStatePhilox4_32_10 *state) {
  using cu2cpp::random::uniformDouble;
  const uint4 bits = curand4(state);
  return {uniformDouble(bits.x, bits.y), uniformDouble(bits.z, bits.w)};
}
__host__ __device__ inline double4 curand_uniform4_double(curandStatePhilox4_32_10 *state) {
  const double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
  return {first.x, first.y, second.x, second.y};
}

template <class State> __host__ __device__ inline float2 curand_normal2(State *state) {
  const float first = curand_uniform(state);
  return cu2cpp::random::boxMuller(first, curand_uniform(state));
}
template <class State> __host__ __device__ inline double2 curand_normal2_double(State *state) {
  const double first = curand_uniform_double(state);
  return cu2cpp::random::boxMuller(first, curand_uniform_double(state));
}
__host__ __device__ inline double2 curand_normal2_double(curandStatePhilox4_32_10 *state) {
  const double2 uniform = curand_uniform2_double(state);
  return cu2cpp::random::boxMuller(uniform.x, uniform.y);
}
__host__ __device__ inline float4 curand_normal4(curandStatePhilox4_32_10 *state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}
__host__ __device__ inline double4 curand_normal4_double(curandStatePhilox4_32_10 *state) {
  const double2 first = curand_normal2_double(state), second = curand_normal2_double(state);
  return {first.x, first.y, second.x, second.y};
}

template <class State, class = decltype(State::spare)>
__host__ __device__ inline float curand_normal(State *state) {
  state->spare.hasSingle = !state->spare.hasSingle;
  if (!state->spare.hasSingle)
    return state->spare.single;
  const float2 pair = curand_normal2(state);
  state->spare.single = pair.y;
  return pair.x;
}
template <class State, class = decltype(State::spare)>
__host__ __device__ inline double curand_normal_double(State *state) {
  state->spare.hasDouble = !state->spare.hasDouble;
  if (!state->spare.hasDouble)
    return state->spare.wide;
  const double2 pair = curand_normal2_double(state);
  state->spare.wide = pair.y;
  return pair.x;
}
template <class Word>
__host__ __device__ inline double curand_normal_double(cu2cpp::random::Sobol<Word> *state) {
  return cu2cpp::random::normalQuantile(curand(state));
}
template <class Word>
__host__ __device__ inline float curand_normal(cu2cpp::random::Sobol<Word> *state) {
  return float(curand_normal_double(state));
}

template <class State>
__host__ __device__ inline float curand_log_normal(State *state, float mean, float deviation) {
  return expf(mean + deviation * curand_normal(state));
}
template <class State>
__host__ __device__ inline double curand_log_normal_double(State *state, double mean,
                                                           double deviation) {
  return exp(mean + deviation * curand_normal_double(state));
}
template <class State>
__host__ __device__ inline float2 curand_log_normal2(State *state, float mean, float deviation) {
  const float2 pair = curand_normal2(state);
  return {expf(mean + deviation * pair.x), expf(mean + deviation * pair.y)};
}
template <class State>
__host__ __device__ inline double2 curand_log_normal2_double(State *state, double mean,
                                                             double deviation) {
  const double2 pair = curand_normal2_double(state);
  return {exp(mean + deviation * pair.x), exp(mean + deviation * pair.y)};
}
__host__ __device__ inline float4 curand_log_normal4(curandStatePhilox4_32_10 *state, float mean,
                                                     float deviation) {
  const float2 first = curand_log_normal2(state, mean, deviation);
  const float2 second = curand_log_normal2(state, mean, deviation);
  return {first.x, first.y, second.x, second.y};
}

template <class State, class = decltype(State::spare)>
__host__ __device__ inline unsigned curand_poisson(State *state, double lambda) {
  // Knuth's product of uniform numbers, as on a GPU, while exp(lambda) fits a float.
  constexpr double kLargestForProduct = 64;
  if (lambda > cu2cpp::random::kLargestExactMean)
    return cu2cpp::random::poissonFromNormal(curand_normal_double(state), lambda);
  while (lambda >= kLargestForProduct) {
    const float proposal = curand_uniform(state);
    const int number = cu2cpp::random::poissonTrial(proposal, curand_uniform(state), lambda);
    if (number >= 0)
      return unsigned(number);
  }
  unsigned count = 0;
  for (float product = expf(float(lambda)); (product *= curand_uniform(state)) > 1;)
    ++count;
  return count;
}
/// A quasi-random point must give just one number.
template <class Word>
__host__ __device__ inline unsigned curand_poisson(cu2cpp::random::Sobol<Word> *state,
                                                   double lambda) {
  constexpr double kLeastForNormal = 1000;
  return lambda >= kLeastForNormal
             ? cu2cpp::random::poissonFromNormal(curand_normal_double(state), lambda)
             : cu2cpp::random::poissonQuantile(curand_uniform_double(state), lambda);
}
__host__ __device__ inline uint4 curand_poisson4(curandStatePhilox4_32_10 *state, double lambda) {
  if (lambda > cu2cpp::random::kLargestExactMean)
    return cu2cpp::random::poissonFromNormal(curand_normal4_double(state), lambda);
  return {curand_poisson(state, lambda), curand_poisson(state, lambda),
          curand_poisson(state, lambda), curand_poisson(state, lambda)};
}
