// A kernel may carve its own vectors out of dynamic shared memory, after a collective's storage,
// and may use BlockExchange with only BlockLoad's header.
#include <cub/block/block_load.cuh>

using Load = cub::BlockLoad<int, 32, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
static_assert(sizeof(Load::TempStorage) % alignof(int4) == 0);

__global__ void reverse(int *values) {
  extern __shared__ char storage[];
  __shared__ cub::BlockExchange<int, 32, 2>::TempStorage forExchange;
  int4 *const own = reinterpret_cast<int4 *>(storage + sizeof(Load::TempStorage));
  int items[2];
  Load(*reinterpret_cast<Load::TempStorage *>(storage)).Load(values, items);
  cub::BlockExchange<int, 32, 2>(forExchange).BlockedToStriped(items);
  own[threadIdx.x] = make_int4(items[0], items[1], 0, 0);
  __syncthreads();
  values[threadIdx.x] = own[31 - threadIdx.x].y;
}

int main() {
  int *values = nullptr;
  cudaMallocManaged(&values, 64 * sizeof *values);
  for (int i = 0; i < 64; ++i)
    values[i] = i;
  reverse<<<1, 32, sizeof(Load::TempStorage) + 32 * sizeof(int4)>>>(values);
  return cudaDeviceSynchronize() == cudaSuccess && values[0] == 63 && values[31] == 32 ? 0 : 1;
}
