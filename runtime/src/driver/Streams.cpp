// The driver API's questions about streams, its host functions, and its capture of graphs.
#include "driver/Driver.h"

using namespace cu2cpp::runtime;

CUresult cuStreamGetDevice(CUstream stream, CUdevice *device) {
  return viaRuntime(cudaStreamGetDevice, stream, device);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  CUdevice device = 0, current = 0;
  if (const CUresult status = cuStreamGetDevice(stream, &device))
    return status;
  // All contexts of a device share its streams, so the current one is as right as any.
  if (cuCtxGetDevice(&current) == CUDA_SUCCESS && current == device)
    return cuCtxGetCurrent(context);
  if (const CUresult status = cuDevicePrimaryCtxRetain(context, device))
    return status;
  return cuDevicePrimaryCtxRelease(device);
}

CUresult cuStreamGetPriority(CUstream stream, int *priority) {
  return viaRuntime(cudaStreamGetPriority, stream, priority);
}

CUresult cuStreamGetFlags(CUstream stream, unsigned *flags) {
  return viaRuntime(cudaStreamGetFlags, stream, flags);
}

CUresult cuStreamGetId(CUstream stream, unsigned long long *id) {
  return viaRuntime(cudaStreamGetId, stream, id);
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) {
  return viaRuntime(cudaDeviceGetStreamPriorityRange, least, greatest);
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data) {
  return viaRuntime(cudaLaunchHostFunc, stream, function, data);
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
  return viaRuntime(cudaEventRecordWithFlags, event, stream, flags);
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  return viaRuntime(cudaStreamBeginCapture, stream, static_cast<cudaStreamCaptureMode>(mode));
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  return viaRuntime([&] {
    cudaStreamCaptureStatus same{};
    CU2CPP_TRY(cudaStreamIsCapturing(stream, &same));
    return answer(status, static_cast<CUstreamCaptureStatus>(same));
  });
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
  return viaRuntime(cudaStreamEndCapture, stream, graph);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                     unsigned long long flags) {
  return viaRuntime(cudaGraphInstantiateWithFlags, executable, graph, flags);
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  return viaRuntime(cudaGraphLaunch, executable, stream);
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  return viaRuntime(cudaGraphExecDestroy, executable);
}

CUresult cuGraphDestroy(CUgraph graph) { return viaRuntime(cudaGraphDestroy, graph); }
