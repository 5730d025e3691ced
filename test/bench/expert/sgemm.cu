// Register-tiled C = alpha * A * B: each thread accumulates a 4 x 4 patch in local arrays.
// Matrices are row-major; M and N are multiples of 64 and K of 16.
#include "common.h"

#ifndef CPU_BASELINE

template <int BM, int BN, int BK, int TM, int TN>
__global__ void sgemmRegisterTiled(int N, int K, float alpha, const float *__restrict__ A,
                                   const float *__restrict__ B, float *__restrict__ C) {
  constexpr unsigned kThreads = (BM / TM) * (BN / TN);
  __shared__ float As[BK][BM]; // transposed
  __shared__ float Bs[BK * BN];

  const unsigned threadCol = threadIdx.x % (BN / TN);
  const unsigned threadRow = threadIdx.x / (BN / TN);
  A += blockIdx.y * BM * K;
  B += blockIdx.x * BN;
  C += blockIdx.y * BM * N + blockIdx.x * BN;

  float acc[TM][TN] = {};
  float regA[TM], regB[TN];
  for (int k0 = 0; k0 < K; k0 += BK) {
    for (unsigned i = threadIdx.x; i < BM * BK; i += kThreads)
      As[i % BK][i / BK] = A[i / BK * K + i % BK];
    for (unsigned i = threadIdx.x; i < BK * BN; i += kThreads)
      Bs[i] = B[i / BN * N + i % BN];
    __syncthreads();
    A += BK;
    B += BK * N;

#pragma unroll
    for (int k = 0; k < BK; ++k) {
      for (int m = 0; m < TM; ++m)
        regA[m] = As[k][threadRow * TM + m];
      for (int n = 0; n < TN; ++n)
        regB[n] = Bs[k * BN + threadCol * TN + n];
      for (int m = 0; m < TM; ++m)
        for (int n = 0; n < TN; ++n)
          acc[m][n] += regA[m] * regB[n];
    }
    __syncthreads();
  }

  for (int m = 0; m < TM; ++m)
    for (int n = 0; n < TN; ++n)
      C[(threadRow * TM + m) * N + threadCol * TN + n] = alpha * acc[m][n];
}

void sgemm(int M, int N, int K, float alpha, const float *A, const float *B, float *C) {
  sgemmRegisterTiled<64, 64, 16, 4, 4><<<dim3(N / 64, M / 64), 256>>>(N, K, alpha, A, B, C);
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
  const int M = 704, N = 896, K = 592;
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
  return benchmark("sgemm", [&] { sgemm(M, N, K, alpha, A.data(), B.data(), C.data()); }, verify);
}
