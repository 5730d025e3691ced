// Passes the work given to capturing streams on to their captures, and refuses what a graph cannot
// hold.
#include "queues/Capture.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace cu2cpp::runtime {
namespace {

struct Active {
  std::vector<CapturePtr> captures;
  unsigned long long lastId = 0;
};

std::atomic<int> activeCount = 0;
thread_local cudaStreamCaptureMode threadMode = cudaStreamCaptureModeGlobal;

cudaError_t invalidate(Capture &capture, cudaError_t status) {
  capture.invalidated = true;
  return status;
}

template <class Predicate> cudaError_t invalidateWhere(cudaError_t status, Predicate forbids) {
  if (activeCount == 0)
    return cudaSuccess;
  const auto lock = lockGraphs();
  cudaError_t result = cudaSuccess;
  for (const CapturePtr &capture : immortal<Active>().captures)
    if (forbids(*capture))
      result = invalidate(*capture, status);
  return result;
}

/// Whether work in `stream` would wait for a stream of the capture by the legacy stream's rule.
bool wouldWaitFor(const Stream &stream, const Capture &capture) {
  return stream.isLegacy && std::ranges::any_of(capture.streams, [&](const StreamPtr &member) {
           return member->owner.context == stream.owner.context &&
                  (member->flags & cudaStreamNonBlocking) == 0;
         });
}

/// Calls `action` with the stream's capture, if it has one that is still valid.
template <class Action>
std::optional<cudaError_t> whenCapturing(const Stream &stream, Action action) {
  if (activeCount == 0)
    return std::nullopt;
  const auto lock = lockGraphs();
  if (stream.capture)
    return stream.capture->invalidated ? cudaErrorStreamCaptureInvalidated
                                       : action(*stream.capture);
  CU2CPP_TRY(invalidateWhere(cudaErrorStreamCaptureImplicit, [&](const Capture &capture) {
    return wouldWaitFor(stream, capture);
  }));
  return std::nullopt;
}

} // namespace

std::unique_lock<std::recursive_mutex> lockGraphs() {
  struct GraphLock {
    std::recursive_mutex mutex;
  };
  return std::unique_lock(immortal<GraphLock>().mutex);
}

void beginCapture(const CapturePtr &capture, const StreamPtr &stream) {
  auto &active = immortal<Active>();
  capture->id = ++active.lastId;
  capture->streams = {stream};
  stream->capture = active.captures.emplace_back(capture);
  ++activeCount;
}

void endCapture(const CapturePtr &capture, bool keepGraph) {
  for (const StreamPtr &stream : std::exchange(capture->streams, {})) {
    stream->capture = nullptr;
    stream->captureTail.clear();
  }
  std::erase(immortal<Active>().captures, capture);
  --activeCount;
  capture->releaseGraph(keepGraph);
}

void extendCaptureTail(Stream &stream, std::span<const cudaGraphNode_t> nodes) {
  for (cudaGraphNode_t node : nodes)
    if (std::ranges::count(stream.captureTail, node) == 0)
      stream.captureTail.push_back(node);
}

bool wouldWaitForCapture(const Stream &stream) {
  return std::ranges::any_of(immortal<Active>().captures, [&](const CapturePtr &capture) {
    return wouldWaitFor(stream, *capture);
  });
}

cudaStreamCaptureMode exchangeCaptureMode(cudaStreamCaptureMode mode) {
  return std::exchange(threadMode, mode);
}

bool isCapturing(const Stream &stream) {
  if (activeCount == 0)
    return false;
  const auto lock = lockGraphs();
  return stream.capture != nullptr;
}

std::optional<cudaError_t> captureTask(Stream &stream, const TaskPtr &task) {
  return whenCapturing(stream, [&](Capture &capture) { return capture.addTaskNode(stream, task); });
}

std::optional<cudaError_t> captureRecord(Stream &stream, const EventPtr &event, bool external) {
  return whenCapturing(stream, [&](Capture &capture) {
    if (external)
      return capture.addEventNode(stream, cudaGraphNodeTypeEventRecord, event);
    event->setLatest({{}, nullptr, stream.capture, stream.captureTail});
    return cudaSuccess;
  });
}

std::optional<cudaError_t> captureWait(const StreamPtr &stream, const EventPtr &event,
                                       bool external) {
  const Event::Record record = event->latest();
  if (activeCount == 0 && !record.capture)
    return std::nullopt;
  const auto lock = lockGraphs();
  if (!external && record.capture && record.capture->hasEnded())
    return cudaErrorInvalidValue;
  if (!external && !stream->capture && record.capture) {
    if (stream->isLegacy)
      return invalidate(*record.capture, cudaErrorStreamCaptureImplicit);
    stream->capture = record.capture;
    record.capture->streams.push_back(stream);
  }
  return whenCapturing(*stream, [&](Capture &capture) {
    if (external)
      return capture.addEventNode(*stream, cudaGraphNodeTypeWaitEvent, event);
    if (record.capture.get() == &capture)
      extendCaptureTail(*stream, record.captureTail);
    else if (record.capture)
      return invalidate(*record.capture, invalidate(capture, cudaErrorStreamCaptureMerge));
    else if (record.mark.queue)
      return invalidate(capture, cudaErrorStreamCaptureIsolation);
    return cudaSuccess;
  });
}

cudaError_t refuseWhileCapturing(const Stream &stream) {
  const auto refuse = [](Capture &capture) {
    return invalidate(capture, cudaErrorStreamCaptureUnsupported);
  };
  return whenCapturing(stream, refuse).value_or(cudaSuccess);
}

cudaError_t refuseWhileAnyCapture(int device) {
  return invalidateWhere(cudaErrorStreamCaptureUnsupported, [&](const Capture &capture) {
    return capture.streams.front()->owner.device == device;
  });
}

cudaError_t refuseUnsafeDuringCapture() {
  return invalidateWhere(cudaErrorStreamCaptureUnsupported, [](const Capture &capture) {
    if (threadMode == cudaStreamCaptureModeRelaxed || capture.mode == cudaStreamCaptureModeRelaxed)
      return false;
    return capture.thread == std::this_thread::get_id() ||
           (threadMode == cudaStreamCaptureModeGlobal &&
            capture.mode == cudaStreamCaptureModeGlobal);
  });
}

cudaError_t refuseCapturedEvent(Capture &capture) {
  const auto lock = lockGraphs();
  return capture.hasEnded() ? cudaErrorInvalidValue : invalidate(capture, cudaErrorCapturedEvent);
}

void invalidateCapture(const Stream &stream) {
  invalidateWhere(cudaErrorStreamCaptureInvalidated,
                  [&](const Capture &capture) { return &capture == stream.capture.get(); });
}

cudaError_t refuseUnfinishedGraph(cudaGraph_t graph) {
  return invalidateWhere(cudaErrorStreamCaptureUnsupported,
                         [&](const Capture &capture) { return capture.graphHandle == graph; });
}

bool isBeingCaptured(cudaGraph_t graph) {
  const auto lock = lockGraphs();
  return std::ranges::any_of(immortal<Active>().captures, [&](const CapturePtr &capture) {
    return capture->graphHandle == graph;
  });
}

void abandonCapture(Stream &stream) {
  if (activeCount == 0)
    return;
  const auto lock = lockGraphs();
  if (const CapturePtr capture = stream.capture;
      capture && capture->streams.front().get() == &stream)
    endCapture(capture, /*keepGraph=*/false);
}

} // namespace cu2cpp::runtime
