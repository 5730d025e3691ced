// The functors of Thrust and CUB are device code, and see the device's declarations.
#include <cub/device/device_for.cuh>
#include <thrust/device_vector.h>
#include <thrust/transform_reduce.h>

#ifdef __CUDA_ARCH__
using Word = long;
#else
using Word = char;
#endif

struct Widen {
  __host__ __device__ int operator()(int x) const { return x * sizeof(Word); }
};

int main() {
  thrust::device_vector<int> values(10, 1);
  int *data = values.data().get();
  cub::DeviceFor::Bulk(10, [=] __device__(int i) { data[i] += sizeof(Word); });
  const int sum = thrust::transform_reduce(values.begin(), values.end(), Widen(), 0, thrust::plus<int>());
  return sum == 10 * 9 * 8 && Widen()(1) == 1 ? 0 : 1;
}
