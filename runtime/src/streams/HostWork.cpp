// Host code in stream order: the program's callbacks, and the work of libraries.
#include "streams/HostWork.h"

#include "graphs/Capture.h"
#include "memory/Turns.h"
#include "profile/Profiler.h"
#include "streams/Stream.h"

#include <cu2cpp/stream_work.h>

namespace cu2cpp::runtime {
namespace {

thread_local bool insideHostFunction = false;

template <class Call> void callProgram(const Call &call) {
  flushDeviceOutput();
  const Measurement measurement([] { return Activity{"host function", "host"}; });
  insideHostFunction = true;
  call();
  insideHostFunction = false;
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

class LibraryWork : public Task {
public:
  LibraryWork(void (*run)(void *), void (*release)(void *), void *data)
      : run_(run), release_(release), data_(data) {}
  LibraryWork(const LibraryWork &) = delete;
  LibraryWork &operator=(const LibraryWork &) = delete;
  ~LibraryWork() override { release_(data_); }

  void run() const override {
    const Turn turn(runningOrigin().owner.context, Turn::Windows::Open);
    const Measurement measurement([] { return Activity{"library call", "library"}; });
    run_(data_);
  }

private:
  void (*run_)(void *);
  void (*release_)(void *);
  void *data_;
};

} // namespace

bool isInsideHostFunction() { return insideHostFunction; }

cudaError_t makeHostTask(const cudaHostNodeParams &parameters, TaskPtr &task) {
  if (!parameters.fn)
    return cudaErrorInvalidValue;
  task = std::make_shared<HostFunction>(parameters);
  return cudaSuccess;
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaError_t cu2cpp::v1::enqueueWork(cudaStream_t stream, void (*run)(void *data),
                                    void (*release)(void *data), void *data) {
  auto task = std::make_shared<LibraryWork>(run, release, data);
  return apiCall([&] { return enqueue(stream, std::move(task)); });
}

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
