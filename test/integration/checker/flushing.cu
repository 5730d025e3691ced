// Mistakes that must be found under --use_fast_math too. A kernel that computes with doubles has
// each float flushed by a call.
#include <cstring>

__global__ void multiply(float *out, float factor, double wide) {
  float value;
  if (factor > 1)
    value = 1;
  out[0] = value * factor; // factor: uninitialized
  out[1] = wide * wide;
}

__global__ void divide(float *out, float dividend) {
  float value;
  if (dividend > 1)
    value = 1;
  out[0] = dividend / value; // divisor: uninitialized
}

int main(int, char **argv) {
  float *out;
  cudaMalloc(&out, 2 * sizeof(float));
  multiply<<<1, 1>>>(out, strcmp(argv[1], "factor") ? 2 : 0, 1);
  divide<<<1, 1>>>(out, strcmp(argv[1], "divisor") ? 2 : 0);
  return cudaFree(out);
}
