// A Kalman filter for each of many tracks, written with small matrix types: local structs that hold
// arrays, and are passed and returned by value. Readings are [step][axis][track].
#include "common.h"

#ifdef CPU_BASELINE
#define UNROLL _Pragma("GCC unroll 4")
#else
#define UNROLL _Pragma("unroll")
#endif

template <typename T, int R, int C> struct Matrix {
  T m[R][C];
};

template <typename T, typename U, int R, int K, int C>
HOST_DEVICE auto operator*(const Matrix<T, R, K> &a, const Matrix<U, K, C> &b) {
  Matrix<decltype(T() * U()), R, C> product;
  UNROLL
  for (int r = 0; r < R; ++r)
    UNROLL
  for (int c = 0; c < C; ++c) {
    product.m[r][c] = a.m[r][0] * b.m[0][c];
    UNROLL
    for (int k = 1; k < K; ++k)
      product.m[r][c] += a.m[r][k] * b.m[k][c];
  }
  return product;
}

template <typename T, int R, int C>
HOST_DEVICE Matrix<T, C, R> transposed(const Matrix<T, R, C> &a) {
  Matrix<T, C, R> result;
  UNROLL
  for (int r = 0; r < R; ++r)
    UNROLL
  for (int c = 0; c < C; ++c)
    result.m[c][r] = a.m[r][c];
  return result;
}

struct Model {
  Matrix<float, 4, 4> motion;
  float processNoise, readingNoise;
};

// The state is a position and a velocity in the plane. T is a number, or a vector of tracks.
template <typename T> struct Filter {
  Matrix<T, 4, 1> state;
  Matrix<T, 4, 4> covariance;

  HOST_DEVICE Filter() : state{}, covariance{} {
    UNROLL
    for (int i = 0; i < 4; ++i)
      covariance.m[i][i] += 1.0f;
  }

  HOST_DEVICE void predict(const Model &model) {
    state = model.motion * state;
    covariance = model.motion * covariance * transposed(model.motion);
    UNROLL
    for (int i = 0; i < 4; ++i)
      covariance.m[i][i] += model.processNoise;
  }

  HOST_DEVICE void observe(const Model &model, int axis, T reading) {
    const T inverse = 1.0f / (covariance.m[axis][axis] + model.readingNoise);
    const T surprise = reading - state.m[axis][0];
    Matrix<T, 4, 1> gain;
    Matrix<T, 1, 4> row;
    UNROLL
    for (int i = 0; i < 4; ++i) {
      gain.m[i][0] = covariance.m[i][axis] * inverse;
      row.m[0][i] = covariance.m[axis][i];
    }
    const Matrix<T, 4, 4> learnt = gain * row;
    UNROLL
    for (int r = 0; r < 4; ++r) {
      state.m[r][0] += gain.m[r][0] * surprise;
      UNROLL
      for (int c = 0; c < 4; ++c)
        covariance.m[r][c] -= learnt.m[r][c];
    }
  }

  HOST_DEVICE void advance(const Model &model, T x, T y) {
    predict(model);
    observe(model, 0, x);
    observe(model, 1, y);
  }
};

template <typename T, typename Reading>
Matrix<T, 4, 1> follow(const Model *models, const Reading *readings, int stride, int steps) {
  Filter<T> filter;
  for (int step = 0; step < steps; ++step)
    filter.advance(models[step], readings[2 * step * stride], readings[(2 * step + 1) * stride]);
  return filter.state;
}

#ifndef CPU_BASELINE

// The block stages each step's model in shared memory. `tracks` is a multiple of the block's size.
__global__ void trackKernel(float *__restrict__ states, const float *__restrict__ readings,
                            const Model *__restrict__ models, int tracks, int steps) {
  __shared__ Model model;
  const int track = blockIdx.x * blockDim.x + threadIdx.x;
  Filter<float> filter;
  for (int step = 0; step < steps; ++step) {
    if (threadIdx.x == 0)
      model = models[step];
    __syncthreads();
    filter.advance(model, readings[2 * step * tracks + track],
                   readings[(2 * step + 1) * tracks + track]);
    __syncthreads();
  }
  UNROLL
  for (int i = 0; i < 4; ++i)
    states[i * tracks + track] = filter.state.m[i][0];
}

void trackAll(float *states, const float *readings, const Model *models, int tracks, int steps) {
  trackKernel<<<tracks / 128, 128>>>(states, readings, models, tracks, steps);
}

#else

#ifdef __AVX512F__
constexpr int kLanes = 16;
#else
constexpr int kLanes = 8;
#endif
using Lanes = float __attribute__((vector_size(kLanes * sizeof(float))));

// Each element of a matrix is a vector of neighbouring tracks.
void trackAll(float *states, const float *readings, const Model *models, int tracks, int steps) {
  const int groups = tracks / kLanes;
#pragma omp parallel for
  for (int group = 0; group < groups; ++group) {
    const auto state =
        follow<Lanes>(models, reinterpret_cast<const Lanes *>(readings) + group, groups, steps);
    for (int i = 0; i < 4; ++i)
      reinterpret_cast<Lanes *>(states)[i * groups + group] = state.m[i][0];
  }
}

#endif

int main() {
  const int tracks = 102400, steps = 12;
  std::vector<Model> plan;
  for (int step = 0; step < steps; ++step) {
    const float dt = 0.1f + 0.01f * step, turn = 0.05f - 0.01f * step;
    plan.push_back({{{{1, 0, dt, 0}, {0, 1, 0, dt}, {0, 0, 0.98f, turn}, {0, 0, -turn, 0.98f}}},
                    0.1f * dt,
                    0.25f});
  }
  Buffer<Model> models(plan);
  const auto input = Random(53).floats(size_t(2) * steps * tracks, -1, 1);
  Buffer<float> readings(input), states(4 * tracks);
  const auto verify = [&] {
    const auto got = states.download();
    for (int track = 0; track < tracks; track += 5) {
      const auto want = follow<double>(plan.data(), &input[track], tracks, steps);
      for (int i = 0; i < 4; ++i)
        if (!closeTo(got[i * tracks + track], want.m[i][0], 1e-4))
          return false;
    }
    return true;
  };
  const auto run = [&] { trackAll(states.data(), readings.data(), models.data(), tracks, steps); };
  return benchmark("kalman", run, verify);
}
