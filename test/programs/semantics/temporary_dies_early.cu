// lowered: all
// flags: --expt-relaxed-constexpr
// std::max returns a reference to a temporary, which lives until weigh() has returned.
#include <algorithm>
#include <cstdio>
template <class T> __device__ T weigh(const T &v, const T *w, int n) {
  T sum = 0;
  for (int k = 0; k < n; ++k) sum += v * w[k];
  return sum;
}
__global__ void k(const int *in, const int *w, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = weigh(std::max(in[i] - 1, 0), w, n);
}
int main() {
  int *in, *out; cudaMallocManaged(&in, 256); cudaMallocManaged(&out, 256);
  for (int i = 0; i < 64; ++i) in[i] = i;
  k<<<1, 64>>>(in, in, out, 5); cudaDeviceSynchronize();
  printf("%d %d %d\n", out[0], out[2], out[3]);
}
