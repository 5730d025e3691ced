// Matrix products of 8-bit floats, of elements smaller than a byte, of sparse operands, and in
// Volta's groups of eight lanes. The values have few digits, so that each sum is exact.
#include <cstdio>
#include <mma.h>
using namespace nvcuda::wmma;

__device__ unsigned noise(unsigned seed) {
  unsigned x = (seed * 32 + threadIdx.x + 1) * 2654435761u;
  x = (x ^ x >> 15) * 2246822519u;
  return x ^ x >> 13;
}

// Prints a sum that depends on every bit and on its place.
template <int count> __device__ void report(const char *name, const unsigned (&words)[count]) {
  unsigned hash = 0;
  for (int i = 0; i < count; ++i) hash += (words[i] ^ words[i] >> 16) * (noise(90 + i) | 1);
  hash = __reduce_add_sync(~0u, hash);
  if (threadIdx.x == 0) printf("%s %08x\n", name, hash);
}

// Registers of each type. The floating ones hold 1, 1.5, 2 or 3, of either sign.
__device__ unsigned bits(int i) { return noise(i); }
__device__ unsigned s32(int i) { return noise(i) % 4 ? noise(i) % 999 : 0x7fffffe0u + (noise(i) >> 26); }
__device__ unsigned f16(int i) { return (noise(i) & 0x86008600) + 0x3c003c00; }
__device__ unsigned bf16(int i) { return (noise(i) & 0x80c080c0) + 0x3f803f80; }
__device__ unsigned f32(int i) { return (noise(i) & 0x80c00000) + 0x3f800000; }
__device__ unsigned e4m3(int i) { return (noise(i) & 0x8c8c8c8c) + 0x38383838; }
__device__ unsigned e5m2(int i) { return (noise(i) & 0x86868686) + 0x3c3c3c3c; }

// Each four bits name two of four places, in rising order. TF32 takes two places for an element.
__device__ unsigned metadata(bool wide) {
  unsigned word = 0;
  for (int i = 0; i < 8; ++i) word = word << 4 | (0xdc98e4 >> noise(50 + i) % (wide ? 2 : 6) * 4 & 15);
  return word;
}

#define D2 " {%0, %1}"
#define D4 " {%0, %1, %2, %3}"
#define D8 " {%0, %1, %2, %3, %4, %5, %6, %7}"
#define A1 ", {%8}"
#define A2 ", {%8, %9}"
#define A4 ", {%8, %9, %10, %11}"
#define B1 ", {%12}"
#define B2 ", {%12, %13}"
#define B4 ", {%12, %13, %14, %15}"
#define RUN(name, operands, count, a, b, c)                                                         \
  {                                                                                                 \
    unsigned d[8], sums[count];                                                                     \
    for (int i = 0; i < 8; ++i) d[i] = c(20 + i);                                                   \
    asm volatile(name operands ";"                                                                  \
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]), "+r"(d[4]), "+r"(d[5]), "+r"(d[6]), "+r"(d[7]) \
                 : "r"(a(0)), "r"(a(1)), "r"(a(2)), "r"(a(3)), "r"(b(4)), "r"(b(5)), "r"(b(6)), "r"(b(7)), \
                   "r"(metadata(a == f32)));                                                        \
    for (int i = 0; i < count; ++i) sums[i] = d[i];                                                 \
    report(name, sums);                                                                             \
  }
