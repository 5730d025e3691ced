// A stored address that a constant expression ties to one copy keeps kernels off a second device.
#undef NDEBUG
#include <cassert>
#include <cstdlib>

__device__ int variable;
template <int *Address> __global__ void publish(int **out) { *out = Address; }

int main() {
  setenv("CU2CPP_DEVICES", "2", 1);
  int **out;
  cudaMallocManaged(&out, sizeof *out);
  publish<&variable><<<1, 1>>>(out);
  assert(cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess);
  cudaSetDevice(1);
  publish<&variable><<<1, 1>>>(out);
  assert(cudaGetLastError() == cudaErrorNotSupported);
}
