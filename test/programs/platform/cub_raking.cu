// A collective of the program's own, on CUB's raking layout, sees each thread's element once and in
// order, also where the last segment is not full.
#include <cub/block/block_raking_layout.cuh>

template <int Threads> __global__ void rake(int *seen) {
  using Layout = cub::BlockRakingLayout<int, Threads>;
  static_assert(Layout::UNGUARDED == (Threads != 70));
  __shared__ typename Layout::TempStorage storage;
  *Layout::PlacementPtr(storage, threadIdx.x) = Threads + threadIdx.x;
  __syncthreads();
  if (threadIdx.x < Layout::RAKING_THREADS)
    for (int i = 0; i < Layout::SEGMENT_LENGTH; ++i)
      if (const int place = threadIdx.x * Layout::SEGMENT_LENGTH + i; place < Threads)
        seen[place] = Layout::RakingPtr(storage, threadIdx.x)[i];
}

template <int Threads> bool works() {
  int *seen = nullptr;
  cudaMallocManaged(&seen, Threads * sizeof(int));
  rake<Threads><<<1, Threads>>>(seen);
  bool right = cudaDeviceSynchronize() == cudaSuccess;
  for (int i = 0; i < Threads; ++i)
    right = right && seen[i] == Threads + i;
  return right;
}

int main() { return works<20>() && works<70>() && works<128>() ? 0 : 1; }