#define DENSE(name, ds, as, bs, a, b, c) RUN("mma.sync.aligned." name, D##ds A##as B##bs "," D##ds, ds, a, b, c)
#define SPARSE(name, selector, ds, as, a, b, c)                                                     \
  RUN("mma.sp::ordered_metadata.sync.aligned." name, D##ds A##as B##as "," D##ds ", %16, " #selector, ds, a, b, c)

__global__ void dense() {
  DENSE("m8n8k32.row.col.s32.s4.u4.s32", 2, 1, 1, bits, bits, s32)
  DENSE("m16n8k32.row.col.s32.u4.s4.s32", 4, 2, 1, bits, bits, s32)
  DENSE("m16n8k64.row.col.satfinite.s32.s4.s4.s32", 4, 4, 2, bits, bits, s32)
  DENSE("m8n8k128.row.col.s32.b1.b1.s32.xor.popc", 2, 1, 1, bits, bits, s32)
  DENSE("m16n8k128.row.col.s32.b1.b1.s32.and.popc", 4, 2, 1, bits, bits, s32)
  DENSE("m16n8k256.row.col.s32.b1.b1.s32.xor.popc", 4, 4, 2, bits, bits, s32)
  DENSE("m16n8k32.row.col.f32.e4m3.e5m2.f32", 4, 4, 2, e4m3, e5m2, f32)
  DENSE("m16n8k16.row.col.f16.e5m2.e4m3.f16", 2, 2, 1, e5m2, e4m3, f16)
  DENSE("m8n8k4.row.col.f32.f16.f16.f32", 8, 2, 2, f16, f16, f32)
  DENSE("m8n8k4.col.row.f32.f16.f16.f32", 8, 2, 2, f16, f16, f32)
  DENSE("m8n8k4.row.row.f16.f16.f16.f16", 4, 2, 2, f16, f16, f16)
  DENSE("m8n8k4.col.col.f16.f16.f16.f16", 4, 2, 2, f16, f16, f16)
  RUN("mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f16", D8 A2 B2 ", {%12, %9, %10, %11}", 8, f16, f16, f16)
}

__global__ void sparse() {
  SPARSE("m16n8k16.row.col.f16.f16.f16.f16", 3, 2, 2, f16, f16, f16)
  SPARSE("m16n8k32.row.col.f32.bf16.bf16.f32", 1, 4, 4, bf16, bf16, f32)
  SPARSE("m16n8k8.row.col.f32.tf32.tf32.f32", 2, 4, 2, f32, f32, f32)
  SPARSE("m16n8k16.row.col.f32.tf32.tf32.f32", 0, 4, 4, f32, f32, f32)
  SPARSE("m16n8k32.row.col.s32.s8.u8.s32", 1, 4, 2, bits, bits, s32)
  SPARSE("m16n8k64.row.col.satfinite.s32.s8.s8.s32", 0, 4, 4, bits, bits, s32)
  SPARSE("m16n8k64.row.col.s32.u4.s4.s32", 1, 4, 2, bits, bits, s32)
  SPARSE("m16n8k128.row.col.s32.s4.s4.s32", 0, 4, 4, bits, bits, s32)
  SPARSE("m16n8k64.row.col.f32.e4m3.e4m3.f32", 0, 4, 4, e4m3, e4m3, f32)
}

__global__ void doubles() {
  double x[12], d[4] = {1, 2, 3, 4};
  for (int i = 0; i < 12; ++i) x[i] = int(noise(i) % 19) - 9;
#define DOUBLES(shape, a, b)                                                                        \
  asm volatile("mma.sync.aligned." shape ".row.col.f64.f64.f64.f64" D4 a b "," D4 ";"               \
               : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])                                     \
               : "d"(x[0]), "d"(x[1]), "d"(x[2]), "d"(x[3]), "d"(x[4]), "d"(x[5]), "d"(x[6]), "d"(x[7]), \
                 "d"(x[8]), "d"(x[9]), "d"(x[10]), "d"(x[11]));                                     \
  report(shape " f64", {unsigned(int(d[0])), unsigned(int(d[1])), unsigned(int(d[2])), unsigned(int(d[3]))});
  DOUBLES("m16n8k4", A2, B1)
  DOUBLES("m16n8k8", A4, B2)
  DOUBLES("m16n8k16", ", {%4, %5, %6, %7, %8, %9, %10, %11}", B4)
}

