// lowered: all
// Loops and guards that get a form of their own: steps, whole warps, rows, shared loads.
#include "harness.h"

#include <initializer_list>

__global__ void interleavedTree() {
  __shared__ unsigned sums[128];
  const unsigned t = threadIdx.x;
  sums[t] = in[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    if (t % (2 * step) == 0)
      sums[t] += sums[t + step];
    __syncthreads();
  }
  if (!t)
    out[blockIdx.x] = sums[0];
}

__global__ void everyNth(int start, int step) {
  const int i = start + int(threadIdx.x);
  if (!(i % step))
    out[threadIdx.x] += i;
  __syncthreads();
}

__global__ void warpPerRow(int columns) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  unsigned sum = 0;
  for (int column = lane; column < columns; column += 32)
    sum = 3 * sum + in[row * columns + column];
  for (int distance = 1; distance < 32; distance *= 2) {
    const unsigned other = __shfl_up_sync(~0U, sum, distance);
    if (lane >= distance)
      sum += other;
  }
  out[row * 32 + lane] = sum;
}

__global__ void threadPerRow(int rows, int columns) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int column = 0; column < columns; ++column)
    sum += in[row * columns + column];
  out[row] = sum;
}

__global__ void zeroBorder(int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  unsigned sum = 0;
  for (int j = -2; j <= 2; ++j)
    for (int i = -1; i <= 1; ++i)
      if (x + i >= 0 && x + i < width && y + j >= 0 && y + j < height)
        sum = 3 * sum + in[(y + j) * width + x + i];
  out[y * width + x] = sum;
}

// The table is null if no thread reads it.
__global__ void allButItself(const unsigned *table, int count, unsigned least) {
  unsigned sum = 0;
  for (int other = 0; other < count; ++other)
    if (other != threadIdx.x && in[threadIdx.x] >= least)
      sum = 3 * sum + table[other];
  out[threadIdx.x] = sum;
}

__global__ void bounces(int count) {
  unsigned state = threadIdx.x;
  for (int bounce = 0; bounce < 5; ++bounce) {
    unsigned nearest = ~0U;
    for (int other = 0; other < count; ++other)
      nearest = min(nearest, in[other] * 7 ^ state * 31);
    if (nearest % 3 == 0)
      break;
    state += nearest;
  }
  out[threadIdx.x] = state;
}

int main() {
  SHOW(allButItself<<<1, 70>>>(in, 50, 1000));
  SHOW(allButItself<<<1, 70>>>(nullptr, 50, ~0U));
  SHOW(bounces<<<1, 70>>>(9));
  SHOW(interleavedTree<<<5, 128>>>());
  SHOW(everyNth<<<1, 200>>>(-37, 12));
  SHOW(everyNth<<<1, 200>>>(5, -9));
  SHOW(everyNth<<<1, 200>>>(-150, 1 << 30));
  for (const int columns : {0, 31, 32, 33, 100})
    SHOW(warpPerRow<<<3, 128>>>(columns));
  SHOW(threadPerRow<<<3, 36>>>(101, 39));
  SHOW(zeroBorder<<<dim3(4, 3), dim3(16, 8)>>>(61, 20));
  SHOW(zeroBorder<<<dim3(4, 1), dim3(16, 8)>>>(61, 3));
}
