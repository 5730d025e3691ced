// What older toolkits had and CUDA 13 has dropped: texture and surface references, cudaThread*
// calls, members of cudaDeviceProp, and the earlier signatures of several calls.
#undef NDEBUG
#include <cassert>

#define OK(call) assert((call) == cudaSuccess)

texture<float, 1, cudaReadModeElementType> list;
texture<float, cudaTextureType2D> image;
texture<uchar2, 2, cudaReadModeNormalizedFloat> unitImage;
surface<void, 2> canvas;

__managed__ float results[4];

__global__ void fetch(int slot) { results[slot] = tex1Dfetch(list, 1); }
__global__ void filter(int slot) { results[slot] = tex2D(image, 1.0f, 0.5); }
__global__ void unit() { results[0] = tex2D(unitImage, 1, 1).y; }
__global__ void paint() { surf2Dwrite(9.0f, canvas, 4, 0); }

void references() {
  const float values[4] = {1, 2, 3, 4};
  float *memory;
  size_t offset = 1;
  OK(cudaMalloc(&memory, sizeof values));
  OK(cudaMemcpy(memory, values, sizeof values, cudaMemcpyHostToDevice));

  // A launch keeps the binding and the settings that it was made with.
  OK(cudaBindTexture(0, list, memory, sizeof values));
  fetch<<<1, 1>>>(0);
  OK(cudaBindTexture(&offset, &list, memory + 2, &list.channelDesc));
  fetch<<<1, 1>>>(1);
  OK(cudaUnbindTexture(list));

  cudaArray *array;
  OK(cudaMallocArray(&array, &image.channelDesc, 2, 2));
  OK(cudaMemcpyToArray(array, 0, 0, values, sizeof values, cudaMemcpyHostToDevice));
  OK(cudaBindTextureToArray(image, array));
  filter<<<1, 1>>>(2);
  image.filterMode = cudaFilterModeLinear;
  filter<<<1, 1>>>(3);
  OK(cudaThreadSynchronize());
  assert(offset == 0 && results[0] == 2 && results[1] == 4 && results[2] == 2 &&
         results[3] == 1.5f);

  float back[3];
  OK(cudaBindSurfaceToArray(canvas, array));
  paint<<<1, 1>>>();
  OK(cudaMemcpyFromArray(back, array, sizeof(float), 0, sizeof back, cudaMemcpyDeviceToHost));
  assert(back[0] == 9 && back[1] == 3 && back[2] == 4);

  OK(cudaMemset(memory, 51, sizeof values));
  OK(cudaBindTexture2D(nullptr, unitImage, memory, 2, 2, 8));
  unit<<<1, 1>>>();
  OK(cudaThreadSynchronize());
  assert(results[0] == 0.2f);
  OK(cudaFreeArray(array));
  OK(cudaFree(memory));
}

void signatures() {
  OK(cudaMemAdvise(results, sizeof results, cudaMemAdviseSetPreferredLocation, 0));
  OK(cudaMemPrefetchAsync(results, sizeof results, cudaCpuDeviceId));
  assert(cudaMemPrefetchAsync(results, sizeof results, 99, 0) == cudaErrorInvalidDevice);

  cudaGraph_t graph;
  cudaGraphNode_t first, second;
  cudaGraphNodeParams empty = {cudaGraphNodeTypeEmpty};
  size_t edges = 0;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddNode(&first, graph, nullptr, 0, &empty));
  OK(cudaGraphAddNode(&second, graph, nullptr, nullptr, 0, &empty));
  OK(cudaGraphAddDependencies(graph, &first, &second, 1));
  OK(cudaGraphGetEdges(graph, nullptr, nullptr, &edges));
  assert(edges == 1);
}

int main() {
  cudaDeviceProp properties;
  OK(cudaGetDeviceProperties(&properties, 0));
  assert(properties.clockRate > 0 && properties.deviceOverlap &&
         properties.computeMode == cudaComputeModeDefault);
  references();
  signatures();
  OK(cudaThreadExit());
}
