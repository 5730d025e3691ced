// half, bfloat16 and fp8 give a GPU's bits over thousands of operands.
#include "digest.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

__device__ double number(double x) { return x == x ? x : 0; }
__device__ half H(unsigned bits) { return __ushort_as_half(bits); }
__device__ half2 H2(unsigned bits) { return {H(bits), H(bits >> 16)}; }
__device__ nv_bfloat16 B(unsigned bits) { return __ushort_as_bfloat16(bits); }
__device__ nv_bfloat162 B2(unsigned bits) { return {B(bits), B(bits >> 16)}; }

__global__ void evaluate() {
  MODES(__float2half, v.f); MODES(__int2half, v.a); MODES(__half2short, H(v.a));
  DIGEST(__double2half(number(v.d))); DIGEST(__ull2half_rn(v.x)); DIGEST(__half2float(H(v.a)));
  DIGEST(__half2ll_rn(H(v.a))); DIGEST(__half2uint_ru(H(v.a))); DIGEST(__half2char_rz(H(v.a)));
  DIGEST(H(v.a) + H(v.b)); DIGEST(H(v.a) * H(v.b)); DIGEST(H(v.a) / H(v.b)); DIGEST(-H(v.a));
  DIGEST(__habs(H(v.a))); DIGEST(__hfma(H(v.a), H(v.b), H(v.c)));
  DIGEST(__hfma_relu(H(v.a), H(v.b), H(v.c))); DIGEST(__hsub_sat(H(v.a), H(v.b)));
  DIGEST(__hmin(H(v.a), H(v.b))); DIGEST(__hmax_nan(H(v.a), H(v.b))); DIGEST(__hisinf(H(v.a)));
  DIGEST(__hcmadd(H2(v.a), H2(v.b), H2(v.c))); DIGEST(__hltu2(H2(v.a), H2(v.b)));
  DIGEST(__hne2_mask(H2(v.a), H2(v.b))); DIGEST(H2(v.a) != H2(v.b)); DIGEST(hrint(H(v.a)));
  DIGEST(h2floor(H2(v.a))); MODES(__float2bfloat16, v.f); MODES(__int2bfloat16, v.a);
  MODES(__bfloat162short, B(v.a)); DIGEST(__double2bfloat16(number(v.d))); DIGEST(__ull2bfloat16_rn(v.x));
  DIGEST(__bfloat162float(B(v.a))); DIGEST(__bfloat162ll_rn(B(v.a)));
  DIGEST(__bfloat162uint_ru(B(v.a))); DIGEST(__bfloat162char_rz(B(v.a))); DIGEST(B(v.a) + B(v.b));
  DIGEST(B(v.a) * B(v.b)); DIGEST(B(v.a) / B(v.b)); DIGEST(-B(v.a)); DIGEST(__habs(B(v.a)));
  DIGEST(__hfma(B(v.a), B(v.b), B(v.c))); DIGEST(__hfma_relu(B(v.a), B(v.b), B(v.c)));
  DIGEST(__hsub_sat(B(v.a), B(v.b))); DIGEST(__hmin(B(v.a), B(v.b)));
  DIGEST(__hmax_nan(B(v.a), B(v.b))); DIGEST(__hisinf(B(v.a)));
  DIGEST(__hcmadd(B2(v.a), B2(v.b), B2(v.c))); DIGEST(__hltu2(B2(v.a), B2(v.b)));
  DIGEST(__hne2_mask(B2(v.a), B2(v.b))); DIGEST(B2(v.a) != B2(v.b)); DIGEST(hrint(B(v.a)));
  DIGEST(h2floor(B2(v.a))); DIGEST(__nv_cvt_halfraw_to_fp8(H(v.a), __NV_NOSAT, __NV_E4M3));
  DIGEST(__nv_fp8_e4m3(v.f)); DIGEST(__nv_fp8_e4m3(number(v.d))); DIGEST(__nv_fp8_e4m3(H(v.a)));
  DIGEST(__nv_fp8_e4m3(int(v.a))); DIGEST(__nv_cvt_fp8_to_halfraw(v.a, __NV_E4M3));
  DIGEST(int(__nv_fp8_e4m3(v.f))); DIGEST(__nv_fp8x4_e4m3(H2(v.a), H2(v.b)));
  DIGEST(__nv_cvt_halfraw_to_fp8(H(v.a), __NV_NOSAT, __NV_E5M2)); DIGEST(__nv_fp8_e5m2(v.f));
  DIGEST(__nv_fp8_e5m2(number(v.d))); DIGEST(__nv_fp8_e5m2(H(v.a))); DIGEST(__nv_fp8_e5m2(int(v.a)));
  DIGEST(__nv_cvt_fp8_to_halfraw(v.a, __NV_E5M2)); DIGEST(int(__nv_fp8_e5m2(v.f)));
  DIGEST(__nv_fp8x4_e5m2(H2(v.a), H2(v.b)));
}

int main() {
  evaluate<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
