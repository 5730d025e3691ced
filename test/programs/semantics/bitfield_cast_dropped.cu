// lowered: all
// A bit-field that is cast to its declared type has that type, and is not promoted to int.
#include <cstdint>
#include <cstdio>
struct Key { uint64_t cell : 20, id : 44; };
__global__ void k(const Key *keys, uint64_t *out) {
  int i = threadIdx.x;
  out[i] = (uint64_t)keys[i].cell << 24;
}
int main() {
  Key *keys; uint64_t *out;
  cudaMallocManaged(&keys, 32 * sizeof(Key)); cudaMallocManaged(&out, 32 * 8);
  for (int i = 0; i < 32; ++i) keys[i] = {0xabcdeu + i, 7};
  k<<<1, 32>>>(keys, out); cudaDeviceSynchronize();
  printf("%llx\n", (unsigned long long)out[0]);
}
