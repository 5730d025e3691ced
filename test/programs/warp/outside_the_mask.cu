// findings: warp-mask
// Lanes that run a shuffle together take part in it, even those that its mask leaves out.
#include <cstdio>

constexpr int kRows = 5;
__managed__ int out[kRows][32];

__global__ void shuffles() {
  const int lane = threadIdx.x, value = lane + 100;
  out[0][lane] = __shfl_up_sync(0xffff, value, 16);
  out[1][lane] = __shfl_down_sync(0xffff, value, 8);
  out[2][lane] = __shfl_sync(1, value, 0);
  out[3][lane] = __shfl_sync(0xfffffff, value, lane * 3);
  if (lane >= 8)
    out[4][lane] = __shfl_xor_sync(0xff00, value, 17);
}

int main() {
  shuffles<<<1, 32>>>();
  cudaDeviceSynchronize();
  for (const auto &row : out)
    for (int lane = 0; lane < 32; ++lane)
      printf("%d%c", row[lane], lane == 31 ? '\n' : ' ');
}
