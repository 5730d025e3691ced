// lowered: all
// Arguments of an `auto` parameter that are equal but differ in type are different instantiations.
#include <cstdio>
template <auto V> __global__ void k(int *out) { out[threadIdx.x] = sizeof(V); }
int main() {
  int *out; cudaMallocManaged(&out, 2 * sizeof(int));
  k<1><<<1, 1>>>(out); k<1ul><<<1, 1>>>(out + 1); cudaDeviceSynchronize();
  printf("%d %d\n", out[0], out[1]);
}
