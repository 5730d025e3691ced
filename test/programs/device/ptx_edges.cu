// Inline PTX with its modifiers in any order, at the edges of the floating formats, and with state
// that belongs to one thread.
#include "digest.h"

#define PTX(T, text, out, ...) DIGEST_AS(text, T r; asm(text : out(r) : __VA_ARGS__); return bitsOf(r))
#define R(text) PTX(unsigned, text, "=r", "r"(v.a), "r"(v.b), "r"(v.c))
#define L(text) PTX(uint64_t, text, "=l", "l"(v.x), "l"(v.y), "r"(v.a), "r"(v.b))
#define F(text) PTX(float, text, "=f", "f"(v.f), "f"(v.g))
#define C(text) PTX(unsigned, text, "=r", "f"(v.f), "f"(v.g))
#define BYTES(text) PTX(unsigned short, text, "=h", "f"(v.f), "f"(v.g), "r"(v.a))
#define WIDEN(text) PTX(unsigned, text, "=r", "h"((unsigned short)v.a))

/// `addc` leaves the flag as it found it, and so does a guarded instruction that does not run.
__device__ unsigned carryReadTwice(unsigned a, unsigned b, unsigned c) {
  asm volatile("add.cc.u32 %0, %0, %2; addc.u32 %1, %1, 0;" : "+r"(a), "+r"(c) : "r"(b));
  asm volatile("addc.u32 %0, %0, %1;" : "+r"(c) : "r"(a));
  return c;
}

