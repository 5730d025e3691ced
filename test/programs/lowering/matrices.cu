// findings: global-race
// lowered: all
// wmma and PTX's matrix instructions, done once for each warp, give a GPU's results. All the numbers
// are small integers, so that no rounding differs.
#include "harness.h"
#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda::wmma;

template <int m, int n, int k, class T, class Stored, class Sum, class OrderA, class OrderB>
__global__ void tiles(layout_t layout) {
  __shared__ __align__(32) Stored factors[2048];
  __shared__ __align__(32) Sum sums[2][1024];
  const int rank = threadIdx.y * blockDim.x + threadIdx.x, warp = threadIdx.y;
  for (int i = rank; i < 2048; i += 64) factors[i] = float(int(in[i] % 7) - 3), sums[i / 1024][i % 1024] = float(in[i] % 5);
  __syncthreads();
  fragment<accumulator, m, n, k, Sum> c[2], addend;
  load_matrix_sync(addend, sums[warp], 32, layout);
  fill_fragment(c[0], 1.0f);
  for (int step = 0; step < 2; ++step) {
    fragment<matrix_a, m, n, k, T, OrderA> a;
    fragment<matrix_b, m, n, k, T, OrderB> b;
    load_matrix_sync(a, factors + 512 * warp + 32 * step, 32);
    load_matrix_sync(b, factors + 64 * step, 48);
    __syncthreads();
    mma_sync(c[0], a, b, c[0]);
    mma_sync(c[1], a, b, addend);
  }
  for (int i = 0; i < c[0].num_elements; ++i) c[0].x[i] = float(c[0].x[i]) + float(c[1].x[i]) * (i % 3) + rank % 5;
  store_matrix_sync(sums[warp], c[0], 32, layout);
  __syncthreads();
  for (int i = rank; i < 2048; i += 64) out[i] = int(float(sums[i / 1024][i % 1024]));
}

// A word with a small integer in each element.
template <class T> __device__ unsigned packed(int at) {
  T elements[4 / sizeof(T)];
  for (int i = 0; i < 4 / sizeof(T); ++i) elements[i] = T(float(int(in[4 * at + i] % 9) - 4));
  unsigned word;
  memcpy(&word, elements, 4);
  return word;
}

// Of a, b, c and d, the instruction takes as many registers as its text names.
#define PRODUCT(name, T, Sum, text)                                                                 \
  __global__ void name(int bias) {                                                                  \
    const int t = threadIdx.x;                                                                      \
    unsigned d[4] = {};                                                                             \
    asm("mma.sync.aligned." text ";"                                                                \
        : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])                                            \
        : "r"(packed<T>(t)), "r"(packed<T>(t + 64)), "r"(packed<T>(t + 128)), "r"(packed<T>(t + 192)), \
          "r"(packed<T>(t + 256)), "r"(packed<T>(t + 320)), "r"(packed<Sum>(t + 384) + bias),       \
          "r"(packed<Sum>(t + 448)), "r"(packed<Sum>(t + 512)), "r"(packed<Sum>(t + 576)));         \
    for (int i = 0; i < 4; ++i) out[4 * t + i] = d[i] * (d[i] >> 15 | 1);                           \
  }
#define WHOLE " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11,%12,%13}"
#define SHORT " {%0,%1,%2,%3}, {%4,%5}, {%8}, {%10,%11,%12,%13}"
PRODUCT(halves, half, float, "m16n8k16.row.col.f32.f16.f16.f32" WHOLE)
PRODUCT(fewerHalves, half, float, "m16n8k8.row.col.f32.f16.f16.f32" SHORT)
PRODUCT(halfSums, half, half, "m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11}")
PRODUCT(bfloats, __nv_bfloat16, float, "m16n8k16.row.col.f32.bf16.bf16.f32" WHOLE)
PRODUCT(floats, float, float, "m16n8k8.row.col.f32.tf32.tf32.f32" WHOLE)
PRODUCT(bytes, signed char, int, "m16n8k32.row.col.s32.s8.u8.s32" WHOLE)
PRODUCT(clampedBytes, signed char, int, "m16n8k16.row.col.satfinite.s32.u8.u8.s32" SHORT)
PRODUCT(fewerRows, signed char, int, "m8n8k16.row.col.s32.s8.s8.s32 {%0,%1}, {%4}, {%8}, {%10,%11}")

__global__ void moves(int warps) {
  __shared__ __align__(16) unsigned words[3][160];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int i = lane; i < 160; i += 32) words[warp][i] = in[160 * warp + i] * 40503;
  __syncwarp();
  if (warp >= warps) return;
  unsigned *const row = &words[warp][(lane ^ 5) * 4];
  const unsigned address = __cvta_generic_to_shared(row);
  unsigned r[7];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4 + 32];" : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(address) : "memory");
  asm volatile("{ ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0,%1}, [%2]; }" : "=r"(r[4]), "=r"(r[5]) : "l"(row) : "memory");
  asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(r[6]) : "r"(r[1]));
  __syncwarp();
  asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1,%2};" ::"r"(address), "r"(r[3]), "r"(r[6] + 1) : "memory");
  __syncwarp();
  for (int i = 0; i < 7; ++i) out[12 * threadIdx.x + i] = r[i];
  for (int i = 0; i < 5; ++i) out[12 * threadIdx.x + 7 + i] = words[warp][5 * lane + i];
}

// Two races that a warp hides by moving together: a store by one lane after a store by all, and a
// barrier that a block of one warp skips.
template <int warps> __global__ void leansOnLockstep(unsigned *words) {
  unsigned moved;
  asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(moved) : "r"(in[threadIdx.x]));
  words[threadIdx.x] = moved;
  if (threadIdx.x == 0) words[20] = 7;
  if (warps + in[0] > 1) __syncthreads(); // in[0] is 0.
  words[32 + threadIdx.x] = words[31 - threadIdx.x];
}

int main() {
  const dim3 block(32, 2);
  SHOW(tiles<16, 16, 16, half, half, float, row_major, col_major><<<1, block>>>(mem_row_major));
  SHOW(tiles<32, 8, 16, half, half, half, col_major, row_major><<<1, block>>>(mem_col_major));
  SHOW(tiles<8, 32, 16, __nv_bfloat16, __nv_bfloat16, float, row_major, row_major><<<1, block>>>(mem_col_major));
  SHOW(tiles<16, 16, 8, precision::tf32, float, float, col_major, col_major><<<1, block>>>(mem_row_major));
  SHOW(tiles<16, 16, 16, signed char, signed char, int, row_major, col_major><<<1, block>>>(mem_col_major));
  SHOW(tiles<8, 8, 4, double, double, double, row_major, col_major><<<1, block>>>(mem_col_major));
  SHOW(halves<<<1, 64>>>(0));
  SHOW(fewerHalves<<<1, 64>>>(0));
  SHOW(halfSums<<<1, 64>>>(0));
  SHOW(bfloats<<<1, 64>>>(0));
  SHOW(floats<<<1, 64>>>(0));
  SHOW(bytes<<<1, 64>>>(2147483000));
  SHOW(clampedBytes<<<1, 64>>>(2147400000));
  SHOW(fewerRows<<<1, 64>>>(0));
  SHOW(moves<<<1, 96>>>(2));
  SHOW(leansOnLockstep<1><<<1, 32>>>(out));
}
