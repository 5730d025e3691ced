// with: simplify,split-variables,affine
// uninterpreted: product,scaled_elements
// A kernel that this pass declines is lowered with wmma's functions inlined.
#include <mma.h>
using namespace nvcuda::wmma;
using Left = fragment<matrix_a, 16, 16, 16, half, row_major>;
using Right = fragment<matrix_b, 16, 16, 16, half, col_major>;
using Sums = fragment<accumulator, 16, 16, 16, float>;

__global__ void product(const half *in, float *out) {
  Left a;
  Right b;
  Sums c[2];
  load_matrix_sync(a, in + threadIdx.x / 32 * 256, 16);
  load_matrix_sync(b, in, 16);
  fill_fragment(c[0], 0);
  mma_sync(c[1], a, b, c[0]);
  store_matrix_sync(out + threadIdx.x / 32 * 256, c[1], 16, mem_row_major);
}

__global__ void scaled_elements(float *out) {
  Sums c;
  load_matrix_sync(c, out + threadIdx.y * 256, 16, mem_row_major);
  c.x[3] *= 2;
  store_matrix_sync(out + threadIdx.y * 256, c, 16, mem_col_major);
}

__global__ void no_fragments(float *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

// The tile would hold floats.
__global__ void declined_half_of_operand(const half *in, half *out) {
  Left a;
  load_matrix_sync(a, in, 16);
  out[threadIdx.x] = a.x[1];
}

__global__ void declined_pointer_to_elements(float *out, int n) {
  Sums c;
  load_matrix_sync(c, out, 16, mem_row_major);
  out[256 + threadIdx.x] = reinterpret_cast<float2 *>(&c.x[2])->y;
}

__global__ void declined_copy(float *out) {
  Sums c;
  load_matrix_sync(c, out, 16, mem_row_major);
  Sums d = c;
  store_matrix_sync(out, d, 16, mem_col_major);
}

__global__ void declined_value_of_each_lane(float *out) {
  Sums c;
  fill_fragment(c, float(threadIdx.x));
  store_matrix_sync(out, c, 16, mem_row_major);
}

__global__ void declined_some_lanes(float *out) {
  Sums c;
  fill_fragment(c, 1);
  if (threadIdx.x % 2) fill_fragment(c, 2);
  store_matrix_sync(out, c, 16, mem_row_major);
}
