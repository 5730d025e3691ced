// C = A * B on tensor cores through wmma, with half inputs and float sums. A block stages padded
// tiles in shared memory; a warp keeps 4 x 2 fragments. Matrices are row-major, in whole tiles.
#include "common.h"

#ifndef CPU_BASELINE

#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;
using Half = __half;

constexpr int BM = 128, BN = 128, BK = 32, kSkew = 8, kThreads = 256, kFragsM = 4, kFragsN = 2;

template <int kRows, int kCols>
__device__ __forceinline__ void stageTile(half (*tile)[kCols + kSkew], const half *source, int ld) {
#pragma unroll
  for (int i = threadIdx.x; i < kRows * kCols / 8; i += kThreads) {
    const int row = i / (kCols / 8), col = i % (kCols / 8) * 8;
    *reinterpret_cast<int4 *>(&tile[row][col]) =
        *reinterpret_cast<const int4 *>(&source[row * ld + col]);
  }
}

__global__ void __launch_bounds__(kThreads)
    hgemmWmma(int N, int K, const half *__restrict__ A, const half *__restrict__ B,
              float *__restrict__ C) {
  __shared__ __align__(32) half As[BM][BK + kSkew];
  __shared__ __align__(32) half Bs[BK][BN + kSkew];
  const int warp = threadIdx.x / warpSize;
  const int warpRow = warp / 4 * kFragsM * 16, warpCol = warp % 4 * kFragsN * 16;

  wmma::fragment<wmma::accumulator, 16, 16, 16, float> acc[kFragsM][kFragsN];
#pragma unroll
  for (int i = 0; i < kFragsM; ++i)
#pragma unroll
    for (int j = 0; j < kFragsN; ++j)
      wmma::fill_fragment(acc[i][j], 0.0f);

  for (int k0 = 0; k0 < K; k0 += BK) {
    stageTile<BM, BK>(As, A + blockIdx.y * BM * K + k0, K);
    stageTile<BK, BN>(Bs, B + k0 * N + blockIdx.x * BN, N);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < BK; k += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a[kFragsM];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b[kFragsN];
      for (int i = 0; i < kFragsM; ++i)
        wmma::load_matrix_sync(a[i], &As[warpRow + i * 16][k], BK + kSkew);
      for (int j = 0; j < kFragsN; ++j)
        wmma::load_matrix_sync(b[j], &Bs[k][warpCol + j * 16], BN + kSkew);
      for (int i = 0; i < kFragsM; ++i)
        for (int j = 0; j < kFragsN; ++j)
          wmma::mma_sync(acc[i][j], a[i], b[j], acc[i][j]);
    }
    __syncthreads();
  }

  float *corner = C + (blockIdx.y * BM + warpRow) * N + blockIdx.x * BN + warpCol;
#pragma unroll
  for (int i = 0; i < kFragsM; ++i)
#pragma unroll
    for (int j = 0; j < kFragsN; ++j)
      wmma::store_matrix_sync(corner + i * 16 * N + j * 16, acc[i][j], N, wmma::mem_row_major);
}

void hgemm(int M, int N, int K, const Half *A, const Half *B, float *C) {
  hgemmWmma<<<dim3(N / BN, M / BM), kThreads>>>(N, K, A, B, C);
}

#else

using Half = _Float16;

#ifdef __AVX512F__
constexpr int kCols = 64;
#else
constexpr int kCols = 16;
#endif

// Widens a band of A and a panel of B, then sweeps them with a patch of C in vector registers.
void hgemm(int M, int N, int K, const Half *A, const Half *B, float *C) {
  constexpr int kBand = 192, kRows = 6;
#pragma omp parallel
  {
    Buffer<float> band(size_t(kBand) * K), panel(size_t(K) * kCols);
    float *a = band.data(), *b = panel.data();
#pragma omp for
    for (int m0 = 0; m0 < M; m0 += kBand) {
      std::copy_n(A + m0 * K, kBand * K, a);
      for (int j0 = 0; j0 < N; j0 += kCols) {
        for (int k = 0; k < K; ++k)
          std::copy_n(B + k * N + j0, kCols, b + k * kCols);
        for (int i0 = 0; i0 < kBand; i0 += kRows) {
          float acc[kRows][kCols] = {};
          for (int k = 0; k < K; ++k)
#pragma GCC unroll 6
            for (int i = 0; i < kRows; ++i)
#pragma omp simd simdlen(16)
              for (int j = 0; j < kCols; ++j)
                acc[i][j] += a[(i0 + i) * K + k] * b[k * kCols + j];
          for (int i = 0; i < kRows; ++i)
            std::copy_n(acc[i], kCols, C + (m0 + i0 + i) * N + j0);
        }
      }
    }
  }
}

#endif

int main() {
  const int M = 768, N = 896, K = 480;
  Random random(27);
  std::vector<Half> a(M * K), b(K * N);
  for (auto *values : {&a, &b})
    for (Half &value : *values)
      value = Half(random.uniform(-1, 1));
  Buffer<Half> A(a), B(b);
  Buffer<float> C(M * N);
  const auto verify = [&] {
    const std::vector<float> got = C.download(), x(a.begin(), a.end()), y(b.begin(), b.end());
    for (int i = 0; i < M; ++i) {
      std::vector<double> want(N);
      for (int k = 0; k < K; ++k)
        for (int j = 0; j < N; ++j)
          want[j] += double(x[i * K + k]) * y[k * N + j];
      for (int j = 0; j < N; ++j)
        if (!closeTo(got[i * N + j], want[j], 1e-3))
          return false;
    }
    return true;
  };
  const auto run = [&] { hgemm(M, N, K, A.data(), B.data(), C.data()); };
  return benchmark("wmma_gemm", run, verify);
}
