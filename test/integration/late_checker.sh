# A library that was built with --sanitize checks itself in a program that has used the device
# before loading it.
source "$(dirname "$0")/common.bash"
use_installation

cat >library.cu <<'EOF'
__global__ void add(int *values) { values[threadIdx.x] += 1; }
extern "C" void launch(int *values, int count, cudaStream_t stream) {
  add<<<1, count, 0, stream>>>(values);
}
EOF
cat >main.cpp <<'EOF'
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <cstdio>
#include <cstdlib>
int main(int, char **argv) {
  int *values, result = 0;
  cudaStream_t stream;
  cudaMalloc(&values, 4 * sizeof(int));
  cudaStreamCreate(&stream);
  cudaMemsetAsync(values, 0, 4 * sizeof(int), stream);
  auto launch = (void (*)(int *, int, cudaStream_t))dlsym(dlopen("./library.so", RTLD_NOW), "launch");
  launch(values, 4, stream);
  launch(values, atoi(argv[1]), nullptr);
  cudaMemcpy(&result, values, sizeof result, cudaMemcpyDeviceToHost);
  printf("%d %d\n", result, cudaFree(values));
}
EOF
quiet cu2cc --sanitize -shared library.cu -o library.so
quiet cu2cc main.cpp -o main
expect 0 '^2 0$' ./main 4
expect 1 '^library.cu:1: error: .*\[out-of-bounds\]' ./main 5
