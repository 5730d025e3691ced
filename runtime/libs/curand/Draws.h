// Which function of the device API gives each kind of number.
#pragma once

#include "Engine.h"

#include <curand_kernel.h>

namespace cu2cpp::rng {

constexpr size_t kDrawsPerTask = 16384;

/// Calls `draw(calls, next)`, such that so many calls of `next(state)` give `count` numbers.
template <class State, bool NormalsInPairs = false, class Draw>
void drawKind(Kind kind, size_t count, const Draw &draw) {
  switch (kind) {
  case Kind::Bits:
    return draw(count, [](State *state) { return curand(state); });
  case Kind::TopBits:
    return draw(count, [](State *state) { return random::topBits(curand(state)); });
  case Kind::UnpairedNormal:
    return draw(count, [](State *state) { return curand_normal(state); });
  case Kind::Uniform:
    return draw(count, [](State *state) { return curand_uniform(state); });
  case Kind::UniformDouble:
    return draw(count, [](State *state) { return curand_uniform_double(state); });
  case Kind::Normal:
    if constexpr (NormalsInPairs)
      return draw(count / 2, [](State *state) { return curand_normal2(state); });
    else
      return draw(count, [](State *state) { return curand_normal(state); });
  case Kind::NormalDouble:
    if constexpr (NormalsInPairs)
      return draw(count / 2, [](State *state) { return curand_normal2_double(state); });
    else
      return draw(count, [](State *state) { return curand_normal_double(state); });
  }
}

} // namespace cu2cpp::rng
