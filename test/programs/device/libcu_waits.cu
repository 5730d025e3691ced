// libcu++'s barrier, pipeline and semaphore, and its standard library in a kernel.
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda/barrier>
#include <cuda/cmath>
#include <cuda/functional>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

constexpr int kThreads = 64, kBatches = 7;
__managed__ int input[kThreads * kBatches];
__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);
__managed__ int total;

__device__ void add(int value) {
  lock.acquire();
  total += value;
  lock.release();
}

__global__ void withBarrier() {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ int staged[kThreads];
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, kThreads);
  block.sync();
  int sum = 0;
  for (int batch = 0; batch < kBatches; ++batch) {
    cuda::memcpy_async(block, staged, input + batch * kThreads, sizeof staged, barrier);
    barrier.arrive_and_wait();
    sum += staged[(threadIdx.x + batch) % kThreads] * threadIdx.x;
    barrier.wait(barrier.arrive());
  }
  add(sum);
}

// The first half of the block produces, and the second consumes.
__global__ void withPipeline() {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ int staged[2][kThreads];
  auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state, kThreads);
  int sum = 0;
  for (int batch = 0; batch < kBatches; ++batch) {
    if (threadIdx.x < kThreads) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&staged[batch % 2][threadIdx.x], &input[batch * kThreads + threadIdx.x], cuda::aligned_size_t<4>(4), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      sum += staged[batch % 2][2 * kThreads - 1 - threadIdx.x] * (batch + threadIdx.x);
      pipeline.consumer_release();
    }
  }
  add(sum);
}

__global__ void library(cuda::std::span<int> values) {
  __shared__ __align__(8) int pair[2];
  __pipeline_memcpy_async(pair, values.data() + 2, 8, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  const cuda::std::array<int, 3> three{pair[0], pair[1], values.subspan(1, 4).back()};
  const auto both = cuda::std::make_tuple(cuda::maximum<>{}(three[0], three[2]), cuda::ceil_div(three[2], 7));
  const cuda::std::complex<float> z = cuda::std::complex<float>(3, 4) * cuda::std::complex<float>(0, three[1] + 2);
  printf("%d %d %d, %g %g, %d %u %d\n", three[1], cuda::std::get<0>(both), cuda::std::get<1>(both), z.real(), abs(z),
         cuda::std::countl_zero(unsigned(three[0])), cuda::std::bit_ceil(unsigned(three[0])), cuda::std::numeric_limits<short>::max());
}

int main() {
  for (int i = 0; i < kThreads * kBatches; ++i) input[i] = i * 37 % 101;
  withBarrier<<<3, kThreads>>>();
  cudaDeviceSynchronize();
  printf("barrier %d\n", total);
  withPipeline<<<3, 2 * kThreads>>>();
  cudaDeviceSynchronize();
  printf("pipeline %d\n", total);
  library<<<1, 1>>>({input, 8});
  return cudaDeviceSynchronize();
}
