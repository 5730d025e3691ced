// The textbook tiled C = alpha * A * B, with a flat block that is taken apart by / and %.
// Matrices are row-major; M and N are multiples of 64 and K of 32.
#include "common.h"

#ifndef CPU_BASELINE

constexpr int kTile = 32;

__global__ void sgemmSharedTiles(int N, int K, float alpha, const float *A, const float *B,
                                 float *C) {
  __shared__ float left[kTile * kTile], right[kTile * kTile];
  const unsigned row = threadIdx.x / kTile, col = threadIdx.x % kTile;
  A += blockIdx.x * kTile * K;
  B += blockIdx.y * kTile;
  C += blockIdx.x * kTile * N + blockIdx.y * kTile;
  float sum = 0;
  for (int k0 = 0; k0 < K; k0 += kTile, A += kTile, B += kTile * N) {
    left[row * kTile + col] = A[row * K + col];
    right[row * kTile + col] = B[row * N + col];
    __syncthreads();
    for (int k = 0; k < kTile; ++k)
      sum += left[row * kTile + k] * right[k * kTile + col];
    __syncthreads();
  }
  C[row * N + col] = alpha * sum;
}

void sgemm(int M, int N, int K, float alpha, const float *A, const float *B, float *C) {
  sgemmSharedTiles<<<dim3(M / kTile, N / kTile), kTile * kTile>>>(N, K, alpha, A, B, C);
}
#else

// Packs a panel of B, then sweeps it with a patch of C that fits in vector registers.
void sgemm(int M, int N, int K, float alpha, const float *A, const float *B, float *C) {
  constexpr int kRows = 4, kCols = 64;
#pragma omp parallel
  {
    std::vector<float> panel(size_t(K) * kCols);
#pragma omp for
    for (int j0 = 0; j0 < N; j0 += kCols) {
      for (int k = 0; k < K; ++k)
        std::copy_n(B + k * N + j0, kCols, &panel[k * kCols]);
      for (int i0 = 0; i0 < M; i0 += kRows) {
        float acc[kRows][kCols] = {};
        for (int k = 0; k < K; ++k) {
          const float *b = &panel[k * kCols];
#pragma GCC unroll 4
          for (int i = 0; i < kRows; ++i) {
            const float a = A[(i0 + i) * K + k];
#pragma omp simd simdlen(16)
            for (int j = 0; j < kCols; ++j)
              acc[i][j] += a * b[j];
          }
        }
        for (int i = 0; i < kRows; ++i)
          for (int j = 0; j < kCols; ++j)
            C[(i0 + i) * N + j0 + j] = alpha * acc[i][j];
      }
    }
  }
}

#endif

int main() {
  const int M = 704, N = 896, K = 608;
  const float alpha = 0.5f;
  Random random(10);
  const auto a = random.floats(M * K, -1, 1), b = random.floats(K * N, -1, 1);
  Buffer<float> A(a), B(b), C(M * N);
  const auto verify = [&] {
    const auto got = C.download();
    for (int i = 0; i < M; ++i) {
      std::vector<double> want(N);
      for (int k = 0; k < K; ++k)
        for (int j = 0; j < N; ++j)
          want[j] += double(a[i * K + k]) * b[k * N + j];
      for (int j = 0; j < N; ++j)
        if (!closeTo(got[i * N + j], alpha * want[j], 1e-4))
          return false;
    }
    return true;
  };
  return benchmark(
      "sgemm_flat", [&] { sgemm(M, N, K, alpha, A.data(), B.data(), C.data()); }, verify);
}
