// Kernels in each form, copies, a graph and NVTX ranges, in two streams.
#include <nvtx3/nvtx3.hpp>

__global__ void scale(float *data) { data[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

// Recursion around a barrier cannot become loops.
__device__ void meet(int depth) {
  __syncthreads();
  if (depth > 0)
    meet(depth - 1);
}
__global__ void recurse(int depth) { meet(depth); }

int main() {
  NVTX3_FUNC_RANGE();
  static float host[256];
  float *data;
  cudaStream_t side;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaMalloc(&data, sizeof host);
  cudaStreamCreate(&side);
  nvtxNameCudaStreamA(side, "side");

  nvtxRangePushA("a \"quoted\"\tname \\ é \xff");
  cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
  for (int i = 0; i < 3; ++i)
    scale<<<4, 64>>>(data);
  nvtxRangePop();

  const nvtxRangeId_t range = nvtxRangeStartW(L"wide ü");
  cudaStreamBeginCapture(side, cudaStreamCaptureModeGlobal);
  recurse<<<1, 32, 0, side>>>(2);
  cudaStreamEndCapture(side, &graph);
  cudaGraphInstantiate(&executable, graph);
  for (int i = 0; i < 2; ++i)
    cudaGraphLaunch(executable, side);
  cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
  nvtxRangeEnd(range);
  nvtx3::mark(std::string("done"), nvtx3::rgb{1, 2, 3});
  nvtx3::v1::mark(nvtx3::registered_string("kept"), nvtx3::named_category(1, "one"));
}
