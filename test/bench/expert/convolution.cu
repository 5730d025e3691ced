// Separable convolution in two passes: a __constant__ filter, shared halos, zeros past the edges.
#include "common.h"

#define RADIUS 8
#define TAPS (2 * RADIUS + 1)

#ifndef CPU_BASELINE

__constant__ float c_filter[TAPS];

constexpr int ROW_W = 128, ROW_H = 2;
constexpr int COL_W = 32, COL_H = 8, COL_STEPS = 4;

__device__ __forceinline__ float fetch(const float *image, int x, int y, int width, int height) {
  if (x < 0 || x >= width || y < 0 || y >= height)
    return 0.0f;
  return image[y * width + x];
}

__global__ void convolveRows(float *dst, const float *src, int width, int height) {
  __shared__ float s_data[ROW_H][ROW_W + 2 * RADIUS];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int x = blockIdx.x * ROW_W + tx, y = blockIdx.y * ROW_H + ty;

  s_data[ty][tx + RADIUS] = fetch(src, x, y, width, height);
  if (tx < RADIUS) {
    s_data[ty][tx] = fetch(src, x - RADIUS, y, width, height);
    s_data[ty][tx + ROW_W + RADIUS] = fetch(src, x + ROW_W, y, width, height);
  }
  __syncthreads();
  if (x >= width || y >= height)
    return;

  float sum = 0.0f;
#pragma unroll
  for (int k = -RADIUS; k <= RADIUS; k++)
    sum += c_filter[RADIUS + k] * s_data[ty][tx + RADIUS + k];
  dst[y * width + x] = sum;
}

__global__ void convolveColumns(float *dst, const float *src, int width, int height) {
  constexpr int span = COL_H * COL_STEPS;
  __shared__ float s_data[span + 2 * RADIUS][COL_W];
  const int x = blockIdx.x * COL_W + threadIdx.x, top = blockIdx.y * span;

  for (int i = threadIdx.y; i < span + 2 * RADIUS; i += blockDim.y)
    s_data[i][threadIdx.x] = fetch(src, x, top + i - RADIUS, width, height);
  __syncthreads();

  for (int step = 0; step < COL_STEPS; step++) {
    const int i = step * COL_H + threadIdx.y;
    float sum = 0.0f;
#pragma unroll
    for (int k = 0; k < TAPS; k++)
      sum += c_filter[k] * s_data[i + k][threadIdx.x];
    if (x < width && top + i < height)
      dst[(top + i) * width + x] = sum;
  }
}

void setFilter(const float *filter) {
  CUDA_CHECK(cudaMemcpyToSymbol(c_filter, filter, TAPS * sizeof(float)));
}

void convolve(float *dst, float *tmp, const float *src, int width, int height) {
  dim3 rowGrid(DIV_UP(width, ROW_W), DIV_UP(height, ROW_H));
  convolveRows<<<rowGrid, dim3(ROW_W, ROW_H)>>>(tmp, src, width, height);
  dim3 colGrid(DIV_UP(width, COL_W), DIV_UP(height, COL_H * COL_STEPS));
  convolveColumns<<<colGrid, dim3(COL_W, COL_H)>>>(dst, tmp, width, height);
}

#else

static float g_filter[TAPS];

void setFilter(const float *filter) { std::copy_n(filter, TAPS, g_filter); }

// out[x] is the filter applied to first[x], first[x + stride], and so on.
static inline void filterRow(float *__restrict__ out, const float *__restrict__ first,
                             std::ptrdiff_t stride, int width) {
#pragma omp simd
  for (int x = 0; x < width; x++) {
    float sum = 0.0f;
#pragma GCC unroll 17
    for (int k = 0; k < TAPS; k++)
      sum += g_filter[k] * first[k * stride + x];
    out[x] = sum;
  }
}

void convolve(float *dst, float *tmp, const float *src, int width, int height) {
#pragma omp parallel
  {
    std::vector<float> padded(width + 2 * RADIUS);
#pragma omp for
    for (int y = 0; y < height; y++) {
      std::copy_n(src + y * width, width, &padded[RADIUS]);
      filterRow(tmp + y * width, padded.data(), 1, width);
    }
#pragma omp for
    for (int y = 0; y < height; y++) {
      float *out = dst + y * width;
      if (y >= RADIUS && y < height - RADIUS) {
        filterRow(out, tmp + (y - RADIUS) * width, width, width);
        continue;
      }
      std::fill_n(out, width, 0.0f);
      for (int j = std::max(y - RADIUS, 0); j <= std::min(y + RADIUS, height - 1); j++) {
#pragma omp simd
        for (int x = 0; x < width; x++)
          out[x] += g_filter[j - y + RADIUS] * tmp[j * width + x];
      }
    }
  }
}

#endif

int main() {
  const int width = 3000, height = 2001;
  Random random(2);
  const auto filter = random.floats(TAPS, 0.02f, 0.1f), image = random.floats(width * height, 0, 1);
  Buffer<float> src(image), tmp(image.size()), dst(image.size());
  setFilter(filter.data());
  const auto verify = [&] {
    const auto got = dst.download();
    std::vector<double> across(image.size());
    for (int y = 0; y < height; y++)
      for (int x = 0; x < width; x++)
        for (int i = std::max(x - RADIUS, 0); i <= std::min(x + RADIUS, width - 1); i++)
          across[y * width + x] += double(filter[i - x + RADIUS]) * image[y * width + i];
    for (int y = 0; y < height; y++)
      for (int x = 0; x < width; x++) {
        double want = 0;
        for (int j = std::max(y - RADIUS, 0); j <= std::min(y + RADIUS, height - 1); j++)
          want += filter[j - y + RADIUS] * across[j * width + x];
        if (!closeTo(got[y * width + x], want, 1e-5))
          return false;
      }
    return true;
  };
  const auto run = [&] { convolve(dst.data(), tmp.data(), src.data(), width, height); };
  return benchmark("convolution", run, verify);
}
