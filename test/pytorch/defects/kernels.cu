// Kernels that are right or wrong according to their arguments. Each defect has a line of its own,
// since the checker reports a line once.
#include <ATen/ATen.h>
#include <ATen/cuda/CUDAContext.h>
#include <torch/library.h>

__global__ void touch(at::PackedTensorAccessor32<float, 1> in, float *out, int way) {
  const int i = threadIdx.x;
  if (way == 0)
    out[i] = in[i + 1]; // out-of-bounds
  else if (way == 1)
    out[i] = in[i] + 1; // uninitialized
  else if (way == 2)
    out[i] = in[i] + 2; // host-pointer-on-device
  else if (way == 3)
    out[0] = in[i]; // global-race
  else
    out[i] = in[i] + 4; // stream-race
}

at::Tensor run(const at::Tensor &in, int64_t way, bool inCurrentStream) {
  at::Tensor out = at::empty(in.sizes(), at::kCUDA);
  const cudaStream_t stream = inCurrentStream ? at::cuda::getCurrentCUDAStream().stream() : nullptr;
  touch<<<1, in.numel(), 0, stream>>>(in.packed_accessor32<float, 1>(), out.data_ptr<float>(), way);
  return out;
}

TORCH_LIBRARY(defects, library) { library.def("run", &run); }
