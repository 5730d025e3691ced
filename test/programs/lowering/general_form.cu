// lowered: all
// A launch that fails the tests of the fastest form still runs a lowered one, and is right.
#include <cstdio>

__global__ void count(int *bins, const int *keys, int *seen) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&bins[i], 3);
  seen[i] = keys[i];
}

__global__ void shifted(int *out, int offset) {
  const unsigned at = threadIdx.x + offset;
  out[threadIdx.x] = size_t(at) >> 31;
}

__global__ void neighbours(int *out) {
  const unsigned present = __activemask();
  out[threadIdx.x] = __popc(present) + __shfl_xor_sync(present, threadIdx.x, 1);
}

__global__ void everyThread(int *total) { atomicAdd(total, 1); }

// One thread's additions, which cancel what is there. Only their own order gives these totals.
__global__ void cancel(float *single, double *wide, float *scattered, const float *terms, int n) {
  for (int j = 0; j < n; ++j) {
    atomicAdd(single, terms[j]);
    atomicAdd(wide, terms[j]);
    atomicAdd(&scattered[threadIdx.x], terms[j]);
  }
}

template <class T> T *allocate(size_t count, T value) {
  T *result = nullptr;
  cudaMallocManaged(&result, count * sizeof(T));
  for (size_t i = 0; i < count; ++i) result[i] = value;
  return result;
}

int main(int argc, char **) {
  int *a = allocate(64, 1), *b = allocate(64, 2), *c = allocate(64, 0), wrong = 0;
  const auto expect = [&](const char *what, bool holds) {
    if (!holds) printf("wrong: %s\n", what), ++wrong;
  };
  const auto finished = [] { return cudaDeviceSynchronize() == cudaSuccess; };
  count<<<2, 32>>>(a, b, c);
  expect("apart", finished() && a[40] == 4 && c[40] == 2);
  count<<<2, 32>>>(a, a, c);
  expect("in place", finished() && a[40] == 7 && c[40] == 7);
  shifted<<<1, 64>>>(c, -10);
  expect("a negative offset", finished() && c[9] == 1 && c[10] == 0);
  neighbours<<<1, 47 + argc>>>(c);
  expect("half a warp", finished() && c[0] == 33 && c[47] == 16 + 46);
  c[0] = 0;
  everyThread<<<2, dim3(8, 2 + argc)>>>(c);
  expect("rows that the kernel never asks about", finished() && c[0] == 48);

  float *terms = allocate(2, 1.0f), *single = allocate(1, 1e30f), *scattered = allocate(1, 1e30f);
  double *wide = allocate(1, double(1e30f));
  terms[0] = -1e30f;
  cancel<<<1, 1>>>(single, wide, scattered, terms, 2);
  expect("sums that cancel", finished() && *single == 1 && *wide == 1 && *scattered == 1);
  return wrong != 0;
}
