// Turns the work given to capturing streams into a graph, and refuses what a graph cannot hold.
#include "graphs/Capture.h"

#include "device/Device.h"
#include "graphs/Graph.h"
#include "graphs/GraphMemory.h"

#include <algorithm>
#include <thread>
#include <unordered_set>
#include <utility>

namespace cu2cpp::runtime {

struct Capture {
  unsigned long long id = 0;
  GraphPtr graph; ///< Null once the capture has ended.
  bool ownsGraph = false;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread;
  std::vector<StreamPtr> streams; ///< The one in which it began comes first.
  bool invalidated = false;
};

namespace {

using CapturePtr = std::shared_ptr<Capture>;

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

cudaError_t addNode(Stream &stream, Work work) {
  Graph &graph = *stream.capture->graph;
  std::vector<Node *> dependencies;
  CU2CPP_TRY(graph.find(stream.captureTail, dependencies));
  CU2CPP_TRY(admitMemoryNode(graph, work));
  stream.captureTail = {handleOf(&graph.add(std::move(work), std::move(dependencies)))};
  return cudaSuccess;
}

cudaError_t addEventNode(Stream &stream, cudaGraphNodeType type, const EventPtr &event) {
  Work work;
  work.type = type;
  work.event = event;
  return addNode(stream, std::move(work));
}

void extendTail(Stream &stream, std::span<const cudaGraphNode_t> nodes) {
  for (cudaGraphNode_t node : nodes)
    if (std::ranges::count(stream.captureTail, node) == 0)
      stream.captureTail.push_back(node);
}

/// Whether the stream in which the capture began has waited for all that the others were given.
bool isJoined(const Capture &capture) {
  std::vector<Node *> pending;
  if (capture.graph->find(capture.streams.front()->captureTail, pending) != cudaSuccess)
    return false;
  std::unordered_set<cudaGraphNode_t> awaited;
  while (!pending.empty()) {
    const Node *node = pending.back();
    pending.pop_back();
    if (awaited.insert(handleOf(node)).second)
      pending.insert(pending.end(), node->dependencies.begin(), node->dependencies.end());
  }
  return std::ranges::all_of(capture.streams, [&](const StreamPtr &stream) {
    return std::ranges::all_of(stream->captureTail,
                               [&](cudaGraphNode_t node) { return awaited.contains(node); });
  });
}

/// Ends the capture. Returns its graph if `keep`, and otherwise null.
cudaGraph_t finish(const CapturePtr &capture, bool keep) {
  for (const StreamPtr &stream : std::exchange(capture->streams, {})) {
    stream->capture = nullptr;
    stream->captureTail.clear();
  }
  std::erase(immortal<Active>().captures, capture);
  --activeCount;
  cudaGraph_t graph = graphs().handleOf(std::exchange(capture->graph, nullptr).get());
  if (!keep && capture->ownsGraph)
    graphs().remove(graph);
  return keep ? graph : nullptr;
}

/// Captures into `graph`, or into a new graph if that is null.
cudaError_t begin(cudaStream_t handle, const GraphPtr &graph, std::span<const cudaGraphNode_t> tail,
                  cudaStreamCaptureMode mode) {
  StreamPtr stream;
  CU2CPP_TRY(findStream(handle, stream));
  if (unsigned(mode) > cudaStreamCaptureModeRelaxed)
    return cudaErrorInvalidValue;
  if (stream->isLegacy)
    return cudaErrorStreamCaptureUnsupported;
  if (stream->capture)
    return cudaErrorIllegalState;

  auto &active = immortal<Active>();
  stream->capture = active.captures.emplace_back(
      std::make_shared<Capture>(Capture{++active.lastId,
                                        graph ? graph : std::make_shared<Graph>(),
                                        !graph,
                                        mode,
                                        std::this_thread::get_id(),
                                        {stream}}));
  graphs().add(stream->capture->graph);
  extendTail(*stream, tail);
  ++activeCount;
  return cudaSuccess;
}

} // namespace

bool isCapturing(const Stream &stream) {
  if (activeCount == 0)
    return false;
  const auto lock = lockGraphs();
  return stream.capture != nullptr;
}

std::optional<cudaError_t> captureTask(Stream &stream, const TaskPtr &task) {
  return whenCapturing(stream, [&](Capture &) { return addNode(stream, workOf(task)); });
}

std::optional<cudaError_t> captureRecord(Stream &stream, const EventPtr &event, bool external) {
  return whenCapturing(stream, [&](Capture &) {
    if (external)
      return addEventNode(stream, cudaGraphNodeTypeEventRecord, event);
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
  if (!external && record.capture && !record.capture->graph)
    return cudaErrorInvalidValue; // Its capture has ended.
  if (!external && !stream->capture && record.capture) {
    if (stream->isLegacy)
      return invalidate(*record.capture, cudaErrorStreamCaptureImplicit);
    stream->capture = record.capture;
    record.capture->streams.push_back(stream);
  }
  return whenCapturing(*stream, [&](Capture &capture) {
    if (external)
      return addEventNode(*stream, cudaGraphNodeTypeWaitEvent, event);
    if (record.capture.get() == &capture)
      extendTail(*stream, record.captureTail);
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

cudaError_t refuseWhileAnyCapture() {
  return invalidateWhere(cudaErrorStreamCaptureUnsupported, [](const Capture &capture) {
    return capture.streams.front()->owner.device == currentDevice();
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
  return capture.graph ? invalidate(capture, cudaErrorCapturedEvent) : cudaErrorInvalidValue;
}

void invalidateCapture(const Stream &stream) {
  invalidateWhere(cudaErrorStreamCaptureInvalidated,
                  [&](const Capture &capture) { return &capture == stream.capture.get(); });
}

cudaError_t refuseUnfinishedGraph(const Graph &graph) {
  return invalidateWhere(cudaErrorStreamCaptureUnsupported,
                         [&](const Capture &capture) { return capture.graph.get() == &graph; });
}

bool isBeingCaptured(const Graph &graph) {
  const auto lock = lockGraphs();
  return std::ranges::any_of(immortal<Active>().captures, [&](const CapturePtr &capture) {
    return capture->graph.get() == &graph;
  });
}

void abandonCapture(Stream &stream) {
  if (activeCount == 0)
    return;
  const auto lock = lockGraphs();
  if (const CapturePtr capture = stream.capture;
      capture && capture->streams.front().get() == &stream)
    finish(capture, false);
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return graphCall([&] {
    CU2CPP_TRY(stickyError());
    return begin(stream, nullptr, {}, mode);
  });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *, size_t count,
                                          cudaStreamCaptureMode mode) {
  return graphCall(graph, [&](const Graph &found) {
    std::vector<Node *> nodes;
    CU2CPP_TRY(found.find({dependencies, count}, nodes));
    return begin(stream, graphs().find(graph), {dependencies, count}, mode);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  return streamCall(stream, [&](const StreamPtr &found) {
    const auto lock = lockGraphs();
    const CapturePtr capture = found->capture;
    answer(graph, nullptr); // A capture into a given graph need not ask for it.
    if (!capture)
      return cudaErrorIllegalState;
    if (capture->streams.front() != found)
      return invalidate(*capture, cudaErrorStreamCaptureUnmatched);

    cudaError_t status = cudaSuccess;
    if (capture->mode != cudaStreamCaptureModeRelaxed &&
        capture->thread != std::this_thread::get_id())
      status = cudaErrorStreamCaptureWrongThread;
    else if (capture->invalidated)
      status = cudaErrorStreamCaptureInvalidated;
    else if (!isJoined(*capture))
      status = cudaErrorStreamCaptureUnjoined;
    answer(graph, finish(capture, status == cudaSuccess));
    return status;
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **dependencies,
                                     const cudaGraphEdgeData **edgeData, size_t *count) {
  return streamCall(stream, [&](const StreamPtr &found) {
    const auto lock = lockGraphs();
    const Capture *capture = found->capture.get();
    if (!capture) {
      CU2CPP_TRY(answer(status, cudaStreamCaptureStatusNone));
      const auto isAwaited = [&](const CapturePtr &other) { return wouldWaitFor(*found, *other); };
      return std::ranges::any_of(immortal<Active>().captures, isAwaited)
                 ? cudaErrorStreamCaptureImplicit
                 : cudaSuccess;
    }
    // All but the status are optional.
    answer(id, capture->id);
    answer(graph, graphs().handleOf(capture->graph.get()));
    answer(dependencies, found->captureTail.data());
    answer(edgeData, nullptr);
    answer(count, found->captureTail.size());
    return answer(status, capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                               : cudaStreamCaptureStatusActive);
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  return cudaStreamGetCaptureInfo(stream, status, nullptr, nullptr, nullptr, nullptr, nullptr);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                const cudaGraphEdgeData *, size_t count,
                                                unsigned flags) {
  return streamCall(stream, [&](const StreamPtr &found) {
    const auto lock = lockGraphs();
    if (!found->capture)
      return cudaErrorIllegalState;
    std::vector<Node *> nodes;
    CU2CPP_TRY(found->capture->graph->find({dependencies, count}, nodes));
    // A copy, because the program may be passing the tail itself.
    const std::vector<cudaGraphNode_t> added(dependencies, dependencies + count);
    if (flags == cudaStreamSetCaptureDependencies)
      found->captureTail.clear();
    extendTail(*found, added);
    return cudaSuccess;
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  return apiCall(kUsualNeeds & ~kNeedsNoFault, [&] {
    if (!mode || unsigned(*mode) > cudaStreamCaptureModeRelaxed)
      return cudaErrorInvalidValue;
    std::swap(*mode, threadMode);
    return cudaSuccess;
  });
}
