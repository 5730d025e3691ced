// Where wmma puts each element, its products in every type, and PTX's matrix and warp instructions.
#include <cstdio>
#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda::wmma;

__device__ void report(const char *name, int value) {
  const int sum = __reduce_add_sync(~0u, value * int(threadIdx.x * threadIdx.x + 1));
  if (threadIdx.x == 0) printf("%s %d\n", name, sum);
}

template <class Fragment> __device__ void show(const Fragment &rows, const Fragment &columns) {
  if (threadIdx.x != 5) return;
  for (int i = 0; i < rows.num_elements; ++i) printf(" %d,%d", int(float(rows.x[i])), int(float(columns.x[i])));
  printf("\n");
}

template <int m, int n, int k, class T, class Stored, class Sum> __global__ void multiply() {
  __shared__ __align__(32) Stored rows[1024], columns[1024], mixed[1024];
  __shared__ __align__(32) Sum sums[1024];
  for (int i = threadIdx.x; i < 1024; i += 32) {
    rows[i] = float(i / 32), columns[i] = float(i % 32), mixed[i] = float(i * 7 % 11 - 5);
    sums[i] = float(i % 32);
  }
  __syncwarp();
  if (threadIdx.x == 5) printf("%d x %d x %d of %d bytes\n", m, n, k, int(sizeof(Stored)));
  fragment<matrix_a, m, n, k, T, row_major> a[2];
  fragment<matrix_b, m, n, k, T, col_major> b[2];
  fragment<accumulator, m, n, k, Sum> c[2];
  load_matrix_sync(a[0], rows, 32), load_matrix_sync(a[1], columns, 32), show(a[0], a[1]);
  load_matrix_sync(b[0], columns, 32), load_matrix_sync(b[1], rows, 32), show(b[0], b[1]);
  load_matrix_sync(c[0], sums, 32, mem_col_major), load_matrix_sync(c[1], sums, 32, mem_row_major), show(c[0], c[1]);

  load_matrix_sync(a[0], mixed, 32), load_matrix_sync(b[0], mixed, 16);
  mma_sync(c[0], a[0], b[0], c[1]);
  store_matrix_sync(sums, c[0], 32, mem_row_major);
  __syncwarp();
  int total = 0;
  for (int i = threadIdx.x; i < 1024; i += 32) total += int(float(sums[i])) * (i % 13);
  report("product", total);
}

__global__ void instructions(const half *global) {
  __shared__ __align__(16) half tile[16][16];
  const unsigned lane = threadIdx.x, row = __cvta_generic_to_shared(&tile[lane % 16][lane / 16 * 8]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(row), "l"(global + 8 * lane), "r"(lane == 3 ? 4 : 16) : "memory");
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncwarp();
  unsigned a[4], b[2], word;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3]) : "r"(row));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];" : "=r"(b[0]), "=r"(b[1]) : "r"(row));
  float d[4] = {1, 2, 3, 4};
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  report("mma f16", int(d[0] + 2 * d[1] + 3 * d[2] + 5 * d[3]));
  int s[4] = {};
  asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+r"(s[0]), "+r"(s[1]), "+r"(s[2]), "+r"(s[3]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  report("mma s8", (s[0] + 2 * s[1] + 3 * s[2] + 5 * s[3]) % 10007);

  asm volatile("ld.shared.s16 %0, [%1+2];" : "=r"(word) : "r"(row));
  report("ld.shared", word);
  asm volatile("{ .reg .pred p; shfl.sync.up.b32 %0|p, %1, 3, 0x1800, -1; @!p mov.b32 %0, 99; }" : "=r"(word) : "r"(lane));
  report("shfl.up", word);
  asm volatile("shfl.sync.idx.b32 %0, %1, %2, 0x101f, -1;" : "=r"(word) : "r"(lane), "r"(lane * 5));
  report("shfl.idx", word);
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 7; vote.sync.ballot.b32 %0, !p, -1; }" : "=r"(word) : "r"(lane));
  report("ballot", word % 1009);
  __shared__ unsigned counter;
  counter = 0;
  __syncwarp();
  asm volatile("red.shared.add.u32 [%0], %1;" ::"r"(unsigned(__cvta_generic_to_shared(&counter))), "r"(lane) : "memory");
  __syncwarp();
  report("red", counter);
}

__constant__ int fixed;
__device__ int variable;
__global__ void spaces(const void *allocated) {
  __shared__ int shared;
  int local = 0;
  const void *volatile pointers[] = {allocated, &variable, &fixed, &shared, &local};
  for (const void *p : pointers) printf("global %d shared %d constant %d local %d\n", __isGlobal(p), __isShared(p), __isConstant(p), __isLocal(p));
}

int main() {
  multiply<16, 16, 16, half, half, float><<<1, 32>>>();
  multiply<32, 8, 16, half, half, half><<<1, 32>>>();
  multiply<8, 32, 16, half, half, float><<<1, 32>>>();
  multiply<32, 8, 16, nv_bfloat16, nv_bfloat16, float><<<1, 32>>>();
  multiply<16, 16, 16, signed char, signed char, int><<<1, 32>>>();
  multiply<16, 16, 8, precision::tf32, float, float><<<1, 32>>>();
  multiply<8, 8, 4, double, double, double><<<1, 32>>>();
  half *values;
  cudaMallocManaged(&values, 256 * sizeof(half));
  for (int i = 0; i < 256; ++i) values[i] = i * 5 % 13 - 6;
  instructions<<<1, 32>>>(values);
  spaces<<<1, 1>>>(values);
  const cudaError_t status = cudaDeviceSynchronize();
  cudaFree(values);
  return status;
}
