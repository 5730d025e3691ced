// lowered: all
// Quotients and remainders of the thread's index, also where they are widened or the divisor is odd.
#include <cstdio>

constexpr int kThreads = 192;
__managed__ long long results[kThreads][4];

struct Bits {
  unsigned small : 4;
};

__global__ void inWarps() {
  const unsigned lane = threadIdx.x % 32;
  const size_t wide = lane;
  __syncwarp();
  results[threadIdx.x][0] = wide / 3;
}

__global__ void inRuns(int width, int offset, Bits bits) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t wide = i % 50U;
  const int shifted = i + offset;
  results[i][1] = wide / 3 + ({ i / 50U; });
  results[i][2] = shifted / width * 1000 + shifted % width;
  results[i][3] = -80 / bits.small;
}

int main() {
  int wrong = 0;
  for (const int width : {1, 7, 64, 1000, -20})
    for (const int offset : {0, -70}) {
      inWarps<<<1, kThreads>>>();
      inRuns<<<3, kThreads / 3>>>(width, offset, {8});
      cudaDeviceSynchronize();
      for (int i = 0; i < kThreads; ++i)
        wrong += results[i][0] != i % 32 / 3 || results[i][1] != i % 50 / 3 + i / 50 ||
                 results[i][2] != (i + offset) / width * 1000 + (i + offset) % width ||
                 results[i][3] != -10;
    }
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
