// A PyTorch extension: an activation with a threshold to learn for each feature.
//
//     y = x - t * tanh(x / t)
//
// It is near zero while |x| is below t, and follows x beyond that.
#include <torch/extension.h>

#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>

constexpr int kThreads = 128;

template <class T>
__global__ void forward_kernel(const T *x, const T *threshold, T *y, int features) {
  const int feature = blockIdx.y * blockDim.x + threadIdx.x;
  if (feature < features) {
    const size_t i = size_t(blockIdx.x) * features + feature;
    y[i] = x[i] - threshold[feature] * tanh(x[i] / threshold[feature]);
  }
}

// Each thread goes down one column, so the sum for its threshold needs no atomics.
template <class T>
__global__ void backward_kernel(const T *dy, const T *x, const T *threshold, T *dx, T *dthreshold,
                                int rows, int features) {
  const int feature = blockIdx.x * blockDim.x + threadIdx.x;
  if (feature >= features)
    return;
  T sum = 0;
  for (int row = 0; row < rows; ++row) {
    const size_t i = size_t(row) * features + feature;
    const T ratio = x[i] / threshold[feature], bent = tanh(ratio);
    dx[i] = dy[i] * bent * bent;
    sum += dy[i] * (ratio * (1 - bent * bent) - bent);
  }
  dthreshold[feature] = sum;
}

torch::Tensor forward(torch::Tensor x, torch::Tensor threshold) {
  TORCH_CHECK(x.is_cuda() && threshold.is_cuda(), "the tensors must be on the device");
  TORCH_CHECK(x.dim() == 2 && threshold.numel() == x.size(1), "give a threshold for each column");
  const c10::cuda::CUDAGuard guard(x.device());
  x = x.contiguous();
  threshold = threshold.contiguous();
  torch::Tensor y = torch::empty_like(x);
  const dim3 blocks(x.size(0), (x.size(1) + kThreads - 1) / kThreads);
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "forward", [&] {
    forward_kernel<<<blocks, kThreads, 0, at::cuda::getCurrentCUDAStream()>>>(
        x.data_ptr<scalar_t>(), threshold.data_ptr<scalar_t>(), y.data_ptr<scalar_t>(), x.size(1));
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return y;
}

std::tuple<torch::Tensor, torch::Tensor> backward(torch::Tensor dy, torch::Tensor x,
                                                  torch::Tensor threshold) {
  const c10::cuda::CUDAGuard guard(x.device());
  dy = dy.contiguous();
  x = x.contiguous();
  threshold = threshold.contiguous();
  torch::Tensor dx = torch::empty_like(x), dthreshold = torch::empty_like(threshold);
  const int blocks = (x.size(1) + kThreads - 1) / kThreads;
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "backward", [&] {
    backward_kernel<<<blocks, kThreads, 0, at::cuda::getCurrentCUDAStream()>>>(
        dy.data_ptr<scalar_t>(), x.data_ptr<scalar_t>(), threshold.data_ptr<scalar_t>(),
        dx.data_ptr<scalar_t>(), dthreshold.data_ptr<scalar_t>(), x.size(0), x.size(1));
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return {dx, dthreshold};
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {
  module.def("forward", &forward);
  module.def("backward", &backward);
}
