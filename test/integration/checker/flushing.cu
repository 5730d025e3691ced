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

__global__ void accumulate(float *out, bool cleared, double wide) {
  float sums[2];
  if (cleared)
    sums[0] = sums[1] = 0;
  for (int i = 0; i < 4; ++i)
    sums[i % 2] += out[0]; // sum: uninitialized
  out[0] = sums[0];
  out[1] = wide * wide;
}

int main(int, char **argv) {
  float *out;
  cudaMalloc(&out, 2 * sizeof(float));
  multiply<<<1, 1>>>(out, strcmp(argv[1], "factor") ? 2 : 0, 1);
  divide<<<1, 1>>>(out, strcmp(argv[1], "divisor") ? 2 : 0);
  accumulate<<<1, 1>>>(out, strcmp(argv[1], "sum") != 0, 1);
  return cudaFree(out);
}
