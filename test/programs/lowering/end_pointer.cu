// lowered: all
// A pointer to the end of an array still aliases that array, whatever object comes next.
__device__ int a[64], b[64], c[64];
__global__ void k(int *first, const int *end, int *out) {
  int i = threadIdx.x;
  atomicAdd(first + i, 5);
  out[i] = end[i - 64];
}
int main() {
  int wrong = 0, *out, *p[3];
  cudaMallocManaged(&out, 256);
  cudaGetSymbolAddress((void **)p, a), cudaGetSymbolAddress((void **)p + 1, b), cudaGetSymbolAddress((void **)p + 2, c);
  for (int *one : p) {
    k<<<1, 64>>>(one, one + 64, out), cudaDeviceSynchronize();
    wrong += out[63] != 5;
  }
  return wrong != 0;
}
