// Operators that use what extensions commonly do of PyTorch's C++ interface.
#include <torch/extension.h>

#include <ATen/cuda/CUDAApplyUtils.cuh>
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/CUDADataType.h>
#include <ATen/cuda/CUDAGeneratorImpl.h>
#include <ATen/cuda/EmptyTensor.h>
#include <ATen/cuda/PhiloxUtils.cuh>
#include <THC/THCAtomics.cuh>
#include <THC/THCDeviceUtils.cuh>
#include <c10/cuda/CUDAGuard.h>
#include <curand_kernel.h>

template <class T>
__global__ void addRows(torch::PackedTensorAccessor32<T, 2, torch::RestrictPtrTraits> matrix,
                        T *sums) {
  gpuAtomicAdd(&sums[threadIdx.x], __ldg(&matrix[blockIdx.x][threadIdx.x]));
}

__global__ void draw(at::PhiloxCudaState philox, float *out) {
  const auto [seed, offset] = at::cuda::philox::unpack(philox);
  curandStatePhilox4_32_10_t state;
  curand_init(seed, threadIdx.x, offset, &state);
  out[threadIdx.x] = curand_uniform(&state);
}

__global__ void fill(int *out, int value) {
  CUDA_KERNEL_ASSERT(value >= 0);
  out[threadIdx.x] = value;
}

at::Tensor columnSums(const at::Tensor &matrix) {
  const at::cuda::OptionalCUDAGuard guard(device_of(matrix));
  at::Tensor sums = at::zeros({matrix.size(1)}, matrix.options());
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, matrix.scalar_type(), "sums", [&] {
    addRows<<<matrix.size(0), matrix.size(1), 0, at::cuda::getCurrentCUDAStream()>>>(
        matrix.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>(),
        sums.data_ptr<scalar_t>());
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return sums;
}

at::Tensor uniform(int64_t count) {
  auto *generator =
      at::check_generator<at::CUDAGeneratorImpl>(at::cuda::detail::getDefaultCUDAGenerator());
  at::Tensor out = at::empty({count}, at::kCUDA);
  draw<<<1, count, 0, at::cuda::getCurrentCUDAStream()>>>(generator->philox_cuda_state(4),
                                                          out.data_ptr<float>());
  return out;
}

/// Launches in the default stream, whichever is current, and does not check the launch.
void fillCarelessly(const at::Tensor &out, int64_t value) {
  fill<<<1, out.numel()>>>(out.data_ptr<int>(), int(value));
}

at::Tensor dot(const at::Tensor &a, const at::Tensor &b) {
  float result = 0;
  TORCH_CUDABLAS_CHECK(cublasSdot(at::cuda::getCurrentCUDABlasHandle(), a.numel(),
                                  a.data_ptr<float>(), 1, b.data_ptr<float>(), 1, &result));
  return at::scalar_tensor(result);
}

struct Double {
  __device__ void operator()(float &to, float from) const { to = 2 * from; }
};

at::Tensor doubled(const at::Tensor &in) {
  const at::Tensor out = at::detail::empty_cuda(in.sizes(), in.options());
  at::cuda::CUDA_tensor_apply2<float, float>(out, in, Double{});
  return out;
}

TORCH_LIBRARY(example, library) {
  library.def("column_sums(Tensor matrix) -> Tensor");
  library.def("uniform", &uniform);
  library.def("fill_carelessly", &fillCarelessly);
  library.def("dot", &dot);
  library.def("doubled", &doubled);
}

TORCH_LIBRARY_IMPL(example, CUDA, library) { library.impl("column_sums", &columnSums); }

TORCH_LIBRARY_IMPL(example, CPU, library) {
  library.impl("column_sums", [](const at::Tensor &matrix) { return -matrix.sum(0); });
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {
  module.def("stream", [] { return uintptr_t(at::cuda::getCurrentCUDAStream().stream()); });
  module.def("warp_size", [] { return at::cuda::getCurrentDeviceProperties()->warpSize; });
}
