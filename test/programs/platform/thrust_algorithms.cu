// flags: --extended-lambda
// Thrust's algorithms run as device code, in stream order, and from within kernels.
#include "library_test.h"

#include <list>
#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>

struct Where {
  __host__ __device__ int operator()(int) const {
#ifdef __CUDA_ARCH__
    return 1;
#else
    return 0;
#endif
  }
};

__global__ void slowFill(int *data) {
  for (const long long start = clock64(); clock64() - start < 20000000;) {
  }
  data[0] = 41;
}

__global__ void sortOwn(int *data) {
  int *own = data + 4 * threadIdx.x;
  thrust::sort(thrust::device, own, own + 4);
  own[0] = thrust::reduce(thrust::seq, own, own + 4);
}

void print(const char *what, const thrust::host_vector<int> &values) { digest(what, int(values.size()), values.data(), values.size()); }

int main() {
  const int n = 20011;
  const int *source = mixed<int>(2 * n, 1);
  const std::vector<int> onHost(source, source + 2 * n);
  thrust::device_vector<int> keys(onHost.begin(), onHost.begin() + n), values(onHost.begin() + n, onHost.end()), out(2 * n), more(n);

  thrust::transform(keys.begin(), keys.end(), out.begin(), Where());
  printf("%d calls on the device\n", thrust::reduce(out.begin(), out.end()));

  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  int *raw = thrust::raw_pointer_cast(out.data());
  slowFill<<<1, 1, 0, stream>>>(raw);
  thrust::for_each(thrust::cuda::par.on(stream), raw, raw + 1, [] __device__(int &v) { printf("saw %d\n", v++); });
  printf("then %d\n", int(out[0]));
  cudaStreamDestroy(stream);

  thrust::inclusive_scan_by_key(keys.begin(), keys.end(), values.begin(), more.begin());
  print("scan by key", more);
  auto zipped = thrust::make_zip_iterator(thrust::make_tuple(keys.begin(), more.begin()));
  thrust::sort(zipped, zipped + n);
  print("sorted tuples", more);
  thrust::stable_sort_by_key(values.begin(), values.end(), more.begin(), thrust::greater<int>());
  print("sorted by key", more);
  thrust::device_vector<int> distinct(9), sums(9);
  thrust::reduce_by_key(values.begin(), values.end(), more.begin(), distinct.begin(), sums.begin());
  print("sums by key", sums);
  thrust::lower_bound(keys.begin(), keys.end(), distinct.begin(), distinct.end(), sums.begin());
  print("bounds", sums);
  out.erase(thrust::set_difference(keys.begin(), keys.end(), keys.begin() + 100, keys.end() - 50, out.begin()), out.end());
  print("difference", out);
  more.erase(thrust::remove_if(more.begin(), more.end(), [] __device__(int v) { return v < 0; }), more.end());
  print("not negative", more);

  const std::list<double> listed = {7, 5, 6, 1, 2, 9, 4, 3};
  thrust::copy(listed.begin(), listed.end(), sums.begin());
  sortOwn<<<1, 2>>>(thrust::raw_pointer_cast(sums.data()));
  sums[8] = sums[0];
  std::vector<double> back(9);
  thrust::copy(sums.begin(), sums.end(), back.begin());
  show("in a kernel", 0, back.data(), 9);

  try {
    thrust::device_vector<char> huge(size_t(1) << 50);
  } catch (const std::bad_alloc &) {
    puts("bad_alloc");
  }
}
