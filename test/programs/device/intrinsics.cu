// Operators and exact intrinsics give a GPU's bits over thousands of operands.
#include "digest.h"

#define SIMD(name, ...) DIGEST(name##2(__VA_ARGS__)), DIGEST(name##4(__VA_ARGS__))

__global__ void evaluate() {
  DIGEST(int(v.a) / int(v.b | !v.b)); DIGEST(v.a % (v.b | !v.b));
  DIGEST(int(v.a) % int(v.b | !v.b)); DIGEST(v.a / v.b); DIGEST(int(v.a) / int(v.b));
  DIGEST(v.x / v.y); DIGEST(int64_t(v.x) / int64_t(v.y)); DIGEST(v.a << v.b); DIGEST(v.a >> v.b);
  DIGEST(int(v.a) >> v.b); DIGEST(v.x << v.b); DIGEST(int64_t(v.x) >> v.b); DIGEST(int(v.f));
  DIGEST(unsigned(v.d)); DIGEST(int64_t(v.f)); DIGEST(uint64_t(v.d)); DIGEST(short(v.f));
  DIGEST(uint8_t(v.f)); DIGEST(llroundf(v.f)); DIGEST(llrint(v.d)); DIGEST(roundf(v.f));
  DIGEST(fminf(v.f, v.g)); DIGEST(fmax(v.d, v.e)); DIGEST(fmodf(v.f, v.g));
  DIGEST(fdimf(v.f, v.g)); DIGEST(__saturatef(v.f)); DIGEST(__frsqrt_rn(v.f));
  DIGEST(ilogbf(v.f)); DIGEST(__brev(v.a)); DIGEST(__clz(v.a));
  DIGEST(__byte_perm(v.a, v.b, v.c)); DIGEST(__fns(v.a, v.b & 31, int(v.c) % 9));
  DIGEST(__funnelshift_lc(v.a, v.b, v.c)); DIGEST(__funnelshift_r(v.a, v.b, v.c));
  DIGEST(__mul24(v.a, v.b)); DIGEST(__mul64hi(v.x, v.y)); DIGEST(__rhadd(v.a, v.b));
  DIGEST(__urhadd(v.a, v.b)); DIGEST(__sad(v.a, v.b, v.c));
  DIGEST(__dp4a(int(v.a), int(v.b), int(v.c))); DIGEST(__dp2a_lo(v.a, v.b, v.c));
  DIGEST(__dp2a_hi(int(v.a), int(v.b), int(v.c))); SIMD(__vabs, v.a); SIMD(__vabsss, v.a);
  SIMD(__vneg, v.a); SIMD(__vnegss, v.a); SIMD(__vaddss, v.a, v.b); SIMD(__vaddus, v.a, v.b);
  SIMD(__vsub, v.a, v.b); SIMD(__vsubss, v.a, v.b); SIMD(__vsubus, v.a, v.b);
  SIMD(__vhaddu, v.a, v.b); SIMD(__vavgs, v.a, v.b); SIMD(__vavgu, v.a, v.b);
  SIMD(__vabsdiffs, v.a, v.b); SIMD(__vmaxu, v.a, v.b); SIMD(__vmins, v.a, v.b);
  SIMD(__vsads, v.a, v.b); SIMD(__vsadu, v.a, v.b); SIMD(__vcmpeq, v.a, v.b);
  SIMD(__vcmplts, v.a, v.b); SIMD(__vcmpgeu, v.a, v.b); SIMD(__vsetne, v.a, v.b);
  SIMD(__vsetles, v.a, v.b); DIGEST(__vimax3_s16x2(v.a, v.b, v.c));
  DIGEST(__viaddmin_s16x2_relu(v.a, v.b, v.c)); DIGEST(__viaddmax_u32(v.a, v.b, v.c));
  DIGEST(__vimin_s32_relu(v.a, v.b)); MODES(__float2int, v.f); MODES(__float2ull, v.f);
  MODES(__double2uint, v.d); MODES(__double2ll, v.d); MODES(__int2float, v.a);
  MODES(__ull2float, v.x); MODES(__ll2double, v.x); MODES(__double2float, v.d);
  MODES(__fsub, v.f, v.g); MODES(__fmul, v.f, v.g); MODES(__fmaf, v.f, v.g, v.h);
  MODES(__ddiv, v.d, v.e); MODES(__dsqrt, v.d);
}

int main() {
  evaluate<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
