// flags: --use_fast_math
// Libraries flush subnormal floats beside doubles. Inline PTX and narrow types keep theirs.
#include "subnormal_atomics.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <thrust/functional.h>

namespace cg = cooperative_groups;

// in holds 1e-40, 1e30, 1.5e-38, -1.4e-38, 1e-20 and 1e-6.
__global__ void libraries(const float *in, float *out, double *wide) {
  const float mixed = threadIdx.x == 0 ? in[2] : in[0];
  const float reduced =
      cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), mixed, cg::plus<float>());
  if (threadIdx.x != 0)
    return;
  out[0] = thrust::square<float>()(in[4]);
  out[1] = cuCsubf(make_cuComplex(in[2], 0), make_cuComplex(-in[3], 0)).x;
  out[2] = reduced;
  out[3] = thrust::plus<float>()(in[2], in[3]);
  out[4] = thrust::multiplies<float>()(in[0], in[1]);
  out[5] = thrust::multiplies<>()(in[0], in[1]);
  out[6] = thrust::less<float>()(0, in[0]);
  out[7] = cuCmulf(make_cuComplex(in[0], 0), make_cuComplex(in[1], 0)).x;
  out[8] = cuCaddf(make_cuComplex(in[2], 0), make_cuComplex(in[3], 0)).x;
  out[9] = __fmul_rz(in[0], in[1]);
  out[10] = __fmaf_rn(in[4], in[4], 0);
  wide[0] = wide[1] * 2;
}

__global__ void assembly(const float *in, float *out) {
  asm("mul.f32 %0, %1, %2;" : "=f"(out[0]) : "f"(in[0]), "f"(in[1]));
  asm("mul.ftz.f32 %0, %1, %2;" : "=f"(out[1]) : "f"(in[0]), "f"(in[1]));
  asm("add.f32 %0, %1, %2;" : "=f"(out[2]) : "f"(in[2]), "f"(in[3]));
  out[3] = in[0] * in[1];
}

__global__ void halves(const float *in, float *out) {
  const __half small = __float2half(in[5]);
  out[0] = __half_as_ushort(small);
  out[1] = __half2float(__hadd(small, small));
  out[2] = float(__nv_fp8_e4m3(in[5] * 4000));
  out[3] = __half_as_ushort(__hmul(small, __float2half(0.5f)));
}

__global__ void brainFloats(const float *in, float *out) {
  const __nv_bfloat16 small = __float2bfloat16(in[0]);
  out[0] = __bfloat16_as_ushort(small);
  out[1] = __bfloat16_as_ushort(__hadd(small, small));
  out[2] = __bfloat162float(small);
  out[3] = __bfloat162float(__hmul(small, __float2bfloat16(in[1])));
  out[4] = __hgt(small, __float2bfloat16(0));
  out[5] = in[0] * in[1];
}

int main() {
  showAtomicSums();
  float *in, *out;
  double *wide;
  cudaMallocManaged(&in, 6 * sizeof(float));
  cudaMallocManaged(&out, 16 * sizeof(float));
  cudaMallocManaged(&wide, 2 * sizeof(double));
  int count = 0;
  for (const float value : {1e-40f, 1e30f, 1.5e-38f, -1.4e-38f, 1e-20f, 1e-6f})
    in[count++] = value;
  wide[1] = 1e-310;
  const auto show = [&](const char *title, int results) {
    cudaDeviceSynchronize();
    printf("%s:", title);
    for (int i = 0; i < results; ++i)
      printf(" %.3g", out[i]);
    printf("\n");
  };
  libraries<<<1, 32>>>(in, out, wide);
  show("libraries", 11);
  printf("double: %.3g\n", wide[0]);
  assembly<<<1, 1>>>(in, out);
  show("assembly", 4);
  halves<<<1, 1>>>(in, out);
  show("halves", 4);
  brainFloats<<<1, 1>>>(in, out);
  show("brain floats", 6);
}
