// A lambda that has become a pointer runs its body, barrier and all, when a template calls it.
#include <cassert>

using Step = int (*)(int);
template <Step step> __device__ int negated(int x) { return -step(x); }

__managed__ int out[64];

__global__ void mirror() {
  constexpr Step mirrored = [](int x) {
    out[threadIdx.x] = x;
    __syncthreads();
    const int other = out[63 - threadIdx.x];
    __syncthreads();
    return other;
  };
  const int result = negated<mirrored>(threadIdx.x);
  out[threadIdx.x] = result;
}

int main() {
  mirror<<<1, 64>>>();
  assert(cudaDeviceSynchronize() == cudaSuccess && out[3] == -60);
}
