// Inline PTX gives a GPU's bits over thousands of operands.
#include "digest.h"

#define PTX(T, text, out, ...) DIGEST_AS(text, T r; asm(text : out(r) : __VA_ARGS__); return bitsOf(r))
#define R(text) PTX(unsigned, text, "=r", "r"(v.a), "r"(v.b), "r"(v.c))
#define L(text) PTX(uint64_t, text, "=l", "l"(v.x), "l"(v.y), "r"(v.a))
#define F(text) PTX(float, text, "=f", "f"(v.f), "f"(v.g))
#define C(text) PTX(unsigned, text, "=r", "f"(v.f), "f"(v.g))

__device__ unsigned carryBetweenStatements(unsigned a, unsigned b, unsigned c) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  asm volatile("addc.u32 %0, %0, %1;" : "+r"(c) : "r"(a));
  return c;
}

__global__ void evaluate() {
  R("add.sat.s32 %0, %1, %2;"); R("mul.hi.s32 %0, %1, %2;"); R("mul24.hi.s32 %0, %1, %2;");
  R("mul24.lo.u32 %0, %1, %2;"); R("min.s32 %0, %1, %2;"); R("shr.s32 %0, %1, %2;");
  R("shl.b32 %0, %1, %2;"); R("div.u32 %0, %1, %2;"); R("bmsk.clamp.b32 %0, %1, %2;");
  R("bmsk.wrap.b32 %0, %1, %2;"); R("set.lt.u32.s32 %0, %1, %2;"); R("add.f16x2 %0, %1, %2;");
  R("mul.f16x2 %0, %1, %2;"); R("max.f16x2 %0, %1, %2;"); R("mad.hi.u32 %0, %1, %2, %3;");
  R("mad24.lo.s32 %0, %1, %2, %3;"); R("sad.s32 %0, %1, %2, %3;");
  R("dp4a.s32.u32 %0, %1, %2, %3;"); R("dp2a.hi.u32.s32 %0, %1, %2, %3;");
  R("shf.l.clamp.b32 %0, %1, %2, %3;"); R("shf.r.wrap.b32 %0, %1, %2, %3;");
  R("bfe.u32 %0, %1, %2, %3;"); R("bfe.s32 %0, %1, %2, %3;"); R("prmt.b32 %0, %1, %2, %3;");
  R("slct.u32.s32 %0, %1, %2, %3;"); R("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;");
  R("vshr.u32.u32.u32.clamp.add %0, %1, %2, %3;");
  R("vshl.u32.u32.u32.clamp.add %0, %1, %2, %3;"); R("fma.rn.f16x2 %0, %1, %2, %3;");
  R("fma.rn.relu.bf16x2 %0, %1, %2, %3;"); R("abs.s32 %0, %1;"); R("clz.b32 %0, %1;");
  R("brev.b32 %0, %1;"); R("bfind.s32 %0, %1;"); R("bfind.shiftamt.u32 %0, %1;");
  R("cnot.b32 %0, %1;"); R("cvt.sat.s8.s32 %0, %1;"); R("cvt.s32.s16 %0, %1;");
  R("cvt.sat.u32.s32 %0, %1;"); R("lop3.b32 %0, %1, %2, %3, 0xb8;");
  R("bfi.b32 %0, %1, %2, %3, 9;"); R("vadd.u32.u32.u32.add %0, %1.b2, %2.h1, %3;");
  R("{ .reg .b32 t; sub.cc.u32 t, %1, %2; subc.u32 %0, %3, -3; }");
  R("{ .reg .b32 t; sub.cc.u32 t, %1, %2; addc.u32 %0, 0, 0; }");
  R("{ .reg .b32 t; add.cc.u32 t, %1, %2; subc.u32 %0, 0, 0; }");
  R("{ .reg .b32 t<2>; mad.lo.cc.u32 t0, %1, %2, %3; madc.hi.cc.u32 t1, %1, %2, %3; addc.u32 %0, t1, t0; }");
  R("{ .reg .b16 l, h; mov.b32 {l, h}, %1; mov.b32 %0, {h, l}; }");
  R("{ .reg .pred p, q; setp.gt.s32 p, %1, 0; setp.lo.xor.u32 p|q, %2, %3, !p; selp.b32 %0, 5, 010, q; }");
  R("{ .reg .pred p; .reg .b32 n, s; and.b32 n, %1, 7; mov.b32 s, 0; again: add.s32 s, s, %2; sub.s32 n, n, 1; setp.ge.s32 p, n, 0; @p bra again; mov.b32 %0, s; }");
  L("mul.hi.s64 %0, %1, %2;"); L("mad.wide.s32 %0, %3, %3, %1;"); L("bfe.s64 %0, %1, %3, 20;");
  L("shr.u64 %0, %1, %3;"); L("cvt.s64.s32 %0, %3;"); F("add.rz.f32 %0, %1, %2;");
  F("mul.rn.ftz.f32 %0, %1, %2;"); F("fma.rm.sat.f32 %0, %1, %2, 0.25;");
  F("min.f32 %0, %1, %2;"); F("copysign.f32 %0, %1, %2;"); F("cvt.rpi.f32.f32 %0, %1;");
  F("set.gtu.f32.f32 %0, %1, %2;"); C("cvt.rni.s32.f32 %0, %1;"); C("cvt.rzi.sat.u8.f32 %0, %1;");
  C("cvt.rmi.s16.f32 %0, %1;"); C("cvt.rn.f16x2.f32 %0, %1, %2;");
  C("cvt.rz.bf16x2.f32 %0, %1, %2;"); C("cvt.rna.tf32.f32 %0, %1;");
  DIGEST(carryBetweenStatements(v.a, v.b, v.c));
}

int main() {
  evaluate<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
