// flags: --use_fast_math
// Device-wide algorithms flush floats and keep doubles, in a file that has both.
#include <cub/cub.cuh>
#include <thrust/device_vector.h>
#include <thrust/functional.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

#include <cassert>
#include <cstdio>

int main() {
  using namespace thrust::placeholders;
  const thrust::device_vector<float> tiny(4, 1e-40f), large(4, 1e30f);
  const thrust::device_vector<double> wide(4, 1e-310);
  thrust::device_vector<float> out(4);
  printf("doubles: %.3g\n", thrust::reduce(wide.begin(), wide.end()));
  printf("reduce: %.3g\n", thrust::reduce(tiny.begin(), tiny.end()));
  thrust::inclusive_scan(tiny.begin(), tiny.end(), out.begin());
  printf("scan: %.3g\n", float(out[3]));
  thrust::transform(tiny.begin(), tiny.end(), large.begin(), out.begin(),
                    thrust::multiplies<float>());
  printf("functor: %.3g\n", float(out[0]));
  thrust::transform(tiny.begin(), tiny.end(), large.begin(), out.begin(), _1 * _2);
  printf("placeholders: %.3g\n", float(out[0]));
  thrust::device_vector<char> scratch(1 << 16);
  size_t bytes = scratch.size();
  cub::DeviceReduce::Sum(scratch.data().get(), bytes, tiny.data().get(), out.data().get(), 4);
  printf("sum: %.3g\n", float(out[0]));
  printf("host: %.3g\n", thrust::multiplies<float>()(tiny[0], large[0]));

  // Conversions flush too.
  thrust::device_vector<double> widened(4, 1e-40);
  thrust::copy(widened.begin(), widened.end(), out.begin());
  assert(out[0] == 0);
  thrust::copy(tiny.begin(), tiny.end(), widened.begin());
  assert(widened[0] == 0);
}
