// flags: -lcublas -lcurand
// What a graph keeps of the call that it captured, and which odd arguments a call may have.
#include "library_test.h"

#include <cooperative_groups.h>
#include <cublas_v2.h>
#include <curand.h>

cudaStream_t stream;

template <class Calls> cudaGraph_t capture(Calls calls) {
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  calls();
  cudaStreamEndCapture(stream, &graph);
  return graph;
}

/// Each launch goes on in the subsequences that the call used, and later calls use the next ones.
void randomNumbers() {
  float *out = room<float>(4);
  for (const curandRngType_t type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A,
                                     CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_QUASI_SOBOL32}) {
    curandGenerator_t generator;
    curandCreateGenerator(&generator, type);
    curandSetStream(generator, stream);
    show("before", curandGenerateUniform(generator, out, 4), out, 4);
    const cudaGraph_t graph = capture([&] { curandGenerateUniform(generator, out, 4); });
    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, graph, 0);
    for (int i = 0; i < 2; ++i)
      show("  launch", cudaGraphLaunch(executable, stream), out, 4);
    show("  after", curandGenerateUniform(generator, out, 4), out, 4);
    cudaGraphExecDestroy(executable), cudaGraphDestroy(graph), curandDestroyGenerator(generator);
  }
}

__global__ void countTogether(int *counts) {
  atomicAdd(counts, 1);
  cooperative_groups::this_grid().sync();
  if (blockIdx.x == 0 && threadIdx.x == 0)
    counts[1] = counts[0];
}

void cooperativeNode() {
  int *counts = listed({0, 0});
  void *arguments[] = {&counts};
  const cudaGraph_t graph =
      capture([&] { cudaLaunchCooperativeKernel((void *)countTogether, 8, 32, arguments, 0, stream); });
  cudaGraphNode_t node;
  size_t count = 1;
  cudaGraphGetNodes(graph, &node, &count);
  cudaKernelNodeParams parameters;
  cudaGraphKernelNodeGetParams(node, &parameters);
  parameters.gridDim.x = 4;
  parameters.kernelParams = arguments;
  cudaGraphKernelNodeSetParams(node, &parameters);
  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, graph, 0);
  show("changed in the graph", cudaGraphLaunch(executable, stream), counts, 2);
  parameters.gridDim.x = 2;
  cudaGraphExecKernelNodeSetParams(executable, node, &parameters);
  show("changed in the executable", cudaGraphLaunch(executable, stream), counts, 2);
  cudaGraphExecDestroy(executable), cudaGraphDestroy(graph);
}

void nullArguments() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  const auto plain = CUBLAS_OP_N;
  const auto lower = CUBLAS_FILL_MODE_LOWER;
  const auto left = CUBLAS_SIDE_LEFT;
  float *c = listed<float>({1, 2, 3, 4}), one = 1, zero = 0;
  STATUS(cublasSaxpy(handle, -1, 0, 0, 1, 0, 1));
  STATUS(cublasSrot(handle, 0, 0, 1, 0, 1, 0, 0));
  STATUS(cublasSger(handle, 2, 0, 0, 0, 1, 0, 1, 0, 2));
  STATUS(cublasSsymm(handle, left, lower, 0, 2, 0, 0, 1, 0, 1, 0, 0, 1));
  STATUS(cublasSgeam(handle, plain, plain, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1));
  STATUS(cublasSsyrk(handle, lower, plain, 2, 0, 0, 0, 2, &one, c, 2));
  STATUS(cublasStrmm(handle, left, lower, plain, CUBLAS_DIAG_NON_UNIT, 2, 2, &zero, 0, 2, 0, 2, c, 2));
  cublasDestroy(handle);
}

void rowPastItsPitch() {
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(room<int>(8), 8, 8, 4);
  copy.dstPtr = make_cudaPitchedPtr(room<int>(8), 8, 8, 4);
  copy.srcPos.x = 4;
  copy.kind = cudaMemcpyDefault;
  for (const size_t width : {4, 8}) {
    copy.extent = make_cudaExtent(width, 2, 1);
    STATUS(cudaMemcpy3D(&copy));
  }
}

int main() {
  cudaStreamCreate(&stream);
  SECTION(randomNumbers);
  SECTION(cooperativeNode);
  SECTION(nullArguments);
  SECTION(rowPastItsPitch);
  cudaStreamDestroy(stream);
}
