// Streams: what a handle means, and the ways in which the host waits for the device.
#pragma once

#include "errors/Errors.h"
#include "errors/Handles.h"
#include "streams/Scheduler.h"

#include <vector>

namespace cu2cpp::runtime {

struct Capture;

struct Stream {
  QueuePtr queue;
  Owner owner;
  unsigned flags = cudaStreamDefault;
  unsigned long long id = 0;
  bool isLegacy = false;

  // Hints that a program may read back. They change nothing here.
  int priority = 0;
  cudaSynchronizationPolicy syncPolicy = cudaSyncPolicyAuto;
  cudaAccessPolicyWindow accessWindow{};

  // Guarded by lockGraphs().
  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> captureTail; ///< What the next captured node will depend on.
};

using StreamPtr = std::shared_ptr<Stream>;

/// The streams that the program has created.
inline auto &streams() { return immortal<HandleTable<cudaStream_t, Stream>>(); }

StreamPtr makeLegacyStream(Owner owner);

/// The stream that a handle names on this thread, be it a default one or a created one.
cudaError_t findStream(cudaStream_t handle, StreamPtr &stream);

/// Runs the body of an API call on the stream that `handle` names, and reports its status.
template <class Body>
cudaError_t streamCall(cudaStream_t handle, Body &&body, unsigned needs = kUsualNeeds) {
  return apiCall(needs, [&] {
    StreamPtr stream;
    CU2CPP_TRY(findStream(handle, stream));
    return body(stream);
  });
}

/// While one lives, the null stream means the calling thread's own default stream.
class PerThreadDefault {
public:
  PerThreadDefault();
  ~PerThreadDefault();
  PerThreadDefault(const PerThreadDefault &) = delete;
  PerThreadDefault &operator=(const PerThreadDefault &) = delete;
};

/// Whether a call returns before its work is done.
enum class Completion {
  Later,
  NowIfIdle, ///< It waits unless earlier work is in the way.
  Now,
  NowUnpromised, ///< It waits, though a GPU need not. So the checker is not told.
};

/// Queues a task, or adds it to the stream's capture, in which case nothing waits.
cudaError_t enqueue(Stream &stream, TaskPtr task, Completion completion = Completion::Later);

/// Every wait that a program can observe ends here. Flushes device output, and returns the sticky
/// error.
cudaError_t synchronize(const Mark &mark);

/// cudaSuccess if the mark has been reached, or else cudaErrorNotReady.
cudaError_t query(const Mark &mark);

/// Waits for all of a device's work, whatever its outcome.
void waitForDevice(int device);

/// The same, with the status that cudaDeviceSynchronize has.
cudaError_t synchronizeDevice(int device);

} // namespace cu2cpp::runtime
