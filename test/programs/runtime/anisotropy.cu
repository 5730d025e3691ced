// findings: failed-kernel
// A fetch that needs anisotropic filtering is an error, and any other from that texture works.
#undef NDEBUG
#include <cassert>

__global__ void fetch(cudaTextureObject_t texture, float height, float *out) {
  *out = tex2DGrad<float>(texture, 2, 2, make_float2(2, 0), make_float2(0, height));
}

int main() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  cudaMallocArray(&resource.res.array.array, &format, 8, 8);
  cudaTextureDesc description = {};
  description.maxAnisotropy = 16;
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  float *out;
  cudaMalloc(&out, sizeof *out);
  fetch<<<1, 1>>>(texture, 2, out);
  assert(cudaDeviceSynchronize() == cudaSuccess);
  fetch<<<1, 1>>>(texture, 8, out);
  assert(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
}
