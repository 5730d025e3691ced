// Row softmax with one warp per row: xor shuffles, a warp-uniform early return and expf.
#include <cfloat>

#include "common.h"

#ifndef CPU_BASELINE

#define WARP_SIZE 32
#define FULL_MASK 0xffffffffu

__device__ __forceinline__ float warpMax(float value) {
#pragma unroll
  for (int mask = WARP_SIZE / 2; mask > 0; mask >>= 1)
    value = fmaxf(value, __shfl_xor_sync(FULL_MASK, value, mask));
  return value;
}

__device__ __forceinline__ float warpSum(float value) {
#pragma unroll
  for (int mask = WARP_SIZE / 2; mask > 0; mask >>= 1)
    value += __shfl_xor_sync(FULL_MASK, value, mask);
  return value;
}

__global__ void softmaxRows(float *__restrict__ out, const float *__restrict__ in, int rows,
                            int cols) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / WARP_SIZE;
  const int lane = threadIdx.x % WARP_SIZE;
  if (row >= rows)
    return;
  const float *x = in + static_cast<size_t>(row) * cols;
  float *y = out + static_cast<size_t>(row) * cols;

  float peak = -FLT_MAX;
  for (int c = lane; c < cols; c += WARP_SIZE)
    peak = fmaxf(peak, x[c]);
  peak = warpMax(peak);

  float sum = 0.0f;
  for (int c = lane; c < cols; c += WARP_SIZE) {
    const float e = expf(x[c] - peak);
    y[c] = e;
    sum += e;
  }
  const float scale = 1.0f / warpSum(sum);
  for (int c = lane; c < cols; c += WARP_SIZE)
    y[c] *= scale;
}

void softmax(float *out, const float *in, int rows, int cols) {
  const int warpsPerBlock = 4;
  softmaxRows<<<DIV_UP(rows, warpsPerBlock), warpsPerBlock * WARP_SIZE>>>(out, in, rows, cols);
}

#else

void softmax(float *out, const float *in, int rows, int cols) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    const float *x = in + size_t(row) * cols;
    float *y = out + size_t(row) * cols;
    float peak = -FLT_MAX, sum = 0.0f;
#pragma omp simd reduction(max : peak)
    for (int c = 0; c < cols; ++c)
      peak = x[c] > peak ? x[c] : peak;
#pragma omp simd reduction(+ : sum)
    for (int c = 0; c < cols; ++c) {
      y[c] = expf(x[c] - peak);
      sum += y[c];
    }
    const float scale = 1.0f / sum;
#pragma omp simd
    for (int c = 0; c < cols; ++c)
      y[c] *= scale;
  }
}

#endif

int main() {
  const int rows = 8190, cols = 1000;
  // Large enough that expf overflows unless the row's maximum is subtracted.
  const auto logits = Random(3).floats(size_t(rows) * cols, 92, 100);
  Buffer<float> in(logits), out(logits.size());
  const auto verify = [&] {
    const auto got = out.download();
    std::vector<double> e(cols);
    for (size_t first = 0; first < logits.size(); first += cols) {
      double sum = 0;
      for (int c = 0; c < cols; ++c)
        sum += e[c] = std::exp(double(logits[first + c]));
      for (int c = 0; c < cols; ++c)
        if (!closeTo(got[first + c] * cols, e[c] / sum * cols, 1e-4))
          return false;
    }
    return true;
  };
  return benchmark("softmax", [&] { softmax(out.data(), in.data(), rows, cols); }, verify);
}
