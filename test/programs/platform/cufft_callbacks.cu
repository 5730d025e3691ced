// flags: -lcufft_static -lculibos -rdc=true
// cuFFT's callbacks are device code, get the offsets of the program's layout, and run again at each
// launch of a graph.
#include "library_test.h"

#include <cufftXt.h>

__host__ __device__ float onDevice() {
#ifdef __CUDA_ARCH__
  return 1;
#else
  return 0;
#endif
}

__device__ cufftReal loadScaled(void *data, size_t offset, void *factor, void *) {
  return static_cast<float *>(data)[offset] * *static_cast<float *>(factor) * onDevice();
}
__device__ void storeTagged(void *data, size_t offset, cufftComplex element, void *, void *) {
  static_cast<cufftComplex *>(data)[offset] = {element.x * onDevice(), float(offset)};
}
__device__ cufftCallbackLoadR loadAddress = loadScaled;
__device__ cufftCallbackStoreC storeAddress = storeTagged;

int main() {
  void *load, *store, *factor = listed({2.f});
  cudaMemcpyFromSymbol(&load, loadAddress, sizeof load);
  cudaMemcpyFromSymbol(&store, storeAddress, sizeof store);
  cufftHandle plan;
  int length = 4;
  cufftPlanMany(&plan, 1, &length, &length, 2, 8, &length, 1, 4, CUFFT_R2C, 2);
  cufftXtSetCallback(plan, &load, CUFFT_CB_LD_REAL, &factor);
  cufftXtSetCallback(plan, &store, CUFFT_CB_ST_COMPLEX, nullptr);

  float *in = listed<float>({1, 9, 2, 9, 3, 9, 4, 9, 1, 9, 0, 9, 0, 9, 0, 9}), *out = repeated(16, -1.f);
  const float expected[16] = {20, 0, -4, 1, -4, 2, -1, -1, 2, 4, 2, 5, 2, 6, -1, -1};
  int failures = cufftExecR2C(plan, in, reinterpret_cast<cufftComplex *>(out)) != CUFFT_SUCCESS;
  cudaDeviceSynchronize();
  failures += !std::equal(out, out + 16, expected);

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamCreate(&stream);
  cufftSetStream(plan, stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cufftExecR2C(plan, in, reinterpret_cast<cufftComplex *>(out));
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphDestroy(graph);
  for (float scale : {3.f, 4.f}) {
    *static_cast<float *>(factor) = scale;
    cudaGraphLaunch(executable, stream);
    cudaStreamSynchronize(stream);
    failures += out[0] != 10 * scale;
  }
  cudaGraphExecDestroy(executable);
  cudaStreamDestroy(stream);
  cufftDestroy(plan);
  return failures;
}
