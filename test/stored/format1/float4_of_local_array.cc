// Translated from CUDA by cu2cpp. Build with: c++ -O3 FILE $(pkg-config --cflags --libs cu2cpp)
#include <cu2cpp/prelude.h>
#include <cu2cpp/lowered.h>
#line 1 "semantics/float4_of_local_array.cu"
// A local array's elements are adjacent, so the usual GEMM epilogue can store them as one float4.
#include <cstdio>
__global__ void k(const float *a, const float *b, float *c, int n) {
  struct cu2cpp_thread {
#line 3
    CU2CPP_KERNEL("k", 3, 0u, 0u, false, true)
    CU2CPP_INLINE void operator()(const float *a, const float *b, float *c, int n) const
#line 3
{ CU2CPP_FUSED
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  alignas(16) float acc[4] = {0, 0, 0, 0};
  for (int p = 0; p < n; ++p)
    for (int j = 0; j < 4; ++j) acc[j] += a[p * 64 + i] * b[p * 4 + j];
  *reinterpret_cast<float4 *>(&c[4 * i]) = *reinterpret_cast<float4 *>(&acc[0]);
}
  };
  CU2CPP_LOWERED_BEGIN
  struct cu2cpp_block {
    CU2CPP_GEOMETRY(1, false, false, true, 0)
    static bool cu2cpp_accepts(const cu2cpp::Extents &launch, const float *a, const float *b, float *c, int n) {
      return cu2cpp::intCanIndex(4);
    }
    CU2CPP_FLATTEN void operator()(CU2CPP_BLOCK(width), const float *a, const float *b, float *c, int n) {
      CU2CPP_FUSED
      for (int first = 0; first < width; first += 512) { // each strip of threads
        const cu2cpp::Lanes lanes = cu2cpp::strip<512>(first, width);
#line 4
        int i_0 = blockIdx.x * blockDim.x;
#line 6
        int p = 0;
        alignas(64) float acc_all[4][528];
        CU2CPP_SIMD
#line 5
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
#line 5
          acc_all[0][lane] = 0;
#line 5
          acc_all[1][lane] = 0;
#line 5
          acc_all[2][lane] = 0;
#line 5
          acc_all[3][lane] = 0;
        }
        // Four rounds at a time, and then the rest.
#line 6
        for (; cu2cpp::roomFor<int>(3, p, n); p += 4) {
          CU2CPP_SIMD
#line 7
          for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
            const int tx = first + lane;
            CU2CPP_UNROLL
#line 7
            for (int j = 0; j < 4; j += 1) {
#line 7
              acc_all[j][lane] += a[p * 64 + i_0 + long(first) + lane] * b[p * 4 + j];
            }
            CU2CPP_UNROLL
#line 7
            for (int j_2 = 0; j_2 < 4; j_2 += 1) {
#line 7
              acc_all[j_2][lane] += a[(p + 1) * 64 + i_0 + long(first) + lane] * b[(p + 1) * 4 + j_2];
            }
            CU2CPP_UNROLL
#line 7
            for (int j_3 = 0; j_3 < 4; j_3 += 1) {
#line 7
              acc_all[j_3][lane] += a[(p + 2) * 64 + i_0 + long(first) + lane] * b[(p + 2) * 4 + j_3];
            }
            CU2CPP_UNROLL
#line 7
            for (int j_4 = 0; j_4 < 4; j_4 += 1) {
#line 7
              acc_all[j_4][lane] += a[(p + 3) * 64 + i_0 + long(first) + lane] * b[(p + 3) * 4 + j_4];
            }
          }
        }
#line 6
        for (; p < n; p += 1) {
          CU2CPP_SIMD
#line 7
          for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
            const int tx = first + lane;
            CU2CPP_UNROLL
#line 7
            for (int j_5 = 0; j_5 < 4; j_5 += 1) {
#line 7
              acc_all[j_5][lane] += a[p * 64 + i_0 + long(first) + lane] * b[p * 4 + j_5];
            }
          }
        }
        CU2CPP_SIMD
#line 8
        for (int lane = lanes.begin; lane < lanes.end; ++lane) { // each thread
          const int tx = first + lane;
#line 8
          *((float4 *)(c + 4 * i_0) + tx) = *(float4 *)&acc_all[0][lane];
        }
      }
    }
  };
  CU2CPP_LOWERED_END
  using cu2cpp_lowered = cu2cpp::Lowered<cu2cpp_block>;
#line 3
  cu2cpp::launch<void(decltype(a), decltype(b), decltype(c), decltype(n)), k, cu2cpp_thread, cu2cpp_lowered>(a, b, c, n);
}
#line 10
int main() {
  float *a, *b, *c;
  cudaMallocManaged(&a, 8 * 64 * 4); cudaMallocManaged(&b, 32 * 4); cudaMallocManaged(&c, 256 * 4);
  for (int i = 0; i < 8 * 64; ++i) a[i] = i % 64 + 1;
  for (int i = 0; i < 32; ++i) b[i] = i % 4 * 10 + 1;
  (cu2cpp::configure(1, 64), k(a, b, c, 8)); cudaError_t e = cudaDeviceSynchronize();
  printf("%d: %g %g %g %g\n", e, c[0], c[1], c[2], c[3]);
}
