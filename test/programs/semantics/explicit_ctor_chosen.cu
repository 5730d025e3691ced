// lowered: all
// `Fixed f = n;` never reaches an explicit constructor, though that is the better match.
#include <cstdio>
struct Fixed {
  int raw;
  __device__ explicit Fixed(int raw) : raw(raw) {}
  __device__ Fixed(double v) : raw(v * 256) {}
};
__global__ void k(int *out, int n) { Fixed f = n; out[threadIdx.x] = f.raw; }
int main() {
  int *out; cudaMallocManaged(&out, 4);
  k<<<1, 1>>>(out, 3); cudaDeviceSynchronize();
  printf("%d\n", *out);
}
