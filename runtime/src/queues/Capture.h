// Stream capture: which streams are being recorded, and which calls that forbids. While no stream
// is capturing, each question here costs one load. graphs/StreamCapture.cpp builds the graph.
#pragma once

#include "queues/Event.h"

#include <optional>
#include <span>
#include <thread>

namespace cu2cpp::runtime {

/// Guards all graphs, executable or not, and all captures. Recursive, because the end of a
/// library's task may call the API.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lockGraphs();

/// Guarded by lockGraphs().
struct Capture {
  virtual ~Capture() = default;

  // These add a node after the stream's captureTail, and make it the new tail.
  virtual cudaError_t addTaskNode(Stream &stream, const TaskPtr &task) = 0;
  virtual cudaError_t addEventNode(Stream &stream, cudaGraphNodeType type,
                                   const EventPtr &event) = 0;
  /// The capture has ended. The program gets its graph if `keep`.
  virtual void releaseGraph(bool keep) = 0;

  bool hasEnded() const { return streams.empty(); }

  unsigned long long id = 0;
  cudaGraph_t graphHandle = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread = std::this_thread::get_id();
  std::vector<StreamPtr> streams; ///< The one in which it began comes first.
  bool invalidated = false;
};

using CapturePtr = std::shared_ptr<Capture>;

// Call these four with the graphs locked.
void beginCapture(const CapturePtr &capture, const StreamPtr &stream);
void endCapture(const CapturePtr &capture, bool keepGraph);
/// Makes the stream's next node depend on these too.
void extendCaptureTail(Stream &stream, std::span<const cudaGraphNode_t> nodes);
/// Whether work in the stream would wait for a captured one by the legacy stream's rule.
bool wouldWaitForCapture(const Stream &stream);

/// Sets the mode of the calling thread, and returns the one before.
cudaStreamCaptureMode exchangeCaptureMode(cudaStreamCaptureMode mode);

bool isCapturing(const Stream &stream);

// These three return the call's status if a capture has dealt with it, and nothing if the call
// should go ahead as usual. An external record or wait becomes a node; any other makes edges.
std::optional<cudaError_t> captureTask(Stream &stream, const TaskPtr &task);
std::optional<cudaError_t> captureRecord(Stream &stream, const EventPtr &event, bool external);
std::optional<cudaError_t> captureWait(const StreamPtr &stream, const EventPtr &event,
                                       bool external);

// Calls that a graph cannot hold. Each of these invalidates the captures that forbid the call, and
// returns the status for it.

/// For a call that would wait for the stream, or query it.
cudaError_t refuseWhileCapturing(const Stream &stream);
/// For a call that would wait for the device.
cudaError_t refuseWhileAnyCapture(int device);
/// For a call such as cudaMalloc, which only the relaxed mode permits.
cudaError_t refuseUnsafeDuringCapture();
/// For a look at an event that was last recorded in this capture.
cudaError_t refuseCapturedEvent(Capture &capture);

/// For work that the stream could not be given.
void invalidateCapture(const Stream &stream);
/// For a call that would use a graph that is still being captured.
cudaError_t refuseUnfinishedGraph(cudaGraph_t graph);
bool isBeingCaptured(cudaGraph_t graph);

/// Ends the capture that began in a stream that is being destroyed.
void abandonCapture(Stream &stream);

} // namespace cu2cpp::runtime
