// flags: --ftz=true --expt-relaxed-constexpr -std=c++20
// Libraries flush subnormal floats in kernels that also keep subnormal doubles, and not on the
// host. It checks itself.
#include "standard_flushing.h"

#include <thrust/complex.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/functional.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>

#include <cuda/std/complex>
#include <cuda/std/functional>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>

int wrong = 0;
#define EXPECT(holds) ((holds) ? 0 : (++wrong, printf("line %d: %s\n", __LINE__, #holds)))

struct Numbers {
  float tiny = 1e-40f, small = 1e-20f, large = 1e30f, zeros[16], kept[3];
  double wide = 1e-310;
  thrust::complex<float> terms[2] = {1.5e-38f, -1.4e-38f};
  __nv_bfloat16 sum = 0.0f;
};

template <class Complex> __device__ float *compute(const Numbers &in, float *out) {
  const Complex tiny(in.tiny, in.tiny), small(in.small, 0), large(in.large, 0);
  Complex updated = tiny;
  updated *= large;
  *out++ = (tiny * large).real();
  *out++ = (small * small).real();
  *out++ = (in.large * tiny).imag();
  *out++ = (tiny / small).imag();
  *out++ = updated.imag();
  *out++ = norm(small);
  return out;
}

__global__ void besideDoubles(Numbers *numbers) {
  float *out = compute<thrust::complex<float>>(*numbers, numbers->zeros);
  out = compute<cuda::std::complex<float>>(*numbers, out);
  thrust::minstd_rand engine;
  *out++ = thrust::uniform_real_distribution<float>(numbers->tiny, 2e-40f)(engine);
  *out++ = cuda::std::multiplies<float>()(numbers->tiny, numbers->large);
  *out++ = cuda::std::plus<>()(numbers->tiny, numbers->tiny);
  *out++ = cuda::std::less<>()(0.0f, numbers->tiny);
  numbers->wide = (thrust::complex<double>(numbers->wide) * 2.0).real();
}

__global__ void standard(float tiny, double wide) { checkStandardLibrary(tiny, wide, true); }

// A GPU does these in PTX without `.ftz`.
__global__ void roundUp(Numbers *numbers) {
  numbers->kept[0] = __half_as_ushort(__float2half_ru(numbers->tiny));
  numbers->kept[1] = __bfloat16_as_ushort(__float2bfloat16_ru(numbers->tiny));
}
__global__ void addAtomically(Numbers *numbers) {
  atomicAdd(&numbers->sum, __ushort_as_bfloat16(3));
  numbers->kept[2] = __bfloat16_as_ushort(numbers->sum);
}

int main() {
  using namespace thrust::placeholders;
  Numbers *numbers;
  cudaMallocManaged(&numbers, sizeof *numbers);
  *numbers = Numbers();
  besideDoubles<<<1, 1>>>(numbers);
  standard<<<1, 1>>>(1e-40f, 1e-310);
  checkStandardLibrary(1e-40f, 1e-310, false);
  roundUp<<<1, 1>>>(numbers);
  addAtomically<<<1, 1>>>(numbers);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  float *const zeros = numbers->zeros;
  for (int i = 0; i < 16; ++i)
    if (zeros[i] != 0)
      ++wrong, printf("result %d is %g\n", i, zeros[i]);
  EXPECT(numbers->wide == 1e-310 * 2);
  EXPECT(numbers->kept[0] == 1);
  EXPECT(numbers->kept[1] == 2);
  EXPECT(numbers->kept[2] == 3);

  EXPECT(thrust::reduce(thrust::device, &numbers->wide, &numbers->wide + 1) == numbers->wide);
  EXPECT(thrust::reduce(thrust::device, numbers->terms, numbers->terms + 2).real() == 0);
  thrust::sequence(thrust::device, zeros, zeros + 2, 1e-40f, 1e-40f);
  EXPECT(zeros[1] == 0);
  zeros[0] = 1e-40f;
  thrust::for_each(thrust::device, zeros, zeros + 1, _1 *= 1e30f);
  EXPECT(zeros[0] == 0);

  EXPECT((thrust::complex<float>(numbers->tiny) * numbers->large).real() > 0);
  EXPECT((cuda::std::complex<float>(numbers->tiny) * numbers->large).real() > 0);
  EXPECT(std::multiplies<>()(numbers->tiny, numbers->large) > 0);
  static std::array<float, 1 << 22> tooLargeToCopy[2];
  tooLargeToCopy[1][9] = numbers->tiny;
  EXPECT(tooLargeToCopy[0] < tooLargeToCopy[1]);
  cudaFree(numbers);
  return wrong != 0;
}
