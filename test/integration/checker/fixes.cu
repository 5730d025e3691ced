// Defects that public projects have fixed, each written anew from the description of its fix. Runs
// the scenario that its argument names, as defects.cu does; "clean" runs the corrected forms.
#include <mma.h>

#include <cmath>
#include <string>

constexpr unsigned ALL = 0xffffffff;

// NVIDIA/cuCollections#337: a vote was taken to order the reset of a counter.
__global__ void resetAfterVote(int *out, bool right) {
  __shared__ int counter;
  if (threadIdx.x == 0)
    counter = 0;
  if (right)
    __syncwarp();
  if (__any_sync(ALL, true))
    out[atomicAdd(&counter, 1)] = 1; // vote: shared-race
}

// alicevision/popsift#82: a histogram was added to while other threads were still clearing it.
__global__ void histogram(int *out, bool right) {
  __shared__ float bins[64];
  bins[threadIdx.x] = 0;
  if (right)
    __syncthreads();
  atomicAdd(&bins[threadIdx.x / 2], 1.0f); // histogram: shared-race
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

// JustVugg/colibri#1099: lanes read a tile that store_matrix_sync had just written.
__global__ void readTile(int *out, bool right) {
  using namespace nvcuda::wmma;
  __shared__ float tile[256];
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 1);
  store_matrix_sync(tile, sums, 16, mem_row_major);
  if (right)
    __syncwarp();
  out[threadIdx.x] = tile[threadIdx.x]; // tile: shared-race
}

// microsoft/onnxruntime#28108: a 64-bit offset was kept in a 32-bit variable.
template <class Index> __global__ void gather(const int *table, long row, long width, int *out) {
  const Index index = row * width + threadIdx.x;
  *out = table[index]; // gather: index-overflow
}

// pytorch/pytorch#24818: the last step of a grid-stride loop passed INT_MAX.
template <class Index> __global__ void strided(const char *ends, int count, int step, int *out) {
  int rounds = 0;
  for (Index i = 0; i < count && rounds < 3; i += step, ++rounds)
    *out += (ends - long(step) * rounds)[i]; // stride: index-overflow
}

// ROCm/MIOpen#3243: a fill was not given the stream of the kernel that follows it.
__global__ void accumulate(int *out) { out[threadIdx.x] += 1; } // fill: stream-race

// Genoil/cpp-ethereum#2: the host read a kernel's results in mapped memory without waiting.
__global__ void search(int *results) { *results = 1; }

// dlsys-course/examples#1: the last, partial block left its halo unset.
__global__ void windowSum(const int *in, int *out, int count, bool right) {
  __shared__ int window[32 + 2];
  if (threadIdx.x < count)
    window[threadIdx.x] = in[threadIdx.x];
  if (const int halo = right ? count : 32; threadIdx.x < 2)
    window[halo + threadIdx.x] = in[halo + threadIdx.x];
  __syncthreads();
  if (threadIdx.x < count)
    out[threadIdx.x] = window[threadIdx.x] + window[threadIdx.x + 2]; // halo: uninitialized
}

// m0at/rvllm#1: a reduction over a full warp ran in a block of fewer lanes.
__global__ void rowMaximum(int *out) {
  float value = -1.0f - threadIdx.x;
  for (int distance = 16; distance > 0; distance /= 2)
    value = fmaxf(value, __shfl_down_sync(ALL, value, distance)); // narrow: warp-mask
  if (threadIdx.x == 0)
    *out = value;
}

// acts-project/acts#307: a barrier stood under a condition on the thread's index.
__global__ void conditional(int *out, int count) {
  if (threadIdx.x < count) {
    out[threadIdx.x] = 1;
    __syncthreads(); // conditional: barrier-divergence
  }
  __syncthreads();
}

int main(int, char **arguments) {
  const std::string scenario = arguments[1];
  const bool right = scenario == "clean";
  int *in, *out, *mapped;
  cudaStream_t stream;
  cudaMalloc(&in, 256), cudaMalloc(&out, 256), cudaMallocHost(&mapped, 4);
  cudaMemset(in, 0, 256), cudaMemset(out, 0, 256);
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  const auto runs = [&](const char *name) {
    cudaDeviceSynchronize();
    return right || scenario == name;
  };
  if (runs("vote"))
    resetAfterVote<<<1, 32>>>(out, right);
  if (runs("histogram"))
    histogram<<<1, 64>>>(out, right);
  if (runs("tile"))
    readTile<<<1, 32>>>(out, right);
  // These two move the start of an array back, so that it need not be gigabytes long.
  if (runs("gather"))
    (right ? gather<long> : gather<int>)<<<1, 1>>>(in - 250000L * 8960, 250000, 8960, out);
  if (runs("stride"))
    (right ? strided<long> : strided<int>)<<<1, 1>>>((char *)in, (1 << 30) + 1, 1 << 30, out);
  if (runs("fill")) {
    cudaMemsetAsync(out, 0, 256, right ? stream : nullptr);
    accumulate<<<1, 64, 0, stream>>>(out);
  }
  if (runs("mapped")) {
    search<<<1, 1, 0, stream>>>(mapped);
    if (right)
      cudaStreamSynchronize(stream);
    cudaMemset(in, *mapped, 1); // mapped: stream-race
  }
  if (runs("halo"))
    windowSum<<<1, 32>>>(in, out, 20, right);
  if (runs("narrow"))
    rowMaximum<<<1, right ? 32 : 17>>>(out);
  if (runs("conditional"))
    conditional<<<1, 64>>>(out, right ? 64 : 40);
  cudaFree(in), cudaFree(out), cudaFreeHost(mapped);
}
