// The __nv_atomic built-ins, under contention and one at a time.
#include <cassert>

__managed__ unsigned long long sum;
__managed__ unsigned most, cell;

__global__ void contend() {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  __nv_atomic_fetch_add(&sum, 1ull * i, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_max(&most, i, __NV_ATOMIC_RELAXED);
}

__global__ void alone() {
  __nv_atomic_store_n(&cell, 5u, __NV_ATOMIC_RELEASE);
  unsigned expected = 4;
  assert(!__nv_atomic_compare_exchange_n(&cell, &expected, 6u, false, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_ACQUIRE));
  assert(expected == 5 && __nv_atomic_exchange_n(&cell, 7u, __NV_ATOMIC_RELAXED) == 5);
  assert(__nv_atomic_load_n(&cell, __NV_ATOMIC_ACQUIRE) == 7);
}

int main() {
  contend<<<40, 100>>>();
  alone<<<1, 1>>>();
  return cudaDeviceSynchronize() != cudaSuccess || sum != 3999 * 2000 || most != 3999;
}
