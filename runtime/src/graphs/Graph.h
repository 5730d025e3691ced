// Graphs as data: nodes, what each does, and the edges between them.
#pragma once

#include "memory/GraphMemory.h"
#include "queues/Capture.h"
#include "streams/StreamCalls.h"

#include <atomic>
#include <optional>
#include <span>
#include <unordered_set>

namespace cu2cpp::runtime {

/// Runs the body of an API call with the graphs locked, and reports its status. Graphs are the
/// host's data, so a failed kernel does not stop it.
template <class Body> cudaError_t graphCall(Body &&body) {
  return apiCall(kUsualNeeds & ~kNeedsNoFault, [&] {
    const auto lock = lockGraphs();
    return body();
  });
}

struct Graph;
using GraphPtr = std::shared_ptr<Graph>;

/// What a conditional node tests. Its handle is its address.
struct Condition {
  std::atomic<unsigned> value = 0;
  std::optional<unsigned> valueAtLaunch;
};

/// What a node does. Its type says which members count.
struct Work {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  TaskPtr task;
  std::shared_ptr<const void> origin; ///< What the checker has noted of the task.
  EventPtr event;
  std::vector<GraphPtr> bodies; ///< A child graph, or the branches of a conditional.
  std::shared_ptr<Condition> condition;
  cudaGraphConditionalNodeType conditionType = cudaGraphCondTypeIf;
};

Work workOf(TaskPtr task);

struct Node {
  Node(Graph &graph, Work work);
  Node(const Node &) = delete;
  Node &operator=(const Node &) = delete;
  ~Node();

  const Work &work() const { return work_; }
  /// Also gives the new bodies handles, and ends those of the old.
  void setWork(Work work);

  Graph &graph;
  uint64_t id;
  uint64_t originalId = 0; ///< Of the node that this is a clone of.
  std::vector<Node *> dependencies;
  bool enabled = true;
  std::vector<cudaGraph_t> bodyHandles;

private:
  Work work_;
};

struct Graph {
  Graph() = default;
  Graph(const Graph &) = delete;
  Graph &operator=(const Graph &) = delete;
  ~Graph();

  Node &add(Work work, std::vector<Node *> dependencies);
  void remove(Node &node);

  /// Looks up nodes of this graph, none of which may come twice.
  cudaError_t find(std::span<const cudaGraphNode_t> handles, std::vector<Node *> &found) const;

  /// The clone of `original` in this graph or in one within it, or null.
  Node *findClone(const Node &original) const;

  /// A deep copy, which shares only what is immutable, and events and conditions.
  GraphPtr clone() const;

  /// The nodes, each after its dependencies and else oldest first. Empty if there is a cycle.
  std::optional<std::vector<const Node *>> sorted() const;

  bool hasMemoryNodes() const {
    return !memoryNodes.allocated.empty() || !memoryNodes.freed.empty();
  }

  /// Whether it has memory or conditional nodes. Such a graph cannot be cloned or made a child by
  /// the program, and has one executable at a time.
  bool isUnique() const;

  std::vector<std::shared_ptr<Node>> nodes; ///< Oldest first.
  std::vector<std::shared_ptr<Condition>> conditions;
  MemoryNodes memoryNodes;
  std::weak_ptr<const void> executable; ///< The latest that was made from it.
  bool isBody = false;                  ///< A node owns it, so the program may not destroy it.
};

inline auto &graphs() { return immortal<HandleTable<cudaGraph_t, Graph>>(); }
inline auto &graphNodes() { return immortal<HandleTable<cudaGraphNode_t, Node>>(); }
inline cudaGraphNode_t handleOf(const Node *node) { return graphNodes().handleOf(node); }

/// Runs the body of an API call on a graph, which is locked, and reports its status.
template <class Body> cudaError_t graphCall(cudaGraph_t handle, Body &&body) {
  return graphCall([&] {
    const GraphPtr graph = graphs().find(handle);
    return graph ? body(*graph) : cudaErrorInvalidValue;
  });
}

/// Likewise on a node.
template <class Body> cudaError_t nodeCall(cudaGraphNode_t handle, Body &&body) {
  return graphCall([&] {
    const auto node = graphNodes().find(handle);
    return node ? body(*node) : cudaErrorInvalidValue;
  });
}

} // namespace cu2cpp::runtime
