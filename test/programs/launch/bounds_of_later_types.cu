// Each instantiation may be launched with its own bound, also where its argument is a later type.
#include <cassert>

template <class Shape> __global__ void __launch_bounds__(Shape::kThreads) count(int *out) {
  atomicAdd(out, 1);
}

struct Small {
  static constexpr int kThreads = 32;
};
struct Large {
  static constexpr int kThreads = 192;
};

int main() {
  int *out;
  cudaMallocManaged(&out, sizeof *out);
  *out = 0;
  count<Small><<<1, Small::kThreads>>>(out);
  count<Large><<<1, Large::kThreads>>>(out);
  assert(cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess);
  assert(*out == 224);
}
