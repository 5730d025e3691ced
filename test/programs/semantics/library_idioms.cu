// flags: --extended-lambda
// Five idioms of libraries: pointers to known functions, an assumption, a loop over a braced list,
// and a lambda that waits.
#include <cstdio>
#include <initializer_list>
__device__ int next(int x) { return x + 1; }
__device__ int via(int (*f)(int), int x) { return f(x); }
__device__ int swapped(int v) { __shared__ int s[32]; s[threadIdx.x] = v; __syncthreads(); return s[31 - threadIdx.x]; }
__global__ void knownPointer(int *p) { p[threadIdx.x] = via(next, threadIdx.x); }
__global__ void constexprPointer(int *p) { constexpr auto f = &next; p[threadIdx.x] = f(threadIdx.x); }
__global__ void assumed(int *p) { int t = threadIdx.x; __builtin_assume(t < 32); p[t] = swapped(32 - t); }
__global__ void braceLoop(int *p) {
  int v = 0;
  for (int step : {1, 2}) v += __shfl_xor_sync(~0u, step == 1, step);
  p[threadIdx.x] = v;
}
template <class F> __global__ void captured(F f) { f(); }
int main() {
  int *p, top = 32;
  cudaMallocManaged(&p, 160 * sizeof(int));
  knownPointer<<<1, 32>>>(p), constexprPointer<<<1, 32>>>(p + 32), assumed<<<1, 32>>>(p + 64), braceLoop<<<1, 32>>>(p + 96);
  captured<<<1, 32>>>([=] __device__() { int v = top - threadIdx.x; __syncthreads(); p[128 + threadIdx.x] = swapped(v); });
  cudaDeviceSynchronize();
  printf("%d %d %d %d %d\n", p[0], p[32], p[64], p[96], p[128]);
}
