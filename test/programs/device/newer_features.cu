// Atomics on 16 bytes, groups that update an atomic, libcu++'s limits, E2M1 and E8M0.
#include <cassert>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/ptx>
#include <cuda/std/limits>
#include <cuda/std/numbers>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp4.h>
namespace cg = cooperative_groups;

struct alignas(16) Pair { long long count, sum; };
__managed__ Pair total, last;
__managed__ long long exchanged;
__managed__ int most, next, stored, taken[1280];

__global__ void contend() {
  cudaGridDependencySynchronize();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (Pair seen = {0, 0};;) {
    const Pair was = atomicCAS(&total, seen, Pair{seen.count + 1, seen.sum + i});
    if (was.count == seen.count)
      break;
    seen = was;
  }
  const Pair before = atomicExch(&last, Pair{i, -i});
  assert(before.count == -before.sum);
  atomicAdd((unsigned long long *)&exchanged, before.count);
}

__global__ void groups() {
  using Atomic = cuda::atomic_ref<int, cuda::thread_scope_device>;
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(cuda::ptx::get_sreg_lanemask_lt() + 1 == 1u << cuda::ptx::get_sreg_laneid());
  cg::reduce_update_async(tile, Atomic(most), i, cg::greater<int>());
  if (i < 16)
    cg::reduce_store_async(tile, &stored, i, cg::plus<int>());
  const int first = cg::exclusive_scan_update(tile, Atomic(next), 1);
  const int after = cg::inclusive_scan_update(tile, Atomic(next), 1);
  taken[first]++, taken[after - 1]++;
}

__managed__ unsigned sums[8];

/// Over every bfloat16, and a double just above each.
__global__ void smallest() {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = __uint_as_float(i << 16);
  const double above = x * (1 + 0x1p-40);
  const unsigned results[] = {
      __nv_fp4_e2m1(x).__x,
      __nv_cvt_double2_to_fp4x2({above, -x}, __NV_E2M1, cudaRoundNearest),
      __nv_cvt_float_to_fp4(x, __NV_E2M1, cudaRoundZero),
      __float_as_uint(float4(__nv_fp4x4_e2m1(float4{1, 2, x, 3})).z) >> 16,
      __nv_fp8_e8m0(x).__x,
      __nv_cvt_float_to_e8m0(x, __NV_NOSAT, cudaRoundZero),
      __nv_cvt_double_to_e8m0(above, __NV_NOSAT, cudaRoundPosInf),
      __nv_cvt_e8m0_to_bf16raw(i).x};
  for (int kind = 0; kind < 8; ++kind)
    atomicAdd(&sums[kind], results[kind] * (i * 2654435761u | 1));
}

template <class T> void showLimits() {
  using Limits = cuda::std::numeric_limits<T>;
  for (const T value : {Limits::min(), Limits::max(), Limits::lowest(), Limits::epsilon(), Limits::round_error(), Limits::infinity(), Limits::denorm_min()})
    printf("%a ", float(value));
  printf("%d %d %d %d %d %d %d\n", Limits::digits, Limits::digits10, Limits::max_digits10, Limits::min_exponent, Limits::max_exponent, Limits::min_exponent10, Limits::max_exponent10);
}

int main() {
  contend<<<10, 64>>>();
  groups<<<10, 64>>>();
  smallest<<<256, 256>>>();
  assert(cudaDeviceSynchronize() == cudaSuccess);
  for (const int count : taken)
    assert(count == 1);
  printf("%lld %lld %lld, %d %d %d\n", total.count, total.sum, exchanged + last.count, most, stored, next);
  for (const unsigned sum : sums)
    printf("%08x\n", sum);
  showLimits<__half>();
  showLimits<const __nv_bfloat16>();
  showLimits<float>();
  printf("%a %a\n", cuda::std::numbers::pi_v<float>, cuda::std::numbers::inv_sqrt3);
}
