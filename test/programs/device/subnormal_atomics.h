// Adds subnormal floats by each kind of atomic, in global and in shared memory.
#pragma once

#include <cuda/atomic>

#include <cstdio>

constexpr int kKinds = 8, kCases = 4;

__device__ inline void addByEachKind(float *sums, float term) {
  atomicAdd(sums, term);
  atomicAdd_block(sums + 1, term);
  atomicAdd_system(sums + 2, term);
  asm volatile("red.add.f32 [%0], %1;" ::"l"(sums + 3), "f"(term) : "memory");
  cuda::atomic_ref<float, cuda::thread_scope_device>(sums[4]).fetch_add(term);
  cuda::atomic_ref<float, cuda::thread_scope_device>(sums[5]).fetch_sub(-term);
  __nv_atomic_add(sums + 6, term, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  sums[7] = atomicAdd(sums + 7, term);
}

__global__ void inGlobalMemory(float *sums, const float *term) { addByEachKind(sums, *term); }

__global__ void inSharedMemory(float *sums, const float *term) {
  __shared__ float own[kKinds];
  for (int i = 0; i < kKinds; ++i)
    own[i] = sums[i];
  addByEachKind(own, *term);
  for (int i = 0; i < kKinds; ++i)
    sums[i] = own[i];
}

__global__ void manyThreads(float *sums, const float *term, double *wide) {
  __shared__ float own;
  if (threadIdx.x == 0)
    own = sums[2];
  __syncthreads();
  atomicAdd(sums, *term);
  atomicAdd(sums + 3 + threadIdx.x % 2, *term);
  atomicAdd(&own, *term);
  atomicAdd(wide, wide[1]);
  __syncthreads();
  if (threadIdx.x == 0)
    sums[2] = own;
}

template <class Launch> void showSums(const char *title, Launch launch) {
  const float cases[kCases][2] = {{0, 1e-40f}, {1e-40f, 0}, {1.5e-38f, -1.4e-38f}, {2e-38f, 1e-38f}};
  float *sums;
  cudaMallocManaged(&sums, (kKinds + 1) * sizeof(float));
  for (const auto &one : cases) {
    for (int i = 0; i < kKinds; ++i)
      sums[i] = one[0];
    sums[kKinds] = one[1];
    launch(sums, sums + kKinds);
    cudaDeviceSynchronize();
    printf("%s, %.2g + %.2g:", title, one[0], one[1]);
    for (int i = 0; i < kKinds; ++i)
      printf(" %.2g", sums[i]);
    printf("\n");
  }
}

inline void showAtomicSums() {
  double *wide;
  cudaMallocManaged(&wide, 2 * sizeof(double));
  wide[0] = 0, wide[1] = 1e-310;
  showSums("global", [](float *sums, float *term) { inGlobalMemory<<<1, 1>>>(sums, term); });
  showSums("shared", [](float *sums, float *term) { inSharedMemory<<<1, 1>>>(sums, term); });
  showSums("many", [&](float *sums, float *term) { manyThreads<<<1, 64>>>(sums, term, wide); });
  printf("doubles: %.3g\n", wide[0]);
}
