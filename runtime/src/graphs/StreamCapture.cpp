// The calls that begin, end and inspect a capture, and the graph that it builds.
#include "graphs/Graph.h"
#include "queues/Capture.h"

#include <algorithm>
#include <unordered_set>

namespace cu2cpp::runtime {
namespace {

struct GraphCapture final : Capture {
  cudaError_t addTaskNode(Stream &stream, const TaskPtr &task) override {
    return addNode(stream, workOf(task));
  }

  cudaError_t addEventNode(Stream &stream, cudaGraphNodeType type, const EventPtr &event) override {
    Work work;
    work.type = type;
    work.event = event;
    return addNode(stream, std::move(work));
  }

  void releaseGraph(bool keep) override {
    graph = nullptr;
    if (!keep && ownsGraph)
      graphs().remove(graphHandle);
  }

  cudaError_t addNode(Stream &stream, Work work) const {
    std::vector<Node *> dependencies;
    CU2CPP_TRY(graph->find(stream.captureTail, dependencies));
    CU2CPP_TRY(admitMemoryNode(graph->memoryNodes, work.task.get()));
    stream.captureTail = {handleOf(&graph->add(std::move(work), std::move(dependencies)))};
    return cudaSuccess;
  }

  GraphPtr graph;
  bool ownsGraph = false;
};

Graph &graphOf(const Capture &capture) { return *static_cast<const GraphCapture &>(capture).graph; }

/// Whether the stream in which the capture began has waited for all that the others were given.
bool isJoined(const Capture &capture) {
  std::vector<Node *> pending;
  if (graphOf(capture).find(capture.streams.front()->captureTail, pending) != cudaSuccess)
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

  const auto capture = std::make_shared<GraphCapture>();
  capture->graph = graph ? graph : std::make_shared<Graph>();
  capture->ownsGraph = !graph;
  capture->graphHandle = graphs().add(capture->graph);
  capture->mode = mode;
  beginCapture(capture, stream);
  extendCaptureTail(*stream, tail);
  return cudaSuccess;
}

} // namespace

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
    if (capture->streams.front() != found) {
      capture->invalidated = true;
      return cudaErrorStreamCaptureUnmatched;
    }

    cudaError_t status = cudaSuccess;
    if (capture->mode != cudaStreamCaptureModeRelaxed &&
        capture->thread != std::this_thread::get_id())
      status = cudaErrorStreamCaptureWrongThread;
    else if (capture->invalidated)
      status = cudaErrorStreamCaptureInvalidated;
    else if (!isJoined(*capture))
      status = cudaErrorStreamCaptureUnjoined;
    endCapture(capture, /*keepGraph=*/status == cudaSuccess);
    if (status == cudaSuccess)
      answer(graph, capture->graphHandle);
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
      return wouldWaitForCapture(*found) ? cudaErrorStreamCaptureImplicit : cudaSuccess;
    }
    // All but the status are optional.
    answer(id, capture->id);
    answer(graph, capture->graphHandle);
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
    CU2CPP_TRY(graphOf(*found->capture).find({dependencies, count}, nodes));
    // A copy, because the program may be passing the tail itself.
    const std::vector<cudaGraphNode_t> added(dependencies, dependencies + count);
    if (flags == cudaStreamSetCaptureDependencies)
      found->captureTail.clear();
    extendCaptureTail(*found, added);
    return cudaSuccess;
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  return apiCall(kUsualNeeds & ~kNeedsNoFault, [&] {
    if (!mode || unsigned(*mode) > cudaStreamCaptureModeRelaxed)
      return cudaErrorInvalidValue;
    *mode = exchangeCaptureMode(*mode);
    return cudaSuccess;
  });
}
