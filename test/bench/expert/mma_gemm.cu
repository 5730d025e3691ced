// C = A * B' on tensor cores through inline PTX, with half inputs and float sums. ldmatrix reads
// swizzled shared tiles, and a warp keeps 2 x 4 tiles of mma.sync. A is M x K and B is N x K.
#include "common.h"

#ifndef CPU_BASELINE

#include <cuda_fp16.h>

using Half = __half;

constexpr int BM = 64, BN = 64, BK = 64, kThreads = 128, kTilesM = 2, kTilesN = 4;

// A row is eight chunks of 16 bytes, permuted so that the rows of one ldmatrix meet no bank twice.
__device__ __forceinline__ int swizzle(int row, int chunk) {
  return row * BK + (chunk ^ row % 8) * 8;
}

__device__ __forceinline__ void loadMatrices(uint32_t (&r)[4], const half *row) {
  const uint32_t address = static_cast<uint32_t>(__cvta_generic_to_shared(row));
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
               : "r"(address));
}

__device__ __forceinline__ void mma(float (&c)[4], const uint32_t (&a)[4], uint32_t b0,
                                    uint32_t b1) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
               "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

__global__ void __launch_bounds__(kThreads)
    hgemmMma(int N, int K, const half *__restrict__ A, const half *__restrict__ B,
             float *__restrict__ C) {
  __shared__ __align__(16) half As[BM * BK];
  __shared__ __align__(16) half Bs[BN * BK];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const int warpRow = warp / 2 * 32, warpCol = warp % 2 * 32;
  A += blockIdx.y * BM * K;
  B += blockIdx.x * BN * K;

  float acc[kTilesM][kTilesN][4] = {};
  for (int k0 = 0; k0 < K; k0 += BK) {
#pragma unroll
    for (int i = threadIdx.x; i < BM * BK / 8; i += kThreads) {
      const int row = i / 8, chunk = i % 8;
      *reinterpret_cast<uint4 *>(&As[swizzle(row, chunk)]) =
          *reinterpret_cast<const uint4 *>(&A[row * K + k0 + chunk * 8]);
      *reinterpret_cast<uint4 *>(&Bs[swizzle(row, chunk)]) =
          *reinterpret_cast<const uint4 *>(&B[row * K + k0 + chunk * 8]);
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < BK / 16; ++k) {
      uint32_t a[kTilesM][4], b[kTilesN / 2][4];
#pragma unroll
      for (int i = 0; i < kTilesM; ++i)
        loadMatrices(a[i], &As[swizzle(warpRow + i * 16 + lane % 16, k * 2 + lane / 16)]);
#pragma unroll
      for (int j = 0; j < kTilesN / 2; ++j)
        loadMatrices(
            b[j], &Bs[swizzle(warpCol + j * 16 + lane / 16 * 8 + lane % 8, k * 2 + lane / 8 % 2)]);
#pragma unroll
      for (int i = 0; i < kTilesM; ++i)
#pragma unroll
        for (int j = 0; j < kTilesN; ++j)
          mma(acc[i][j], a[i], b[j / 2][j % 2 * 2], b[j / 2][j % 2 * 2 + 1]);
    }
    __syncthreads();
  }

  C += (blockIdx.y * BM + warpRow + lane / 4) * N + blockIdx.x * BN + warpCol + lane % 4 * 2;
#pragma unroll
  for (int i = 0; i < kTilesM; ++i)
#pragma unroll
    for (int j = 0; j < kTilesN; ++j) {
      *reinterpret_cast<float2 *>(&C[i * 16 * N + j * 8]) = make_float2(acc[i][j][0], acc[i][j][1]);
      *reinterpret_cast<float2 *>(&C[(i * 16 + 8) * N + j * 8]) =
          make_float2(acc[i][j][2], acc[i][j][3]);
    }
}

void hgemm(int M, int N, int K, const Half *A, const Half *B, float *C) {
  hgemmMma<<<dim3(N / BN, M / BM), kThreads>>>(N, K, A, B, C);
}

#else

using Half = _Float16;

#ifdef __AVX512F__
constexpr int kCols = 64;
#else
constexpr int kCols = 16;
#endif

// Widens A once and B a panel at a time, and keeps a patch of C in vector registers.
void hgemm(int M, int N, int K, const Half *A, const Half *B, float *C) {
  constexpr int kRows = 6;
  static std::vector<float> wide;
  wide.resize(size_t(M) * K);
  float *a = wide.data();
#pragma omp parallel firstprivate(a, N, K)
  {
    Buffer<float> panel(size_t(K) * kCols);
    float *b = panel.data();
#pragma omp for
    for (int i = 0; i < M; ++i)
      std::copy_n(A + i * K, K, a + i * K);
#pragma omp for
    for (int j0 = 0; j0 < N; j0 += kCols) {
      for (int j = 0; j < kCols; ++j)
        for (int k = 0; k < K; ++k)
          b[k * kCols + j] = B[(j0 + j) * K + k];
      for (int i0 = 0; i0 < M; i0 += kRows) {
        float acc[kRows][kCols] = {};
        for (int k = 0; k < K; ++k)
#pragma GCC unroll 6
          for (int i = 0; i < kRows; ++i)
#pragma omp simd simdlen(16)
            for (int j = 0; j < kCols; ++j)
              acc[i][j] += a[(i0 + i) * K + k] * b[k * kCols + j];
        for (int i = 0; i < kRows; ++i)
          std::copy_n(acc[i], kCols, C + (i0 + i) * N + j0);
      }
    }
  }
}

#endif

int main() {
  const int M = 576, N = 640, K = 512;
  Random random(51);
  std::vector<Half> a(M * K), b(N * K);
  for (auto *values : {&a, &b})
    for (Half &value : *values)
      value = Half(random.uniform(-1, 1));
  Buffer<Half> A(a), B(b);
  Buffer<float> C(M * N);
  const auto verify = [&] {
    const std::vector<float> got = C.download(), x(a.begin(), a.end()), y(b.begin(), b.end());
    for (int at = 0; at < M * N; at += 7) {
      double want = 0;
      for (int k = 0; k < K; ++k)
        want += double(x[at / N * K + k]) * y[at % N * K + k];
      if (!closeTo(got[at], want, 1e-3))
        return false;
    }
    return true;
  };
  const auto run = [&] { hgemm(M, N, K, A.data(), B.data(), C.data()); };
  return benchmark("mma_gemm", run, verify);
}
