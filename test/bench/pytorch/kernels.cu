// Two kernels as extensions commonly have them: a block for each row, and a thread for each output.
#include <torch/extension.h>

constexpr int kThreads = 256;

__global__ void rmsNormKernel(const float *x, const float *weight, float *y, int columns) {
  __shared__ float sums[kThreads];
  const size_t row = size_t(blockIdx.x) * columns;
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += kThreads)
    sum += x[row + i] * x[row + i];
  sums[threadIdx.x] = sum;
  __syncthreads();
  for (int half = kThreads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half)
      sums[threadIdx.x] += sums[threadIdx.x + half];
    __syncthreads();
  }
  const float scale = rsqrtf(sums[0] / columns + 1e-6f);
  for (int i = threadIdx.x; i < columns; i += kThreads)
    y[row + i] = x[row + i] * scale * weight[i];
}

__global__ void swigluKernel(const float *gate, const float *up, float *y, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    y[i] = gate[i] / (1 + expf(-gate[i])) * up[i];
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {
  module.def("rms_norm", [](const torch::Tensor &x, const torch::Tensor &weight) {
    torch::Tensor y = torch::empty_like(x);
    rmsNormKernel<<<x.size(0), kThreads>>>(x.data_ptr<float>(), weight.data_ptr<float>(),
                                           y.data_ptr<float>(), x.size(1));
    return y;
  });
  module.def("swiglu", [](const torch::Tensor &gate, const torch::Tensor &up) {
    torch::Tensor y = torch::empty_like(gate);
    swigluKernel<<<(y.numel() + kThreads - 1) / kThreads, kThreads>>>(
        gate.data_ptr<float>(), up.data_ptr<float>(), y.data_ptr<float>(), y.numel());
    return y;
  });
}
