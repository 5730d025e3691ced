// Compares cublasSgemm, waited for after each call, with calling OpenBLAS directly. Build it with
//   cu2cc -O2 sgemm_cost.cu -lcublas -lopenblas
// and run it with CU2CPP_THREADS=1.
#include <algorithm>
#include <array>
#include <cblas.h>
#include <chrono>
#include <cstdio>
#include <cublas_v2.h>

template <class Work> double seconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int main() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  for (const int n : {64, 128, 256, 1024}) {
    float *a;
    cudaMallocManaged(&a, 3 * n * n * sizeof(float));
    float *const b = a + n * n, *const c = b + n * n;
    std::fill(a, c, 0.5f);
    const float one = 1, zero = 0;
    std::array<double, 61> ratios;
    for (double &ratio : ratios) {
      const double direct = seconds([&] {
        cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, one, a, n, b, n, zero, c,
                    n);
      });
      ratio =
          direct / seconds([&] {
            cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, b, n, &zero, c, n);
            cudaDeviceSynchronize();
          });
    }
    std::sort(ratios.begin(), ratios.end());
    printf("order %4d: a median of %.0f%% of OpenBLAS's speed\n", n,
           100 * ratios[ratios.size() / 2]);
    cudaFree(a);
  }
  return cublasDestroy(handle);
}
