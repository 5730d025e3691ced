// Layer normalisation with one block per row and a templated block reduction, called twice.
#include "common.h"

struct LayerNormParams {
  const float *input;
  const float *gamma;
  const float *beta;
  float *output;
  size_t rows;
  unsigned hidden;
  float epsilon;
};

#ifndef CPU_BASELINE

struct Plus {
  template <typename T> __device__ T operator()(T a, T b) const { return a + b; }
};

// Every thread of the block calls this, and every thread gets the result.
template <unsigned BlockSize, typename T, typename Op> __device__ T blockAllReduce(T value, Op op) {
  constexpr unsigned kWarps = BlockSize / 32;
  __shared__ T partial[kWarps];
  __shared__ T result;
  const unsigned lane = threadIdx.x & 31, warp = threadIdx.x >> 5;

  for (unsigned offset = 16; offset > 0; offset /= 2)
    value = op(value, __shfl_down_sync(~0u, value, offset));
  if (lane == 0)
    partial[warp] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (unsigned w = 1; w < kWarps; ++w)
      value = op(value, partial[w]);
    result = value;
  }
  __syncthreads();
  return result;
}

template <unsigned BlockSize>
__global__ void __launch_bounds__(BlockSize) layerNormKernel(const LayerNormParams p) {
  const auto offset = size_t(blockIdx.x) * p.hidden;
  const auto *x = p.input + offset;

  float sum = 0.0f;
  for (auto i = threadIdx.x; i < p.hidden; i += BlockSize)
    sum += x[i];
  const float mean = blockAllReduce<BlockSize>(sum, Plus()) / p.hidden;

  float squares = 0.0f;
  for (auto i = threadIdx.x; i < p.hidden; i += BlockSize) {
    const float d = x[i] - mean;
    squares += d * d;
  }
  const float rstd = rsqrtf(blockAllReduce<BlockSize>(squares, Plus()) / p.hidden + p.epsilon);

  for (auto i = threadIdx.x; i < p.hidden; i += BlockSize)
    p.output[offset + i] = (x[i] - mean) * rstd * p.gamma[i] + p.beta[i];
}

void layerNorm(const LayerNormParams &p) { layerNormKernel<256><<<unsigned(p.rows), 256>>>(p); }

#else

void layerNorm(const LayerNormParams &p) {
  const size_t n = p.hidden;
  const float *gamma = p.gamma, *beta = p.beta;
#pragma omp parallel for
  for (size_t row = 0; row < p.rows; ++row) {
    const float *x = p.input + row * n;
    float *y = p.output + row * n;
    float sum = 0.0f, squares = 0.0f;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < n; ++i)
      sum += x[i];
    const float mean = sum / n;
#pragma omp simd reduction(+ : squares)
    for (size_t i = 0; i < n; ++i)
      squares += (x[i] - mean) * (x[i] - mean);
    const float rstd = 1.0f / sqrtf(squares / n + p.epsilon);
#pragma omp simd
    for (size_t i = 0; i < n; ++i)
      y[i] = (x[i] - mean) * rstd * gamma[i] + beta[i];
  }
}

#endif

int main() {
  const size_t rows = 8192;
  const unsigned hidden = 1600;
  Random random(4);
  const auto x = random.floats(rows * hidden, -1, 3);
  const auto scale = random.floats(hidden, 0.5f, 1.5f), shift = random.floats(hidden, -1, 1);
  Buffer<float> input(x), gamma(scale), beta(shift), output(x.size());
  const LayerNormParams p{input.data(), gamma.data(), beta.data(), output.data(),
                          rows,         hidden,       1e-5f};
  const auto verify = [&] {
    const auto got = output.download();
    for (size_t first = 0; first < x.size(); first += hidden) {
      const float *row = &x[first];
      double mean = 0, variance = 0;
      for (unsigned i = 0; i < hidden; ++i)
        mean += double(row[i]) / hidden;
      for (unsigned i = 0; i < hidden; ++i)
        variance += (row[i] - mean) * (row[i] - mean) / hidden;
      const double deviation = std::sqrt(variance + p.epsilon);
      for (unsigned i = 0; i < hidden; ++i)
        if (!closeTo(got[first + i], (row[i] - mean) / deviation * scale[i] + shift[i], 1e-4))
          return false;
    }
    return true;
  };
  return benchmark("layernorm", [&] { layerNorm(p); }, verify);
}
