// flags: -lcufft_static -lculibos -rdc=true
// cuFFT's callbacks are device code, get the offsets of the program's layout, and run again at each
// launch of a graph, where a GPU can capture them.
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

__device__ cufftComplex loadPair(void *data, size_t offset, void *factor, void *) {
  const cufftComplex element = static_cast<cufftComplex *>(data)[offset];
  return {element.x * *static_cast<float *>(factor), element.y};
}
__device__ cufftCallbackLoadC loadPairAddress = loadPair;

template <class Routine> void attach(cufftHandle plan, Routine &address, cufftXtCallbackType type, void *info) {
  void *routine;
  cudaMemcpyFromSymbol(&routine, address, sizeof routine);
  cufftXtSetCallback(plan, &routine, type, &info);
}

void withStrides() {
  cufftHandle plan;
  int length = 4;
  cufftPlanMany(&plan, 1, &length, &length, 2, 8, &length, 1, 4, CUFFT_R2C, 2);
  attach(plan, loadAddress, CUFFT_CB_LD_REAL, listed({2.f}));
  attach(plan, storeAddress, CUFFT_CB_ST_COMPLEX, nullptr);
  float *in = listed<float>({1, 9, 2, 9, 3, 9, 4, 9, 1, 9, 0, 9, 0, 9, 0, 9}), *out = repeated(16, -1.f);
  show("with strides", cufftExecR2C(plan, in, reinterpret_cast<cufftComplex *>(out)), out, 16);
  cufftDestroy(plan);
}

void captured(bool loads, bool inPlace) {
  printf("%s callback, %s place:", loads ? "load" : "store", inPlace ? "in" : "out of");
  cufftHandle plan;
  cufftPlan1d(&plan, 4, CUFFT_C2C, 1);
  float *factor = listed({2.f}), *in = repeated(8, 1.f), *out = inPlace ? in : repeated(8, -1.f);
  if (loads)
    attach(plan, loadPairAddress, CUFFT_CB_LD_COMPLEX, factor);
  else
    attach(plan, storeAddress, CUFFT_CB_ST_COMPLEX, nullptr);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaStreamCreate(&stream);
  cufftSetStream(plan, stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  printf(" %d", cufftExecC2C(plan, reinterpret_cast<cufftComplex *>(in), reinterpret_cast<cufftComplex *>(out), CUFFT_FORWARD));
  const cudaError_t status = cudaStreamEndCapture(stream, &graph);
  printf(" %d\n", status);
  if (status == cudaSuccess) {
    cudaGraphExec_t executable;
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphDestroy(graph);
    for (float scale : {3.f, 4.f}) {
      *factor = scale;
      show("  launch", cudaGraphLaunch(executable, stream), out, 8);
    }
    cudaGraphExecDestroy(executable);
  }
  cudaStreamDestroy(stream);
  cufftDestroy(plan);
}

int main() {
  withStrides();
  for (const bool loads : {false, true})
    for (const bool inPlace : {true, false})
      captured(loads, inPlace);
}
