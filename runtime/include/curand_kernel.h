// cuRAND's device API: generators whose state a thread keeps. It needs no library but the runtime.
#pragma once

#include "cu2cpp/random/distributions.h"
#include "cu2cpp/random/generators.h"
#include "curand.h"

template <class State>
__device__ inline unsigned curand_discrete(State *state,
                                           curandDiscreteDistribution_t distribution) {
  using namespace cu2cpp::random;
  if (distribution->columnCount == 0)
    return poissonFromNormal(curand_normal_double(state), distribution->lambda);
  return fromHistogram(topBits(curand(state)), distribution->columns, distribution->columnCount);
}
__device__ inline uint4 curand_discrete4(curandStatePhilox4_32_10 *state,
                                         curandDiscreteDistribution_t distribution) {
  if (distribution->columnCount == 0)
    return cu2cpp::random::poissonFromNormal(curand_normal4_double(state), distribution->lambda);
  return {curand_discrete(state, distribution), curand_discrete(state, distribution),
          curand_discrete(state, distribution), curand_discrete(state, distribution)};
}
