// with: affine,bounds

__global__ void clamped(const int *__restrict__ in, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i > 0 ? i - 1 : 0] + in[i < n - 1 ? i + 1 : n - 1];
}

// The passes see through CUDA's own functions. Within the border, all lanes go round equally often.
__global__ void window(const int *__restrict__ in, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
  const int first = max(i - 2, 0), last = min(i + 2, n - 1);
  for (int at = first; at <= last; ++at) sum += __ldg(&in[at]);
  out[i] = sum;
}

// The index is loaded, so the lanes that pass the test need not be neighbours.
__global__ void no_loaded_index(const int *__restrict__ in, int *out) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int i = out[id];
  out[id] = in[i > 0 ? i - 1 : 0];
}
