// lowered: all
// flags: -ccbin g++
// The arguments of a constructor in braces are evaluated from left to right. With -ccbin the
// kernels go to g++, which evaluates those in parentheses from right to left.
#include <cstdio>
struct Pair { int a, b; __device__ Pair(int a, int b) : a(a), b(b) {} };
__global__ void k(const int *in, int *out) {
  int at = threadIdx.x;
  Pair p{in[at++], in[at++]};
  out[0] = p.a; out[1] = p.b;
}
int main() {
  int *p; cudaMallocManaged(&p, 16); p[0] = 10; p[1] = 20;
  k<<<1, 1>>>(p, p + 2); cudaDeviceSynchronize();
  printf("%d %d\n", p[2], p[3]);
}
