// What capture refuses; and updates, child graphs, memory nodes and conditional nodes.
#include <cstdio>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__managed__ int number;
__global__ void append(int digit) { number = number * 10 + digit; }
__global__ void put(int *cell, int value) { *cell = value; }
__global__ void take(const int *cell) { number = *cell; }
__global__ void loopBelow(cudaGraphConditionalHandle handle, int limit) {
  cudaGraphSetConditional(handle, number < limit);
}

cudaStream_t stream, side;
cudaEvent_t event;

template <class Body> cudaGraph_t capture(Body body) {
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  body();
  if (cudaError_t status = cudaStreamEndCapture(stream, &graph))
    printf("  end: %s\n", cudaGetErrorName(status));
  return graph;
}

void run(const char *what, cudaGraphExec_t executable) {
  number = 0;
  cudaError_t status = cudaGraphLaunch(executable, stream);
  cudaStreamSynchronize(stream);
  printf("%s: %s, %d\n", what, cudaGetErrorName(status), number);
}

cudaGraphExec_t instantiate(cudaGraph_t graph, int flags = 0) {
  cudaGraphExec_t executable = nullptr;
  if (cudaError_t status = cudaGraphInstantiate(&executable, graph, flags))
    printf("  instantiate: %s\n", cudaGetErrorName(status));
  return executable;
}

void refusals() {
  void *p;
  int word;
  cudaGraph_t graph;
  SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(stream, &graph));
  capture([&] { SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal)); });
  capture([&] { SHOW(cudaMalloc(&p, 8)); });
  capture([&] { SHOW(cudaDeviceSynchronize()); });
  capture([&] { SHOW(cudaMemcpy(&word, &number, 4, cudaMemcpyDefault)); });
  capture([&] {
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaMemsetAsync(&number, 0, 4, stream));
  });
  capture([&] {
    cudaEventRecord(event, stream);
    SHOW(cudaEventQuery(event));
  });
  capture([&] {
    cudaEventRecord(event, stream);
    cudaStreamWaitEvent(side, event);
    append<<<1, 1, 0, side>>>(1);
  });
  SHOW(cudaEventQuery(event));
  SHOW(cudaStreamWaitEvent(side, event));
  cudaEventRecord(event, side);
  cudaDeviceSynchronize();
  capture([&] { SHOW(cudaStreamWaitEvent(stream, event)); });
  cudaGraphExec_t inner = instantiate(capture([] { append<<<1, 1, 0, stream>>>(1); }));
  capture([&] { SHOW(cudaGraphLaunch(inner, stream)); });
}

void updates() {
  auto digits = [](int first, int count) {
    return capture([&] {
      for (int i = 0; i < count; i++)
        append<<<1, 1, 0, stream>>>(first + i);
    });
  };
  cudaGraph_t graph = digits(1, 3), parent, clone;
  cudaGraphExec_t executable = instantiate(graph);
  cudaGraphExecUpdateResultInfo outcome;
  SHOW(cudaGraphExecUpdate(executable, digits(4, 3), &outcome));
  run("updated", executable);
  SHOW(cudaGraphExecUpdate(executable, digits(4, 2), &outcome));
  printf("result %d\n", outcome.result);

  cudaGraphNode_t nodes[4], first, second;
  size_t count = 4, edges;
  cudaGraphGetNodes(graph, nodes, &count);
  cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
  printf("nodes %zu edges %zu spare is null %d\n", count, edges, nodes[3] == nullptr);
  cudaGraphNodeSetEnabled(executable, nodes[1], 0);
  run("one disabled", executable);
  cudaKernelNodeParams kernel;
  cudaGraphKernelNodeGetParams(nodes[2], &kernel);
  printf("function %d argument %d\n", kernel.func == (void *)append,
         *(int *)kernel.kernelParams[0]);

  cudaGraphClone(&clone, graph);
  cudaGraphNodeFindInClone(&first, nodes[0], clone);
  cudaGraphDestroyNode(first);
  cudaGraphCreate(&parent, 0);
  cudaGraphAddChildGraphNode(&first, parent, nullptr, 0, clone);
  cudaGraphAddChildGraphNode(&second, parent, &first, 1, graph);
  run("children", instantiate(parent));
  SHOW(cudaGraphAddDependencies(graph, nodes, nodes + 1, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, nodes + 2, nodes, nullptr, 1));
  instantiate(graph);
}

void memoryNodes() {
  int *cell;
  auto allocate = [&] {
    cudaMallocAsync(&cell, 4, stream);
    put<<<1, 1, 0, stream>>>(cell, 42);
    take<<<1, 1, 0, stream>>>(cell);
  };
  cudaGraphExec_t balanced = instantiate(capture([&] { allocate(), cudaFreeAsync(cell, stream); }));
  run("balanced", balanced);
  run("balanced again", balanced);
  cudaGraphExec_t leaking = instantiate(capture(allocate));
  run("leaking", leaking);
  run("leaking again", leaking);
  SHOW(cudaFreeAsync(cell, stream));
  run("after a free", leaking);
  SHOW(cudaFree(cell));
  cudaGraphExec_t freeing =
      instantiate(capture(allocate), cudaGraphInstantiateFlagAutoFreeOnLaunch);
  run("freeing", freeing);
  run("freeing again", freeing);
  cudaFree(cell);
}

void conditionals() {
  for (auto type : {cudaGraphCondTypeIf, cudaGraphCondTypeWhile, cudaGraphCondTypeSwitch})
    for (unsigned value : {0, 1, 2}) {
      cudaGraph_t graph;
      cudaGraphNode_t node;
      cudaGraphCreate(&graph, 0);
      cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
      cudaGraphConditionalHandleCreate(&parameters.conditional.handle, graph, value,
                                       cudaGraphCondAssignDefault);
      parameters.conditional.type = type;
      parameters.conditional.size = type == cudaGraphCondTypeWhile ? 1 : 2;
      cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &parameters);
      for (unsigned i = 0; i < parameters.conditional.size; i++) {
        cudaStreamBeginCaptureToGraph(stream, parameters.conditional.phGraph_out[i], nullptr,
                                      nullptr, 0, cudaStreamCaptureModeGlobal);
        append<<<1, 1, 0, stream>>>(i + 1);
        loopBelow<<<1, 1, 0, stream>>>(parameters.conditional.handle, 1000);
        cudaStreamEndCapture(stream, nullptr);
      }
      cudaGraphExec_t executable = instantiate(graph);
      printf("type %d value %u ", type, value);
      run("first", executable);
      run("  second", executable);
    }
}

int main() {
  cudaStreamCreate(&stream);
  cudaStreamCreate(&side);
  cudaEventCreate(&event);
  append<<<1, 1>>>(0);
  cudaDeviceSynchronize();
  refusals();
  updates();
  memoryNodes();
  conditionals();
}
