// A GPU keeps a local array in registers, so code may read and write it through a vector type that
// is more aligned than the array is.

struct Tile {
  const float4 *source;
  float values[8]; // Eight bytes into the object.
};

struct alignas(16) Pair {
  Tile tile;
};

// A GPU's compiler inlines these. A weak function is one that the CPU's compiler must call, so that
// it knows nothing of the argument but its type.
#define APART __attribute__((weak))

__device__ APART void copy(float4 *to, const float4 &from) { *to = from; }

__device__ APART void scale(float4 &v) { v.x *= 2, v.y *= 2, v.z *= 2, v.w *= 2; }

__global__ void twice(const float4 *in, float4 *out) {
  Pair pair;
  pair.tile.source = in + 2 * threadIdx.x;
  float4 *vectors = reinterpret_cast<float4 *>(pair.tile.values);
  for (int i = 0; i < 2; ++i) copy(vectors + i, pair.tile.source[i]);
  __syncthreads();
  for (int i = 0; i < 2; ++i) {
    scale(vectors[i]);
    copy(out + 2 * threadIdx.x + i, vectors[i]);
  }
}

int main() {
  float *in, *out;
  cudaMallocManaged(&in, 256 * sizeof(float));
  cudaMallocManaged(&out, 256 * sizeof(float));
  for (int i = 0; i < 256; ++i) in[i] = i;
  twice<<<1, 32>>>(reinterpret_cast<float4 *>(in), reinterpret_cast<float4 *>(out));
  int wrong = cudaDeviceSynchronize() != cudaSuccess;
  for (int i = 0; i < 256 && !wrong; ++i) wrong = out[i] != 2 * i;
  cudaFree(in);
  cudaFree(out);
  return wrong;
}
