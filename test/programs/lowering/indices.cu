// lowered: all
// Indices that wrap, and launches that a lowered form must refuse. Every kernel here is lowered.
#include "harness.h"

__global__ void wrapsInGuard(unsigned *result, unsigned start, unsigned limit) {
  const unsigned i = start + threadIdx.x;
  if (i < limit)
    result[threadIdx.x] = 1;
  else
    result[threadIdx.x] = 2;
  if (int(i) >= 5 && threadIdx.x - 1 < 40)
    result[threadIdx.x - 1 + 64] = in[threadIdx.x - 1];
}

__global__ void widens(unsigned *result, unsigned start) {
  const size_t i = start + blockIdx.x * blockDim.x + threadIdx.x;
  result[blockIdx.x * blockDim.x + threadIdx.x] = i / 3 + (i >> 32);
}

__global__ void strides(unsigned *result, int n) {
  for (int i = threadIdx.x + blockIdx.x * 48; i <= n; i += gridDim.x * 48)
    if (threadIdx.x < 48)
      result[2 * i + 1] += in[n - i];
}

__global__ void fixedWidth(unsigned *result) {
  const int i = blockIdx.x * 16 + threadIdx.x;
  atomicAdd(&result[i], in[i]);
}

__global__ void accumulates(unsigned *result, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = 0;
  for (int k = 1; k < n; k += 2)
    sum = sum * 3 + in[k * 8 + i];
  float x = i;
  int rounds = 0;
  while (x < 500.0F && rounds < n) {
    const float next = x * 2.0F + 1.0F;
    x = next - x * 0.0F + 2.0F * 0.5F * 1.0F;
    ++rounds;
  }
  result[i] = sum + rounds;
}

__global__ void rowPerWarp(unsigned *result, int columns) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= 5)
    return;
  unsigned sum = 0;
  for (int column = lane; column < columns; column += 32)
    sum += in[row * columns + column];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_xor_sync(0xffffffff, sum, distance);
  if (lane == 0)
    result[row] = sum;
}

dim3 unknown(dim3 shape) { return shape; }

int main() {
  SHOW(wrapsInGuard<<<1, 64>>>(out, 0xfffffff0, 0xfffffff8));
  SHOW(wrapsInGuard<<<1, 64>>>(out, 0x7ffffff0, 0x80000008));
  SHOW(widens<<<2, 64>>>(out, 10));
  SHOW(widens<<<2, 64>>>(out, 0xffffffb0));
  SHOW(strides<<<3, 64>>>(out, 1000));
  SHOW(fixedWidth<<<5, 16>>>(out));
  SHOW(fixedWidth<<<5, 40>>>(out));
  SHOW(fixedWidth<<<5, unknown(dim3(16, 3))>>>(out));
  for (const int n : {0, 6, 8, 9, 30})
    SHOW(accumulates<<<3, 37>>>(out, n));
  SHOW(rowPerWarp<<<2, 128>>>(out, 77));
}
