// with: simplify,inline
// emitted: cu2cpp::texels::Inline<.*>::[a-z]+\([a-z.]*|tex[123]D[A-Za-z]*<[a-z]*>\([a-z]*
struct Scene {
  cudaTextureObject_t image, more[2];
};

__device__ float look(cudaTextureObject_t texture, float x) { return tex2D<float>(texture, x, 1); }

__global__ void argument(cudaTextureObject_t image, float *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = look(image, threadIdx.x);
}

__global__ void member(Scene scene, int *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = tex1Dfetch<int>(scene.image, threadIdx.x);
}

// A launch cannot tell which texture these read.
__global__ void no_loaded(const cudaTextureObject_t *images, float *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = tex1D<float>(images[0], 1);
}
__global__ void no_chosen(Scene chosen, float *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = tex1D<float>(chosen.more[threadIdx.x % 2], 1);
}

__global__ void no_level(cudaTextureObject_t mipmap, float *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = tex1DLod<float>(mipmap, 1, 2);
}