__device__ float approximateQuotient(float a, float b) {
  asm("div.approx.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}

__global__ void values(float large) {
  F("min.NaN.f32 %0, %1, %2;"); F("max.NaN.ftz.f32 %0, %1, %2;");
  R("min.NaN.f16x2 %0, %1, %2;"); R("max.NaN.bf16x2 %0, %1, %2;"); R("min.ftz.f16x2 %0, %1, %2;");
  R("add.ftz.f16x2 %0, %1, %2;"); R("mul.ftz.sat.f16x2 %0, %1, %2;"); R("mul.ftz.f16x2 %0, %1, %2;");
  R("fma.rn.ftz.f16x2 %0, %1, %2, %3;"); R("neg.ftz.f16x2 %0, %1;"); R("abs.ftz.f16x2 %0, %1;");
  R("set.lt.ftz.f16x2.f16x2 %0, %1, %2;");
  L("bfi.b64 %0, %1, %2, %3, %4;"); L("bfe.u64 %0, %1, %3, %4;");
  C("cvt.rn.satfinite.bf16x2.f32 %0, %1, %2;"); C("cvt.rn.relu.satfinite.f16x2.f32 %0, %1, %2;");
  C("cvt.rz.satfinite.f16x2.f32 %0, %1, %2;"); C("cvt.rna.satfinite.tf32.f32 %0, %1;");
  C("{ .reg .b16 h; cvt.rn.ftz.f16.f32 h, %1; mov.b32 %0, {h, h}; }");
  WIDEN("{ .reg .f32 f; cvt.ftz.f32.f16 f, %1; set.gt.u32.f32 %0, f, 0.0; }");
  BYTES("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;"); BYTES("cvt.rn.satfinite.relu.e5m2x2.f32 %0, %1, %2;");
  BYTES("cvt.rn.satfinite.e4m3x2.f16x2 %0, %3;");
  WIDEN("cvt.rn.f16x2.e4m3x2 %0, %1;"); WIDEN("cvt.rn.f16x2.e5m2x2 %0, %1;");
  R("{ .reg .b32 t; mad.lo.u32.cc t, %1, %2, %3; addc.u32 %0, t, 0; }");
  DIGEST(carryReadTwice(v.a, v.b, v.c));
  printf("div.approx: %g %g\n", approximateQuotient(large, 2 * large), approximateQuotient(3, large / large + 1));
}

__device__ void report(const char *name, unsigned value) {
  const unsigned sum = __reduce_add_sync(~0u, (value ^ value >> 13) * (threadIdx.x * threadIdx.x * 2 + 1));
  if (threadIdx.x == 0) printf("%s %08x\n", name, sum);
}

__global__ void carryBelongsToItsThread() {
  unsigned sum, carry;
  asm volatile("add.cc.u32 %0, %1, 1;" : "=r"(sum) : "r"(threadIdx.x % 3 ? ~0u : 0u));
  __syncthreads();
  sum = __shfl_xor_sync(~0u, sum, 1);
  asm volatile("addc.u32 %0, 0, 0;" : "=r"(carry));
  report("carry", carry * 10 + sum);
}

__global__ void copyIgnoresItsSource(const unsigned *global) {
  __shared__ unsigned words[32];
  words[threadIdx.x] = 5;
  asm volatile("{ .reg .pred odd; setp.ne.u32 odd, %2, 0; cp.async.ca.shared.global [%0], [%1], 4, odd; cp.async.wait_all; }"
               :: "r"(unsigned(__cvta_generic_to_shared(words + threadIdx.x))), "l"(global + threadIdx.x), "r"(threadIdx.x & 1) : "memory");
  report("cp.async", words[threadIdx.x]);
}

template <int count> __device__ void reportAll(const char *name, const unsigned (&registers)[count]) {
  unsigned mixed = 0;
  for (int i = 0; i < count; ++i) mixed = mixed * 1009 + registers[i];
  report(name, mixed);
}

#define OUT2(r) "=r"(r[0]), "=r"(r[1])
#define OUT4(r) OUT2(r), OUT2((r + 2))
#define OUT8(r) OUT4(r), OUT4((r + 4))
#define IN2(r) "r"(r[0]), "r"(r[1])
#define IN4(r) IN2(r), IN2((r + 2))
#define IN8(r) IN4(r), IN4((r + 4))

/// `halves` holds small whole numbers as f16.
__global__ void matrices(const unsigned *halves, unsigned *out) {
  __shared__ __align__(32) unsigned tile[256];
  const unsigned lane = threadIdx.x, row = __cvta_generic_to_shared(tile + 4 * lane);
  unsigned pair[2], four[4], a[8], b[8], d[8], moved;
  asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(moved) : "r"(lane * 0x20002 + 0x10000));
  report("movmatrix", moved);
  asm volatile("stmatrix.sync.aligned.x4.trans.m8n8.shared.b16 [%0], {%1, %2, %3, %4};" :: "r"(row), IN4((halves + 4 * lane)) : "memory");
  asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" :: "r"(row), "r"(moved) : "memory");
  __syncwarp();
  asm volatile("ldmatrix.sync.aligned.trans.x2.m8n8.shared.b16 {%0, %1}, [%2];" : OUT2(pair) : "r"(row) : "memory");
  reportAll("stmatrix and ldmatrix", pair);

  asm volatile("wmma.load.a.sync.aligned.row.m16n16k16.global.f16 {%0,%1,%2,%3,%4,%5,%6,%7}, [%8], 32;" : OUT8(a) : "l"(halves));
  asm volatile("wmma.load.b.sync.aligned.m16n16k16.col.f16 {%0,%1,%2,%3,%4,%5,%6,%7}, [%8];" : OUT8(b) : "l"(halves));
  asm volatile("wmma.load.c.sync.aligned.col.m16n16k16.f16 {%0,%1,%2,%3}, [%4], 16;" : OUT4(four) : "l"(halves));
  reportAll("wmma.load.a", a), reportAll("wmma.load.b", b), reportAll("wmma.load.c", four);
  asm volatile("wmma.mma.sync.aligned.row.col.m16n16k16.f32.f16 {%0,%1,%2,%3,%4,%5,%6,%7}, {%8,%9,%10,%11,%12,%13,%14,%15},"
               "{%16,%17,%18,%19,%20,%21,%22,%23}, {%24,%25,%26,%27};" : OUT8(d) : IN8(a), IN8(b), IN4(four));
  reportAll("wmma.mma of f16", d);
  asm volatile("wmma.store.d.sync.aligned.row.m16n16k16.f32 [%0], {%1,%2,%3,%4,%5,%6,%7,%8};" :: "l"(out), IN8(d) : "memory");
  __syncwarp();
  report("wmma.store.d", out[lane * 7]);

  asm volatile("wmma.load.a.sync.aligned.col.m32n8k16.s8 {%0,%1,%2,%3}, [%4];" : OUT4(four) : "l"(halves));
  asm volatile("wmma.load.b.sync.aligned.row.m32n8k16.s8 {%0}, [%1], 16;" : "=r"(moved) : "l"(halves));
  asm volatile("wmma.mma.sync.aligned.col.row.m32n8k16.s32.s8.s8.s32.satfinite {%0,%1,%2,%3,%4,%5,%6,%7}, {%8,%9,%10,%11}, {%12},"
               "{%13,%13,%13,%13,%13,%13,%13,%13};" : OUT8(d) : IN4(four), "r"(moved), "r"(0x7fffff00));
  reportAll("wmma.mma of s8", d);
  asm volatile("mma.sync.aligned.row.col.m8n8k16.satfinite.s32.s8.s8.s32 {%0,%1}, {%2}, {%3}, {%4,%4};"
               : OUT2(pair) : "r"(four[0]), "r"(moved), "r"(0x7fffff00));
  reportAll("mma.satfinite", pair);
}

int main() {
  unsigned *halves, *out;
  cudaMallocManaged(&halves, 1024 * sizeof(unsigned));
  cudaMallocManaged(&out, 256 * sizeof(unsigned));
  const unsigned small[] = {0, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4200, 0x4400};
  for (unsigned i = 0; i < 1024; ++i) halves[i] = small[i * i / 3 % 7] | small[(i + i / 5) % 7] << 16;
  values<<<1, 1>>>(1e38f);
  carryBelongsToItsThread<<<1, 32>>>();
  copyIgnoresItsSource<<<1, 32>>>(halves);
  matrices<<<1, 32>>>(halves, out);
  const cudaError_t status = cudaDeviceSynchronize();
  cudaFree(halves), cudaFree(out);
  return status;
}
