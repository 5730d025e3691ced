// The program's host functions and callbacks, which run in stream order.
#include "streams/HostWork.h"

#include "profile/Profiler.h"
#include "queues/Capture.h"
#include "queues/DeviceOutput.h"
#include "streams/StreamCalls.h"

namespace cu2cpp::runtime {
namespace {

template <class Call> void callProgram(const Call &call) {
  flushDeviceOutput();
  const Measurement measurement([] { return Activity{"host function", "host"}; });
  callHostFunction(call);
}

class HostFunction : public Task {
public:
  explicit HostFunction(const cudaHostNodeParams &parameters) : parameters_(parameters) {}

  void run() const override {
    callProgram([&] { parameters_.fn(parameters_.userData); });
  }

  void describe(cudaGraphNodeParams &node) const override {
    node.type = cudaGraphNodeTypeHost;
    node.host = parameters_;
  }

  bool callsHostCode() const override { return true; }

private:
  cudaHostNodeParams parameters_;
};

/// The older kind, which is also called after a failure, and is told of it.
class Callback : public Task {
public:
  Callback(cudaStream_t stream, cudaStreamCallback_t function, void *userData)
      : stream_(stream), function_(function), userData_(userData) {}

  void run() const override {
    callProgram([&] { function_(stream_, stickyError(), userData_); });
  }

  void skip() const override { run(); }
  bool callsHostCode() const override { return true; }

private:
  cudaStream_t stream_;
  cudaStreamCallback_t function_;
  void *userData_;
};

} // namespace

cudaError_t makeHostTask(const cudaHostNodeParams &parameters, TaskPtr &task) {
  if (!parameters.fn)
    return cudaErrorInvalidValue;
  task = std::make_shared<HostFunction>(parameters);
  return cudaSuccess;
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *userData) {
  return streamCall(stream, [&](const StreamPtr &found) {
    TaskPtr task;
    CU2CPP_TRY(makeHostTask({function, userData}, task));
    return enqueue(*found, std::move(task));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags) {
  return streamCall(stream, [&](const StreamPtr &found) {
    if (!callback || flags != 0)
      return cudaErrorInvalidValue;
    CU2CPP_TRY(refuseWhileCapturing(*found));
    return enqueue(*found, std::make_shared<Callback>(stream, callback, userData));
  });
}
