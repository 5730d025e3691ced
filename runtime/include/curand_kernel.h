// cuRAND's device API: generators whose state a thread keeps. It needs no library but the runtime.
#pragma once

#include "cu2cpp/random/distributions.h"
#include "cu2cpp/random/generators.h"
#include "curand.h"

template <class State>
__device__ inline unsigned curand_discrete(State *state,
                                           curandDiscreteDistribution_t distribution) {
  return cu2cpp::random::poissonQuantile(curand_uniform_double(state), distribution->lambda);
}
__device__ inline uint4 curand_discrete4(curandStatePhilox4_32_10 *state,
                                         curandDiscreteDistribution_t distribution) {
  return {curand_discrete(state, distribution), curand_discrete(state, distribution),
          curand_discrete(state, distribution), curand_discrete(state, distribution)};
}