template <int k, class T> __global__ void fragments() {
  __shared__ __align__(32) unsigned words[64];
  __shared__ __align__(32) int sums[64];
  words[threadIdx.x] = noise(0), words[32 + threadIdx.x] = noise(1);
  __syncwarp();
  fragment<matrix_a, 8, 8, k, T, row_major> a;
  fragment<matrix_b, 8, 8, k, T, col_major> b;
  fragment<accumulator, 8, 8, k, int> c;
  load_matrix_sync(a, words, 2 * k), load_matrix_sync(b, words + 32, k), fill_fragment(c, 7);
  if constexpr (k == 128) {
    bmma_sync(c, a, b, c);
    bmma_sync(c, a, b, c, experimental::bmmaBitOpAND, experimental::bmmaAccumulateOpPOPC);
  } else {
    mma_sync(c, a, b, c);
  }
  store_matrix_sync(sums, c, 8, mem_col_major);
  __syncwarp();
  report("wmma", {unsigned(sums[threadIdx.x]), unsigned(sums[32 + threadIdx.x]), unsigned(a.x[0]), unsigned(b.x[0])});
  fill_fragment(a, k == 128 ? 1 : 5);
  if (threadIdx.x == 0) printf("%d in %d, filled %08x\n", a.num_elements, a.num_storage_elements, a.x[0]);
}

// The conversions that make such operands, and the atomic sums that gather the results.
__global__ void packing() {
  unsigned word;
#define PACK(name, operands, a)                                                                     \
  asm(name " %0, " operands ";" : "=r"(word) : "r"(a), "r"(int(noise(1)) >> threadIdx.x), "r"(noise(2))); \
  report(name, {word});
  const int small = int(noise(0)) >> (31 - threadIdx.x);
  PACK("cvt.pack.sat.s16.s32", "%1, %2", small)
  PACK("cvt.pack.sat.u16.s32", "%1, %2", small)
  PACK("cvt.pack.sat.s8.s32.b32", "%1, %2, %3", small)
  PACK("cvt.pack.sat.u8.s32.b32", "%1, %2, %3", small)
  PACK("cvt.pack.sat.s4.s32.b32", "%1, %2, %3", small)
  PACK("cvt.pack.sat.u2.s32.b32", "%1, %2, %3", small)
  PACK("prmt.b32.f4e", "%1, %2, %3", noise(0))
  PACK("prmt.b32.b4e", "%1, %2, %3", noise(0))
  PACK("prmt.b32.rc8", "%1, %2, %3", noise(0))
  PACK("prmt.b32.ecl", "%1, %2, %3", noise(0))
  PACK("prmt.b32.ecr", "%1, %2, %3", noise(0))
  PACK("prmt.b32.rc16", "%1, %2, %3", noise(0))
  const unsigned edges[] = {0x3f801000, 0x3f803000, 0x3f801001, 0xff7fffff, 0x7f800000, 0x7f800001, 0xffc00000, 0x3000};
  const unsigned single = threadIdx.x < 8 ? edges[threadIdx.x] : noise(3);
  PACK("cvt.rn.tf32.f32", "%1", single)
  PACK("cvt.rz.tf32.f32", "%1", single)

  __shared__ unsigned totals[3];
  totals[threadIdx.x % 3] = 0;
  __syncwarp();
  asm volatile("red.add.noftz.f16x2 [%0], %1;" ::"l"(totals), "r"(f16(0)) : "memory");
  asm volatile("atom.add.noftz.bf16x2 %0, [%1], %2;" : "=r"(word) : "l"(totals + 1), "r"(bf16(1)) : "memory");
  unsigned short old;
  asm volatile("atom.add.noftz.f16 %0, [%1+2], %2;" : "=h"(old) : "l"(totals + 2), "h"((unsigned short)f16(2)) : "memory");
  __syncwarp();
  if (threadIdx.x == 0) printf("atomics %08x %08x %08x\n", totals[0], totals[1], totals[2]);
}

int main() {
  dense<<<1, 32>>>();
  sparse<<<1, 32>>>();
  doubles<<<1, 32>>>();
  fragments<32, experimental::precision::s4><<<1, 32>>>();
  fragments<32, experimental::precision::u4><<<1, 32>>>();
  fragments<128, experimental::precision::b1><<<1, 32>>>();
  packing<<<1, 32>>>();
  return cudaDeviceSynchronize();
}
