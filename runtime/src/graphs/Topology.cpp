// The calls that make, copy and inspect a graph and its edges.
#include "graphs/Graph.h"
#include "queues/Capture.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

using namespace cu2cpp::runtime;

namespace {

/// CUDA's way of returning a list: with no array, its length; else as much as fits, then nulls.
cudaError_t answerList(const std::vector<Node *> &list, cudaGraphNode_t *out,
                       cudaGraphEdgeData *edgeData, size_t *count) {
  if (!count)
    return cudaErrorInvalidValue;
  if (!out)
    return answer(count, list.size());
  for (size_t i = 0; i < *count; ++i)
    out[i] = i < list.size() ? handleOf(list[i]) : nullptr;
  if (edgeData)
    std::fill_n(edgeData, *count, cudaGraphEdgeData{});
  *count = std::min(*count, list.size());
  return cudaSuccess;
}

template <class Predicate> std::vector<Node *> nodesWhere(const Graph &graph, Predicate predicate) {
  std::vector<Node *> selected;
  for (const auto &node : graph.nodes)
    if (predicate(*node))
      selected.push_back(node.get());
  return selected;
}

bool dependsOn(const Node &node, const Node *other) {
  return std::ranges::count(node.dependencies, other) != 0;
}

cudaError_t refuseRemovalFrom(const Graph &graph) {
  return graph.hasMemoryNodes() ? refuse(cudaErrorNotSupported,
                                         "nothing can be removed from a graph with memory nodes")
                                : cudaSuccess;
}

/// Adds edges that must be absent, or removes edges that must be present.
cudaError_t changeEdges(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                        size_t count, bool adding) {
  return graphCall(graph, [&](const Graph &found) {
    if (count != 0 && (!from || !to))
      return cudaErrorInvalidValue;
    CU2CPP_TRY(adding ? cudaSuccess : refuseRemovalFrom(found));
    // All are checked first, so that a refused call changes nothing.
    std::vector<std::vector<Node *>> edges(count);
    std::set<std::vector<Node *>> distinct;
    for (size_t i = 0; i < count; ++i) {
      CU2CPP_TRY(found.find(std::array{from[i], to[i]}, edges[i]));
      if (dependsOn(*edges[i][1], edges[i][0]) == adding || !distinct.insert(edges[i]).second)
        return cudaErrorInvalidValue;
    }
    for (const std::vector<Node *> &ends : edges) {
      if (adding)
        ends[1]->dependencies.push_back(ends[0]);
      else
        std::erase(ends[1]->dependencies, ends[0]);
    }
    return cudaSuccess;
  });
}

void writeDot(std::ostream &out, const Graph &graph) {
  static constexpr std::array<const char *, cudaGraphNodeTypeCount> kLabels = {
      "KERNEL",       "MEMCPY", "MEMSET", "HOST",      "GRAPH",    "EMPTY", "EVENT_WAIT",
      "EVENT_RECORD", "",       "",       "MEM_ALLOC", "MEM_FREE", "",      "CONDITIONAL"};
  for (const auto &node : graph.nodes) {
    out << "n" << node->id << " [label=\"" << kLabels[node->work().type] << "\"];\n";
    for (const Node *dependency : node->dependencies)
      out << "n" << dependency->id << " -> n" << node->id << ";\n";
    for (size_t i = 0; i < node->work().bodies.size(); ++i) {
      out << "subgraph cluster_" << node->id << "_" << i << " {\n";
      writeDot(out, *node->work().bodies[i]);
      out << "}\n";
    }
  }
}

} // namespace

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
  return graphCall([&] {
    return graph && flags == 0 ? answer(graph, graphs().add(std::make_shared<Graph>()))
                               : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return graphCall(graph, [&](const Graph &found) {
    if (isBeingCaptured(graphs().handleOf(&found)))
      return refuse(cudaErrorIllegalState, "the graph is still being captured");
    return !found.isBody && graphs().remove(graph) ? cudaSuccess : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t original) {
  return graphCall(original, [&](const Graph &found) {
    if (found.isUnique())
      return refuse(cudaErrorNotSupported,
                    "a graph with memory or conditional nodes cannot be cloned");
    return clone ? answer(clone, graphs().add(found.clone())) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return nodeCall(original, [&](const Node &found) {
    const GraphPtr graph = graphs().find(clone);
    const Node *copy = graph ? graph->findClone(found) : nullptr;
    return copy ? answer(node, handleOf(copy)) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return nodeCall(node, [](Node &found) {
    CU2CPP_TRY(refuseRemovalFrom(found.graph));
    found.graph.remove(found);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
  return nodeCall(node, [&](const Node &found) { return answer(type, found.work().type); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  return graphCall(graph, [&](const Graph &found) {
    return answerList(nodesWhere(found, [](const Node &) { return true; }), nodes, nullptr, count);
  });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  return graphCall(graph, [&](const Graph &found) {
    const auto isRoot = [](const Node &node) { return node.dependencies.empty(); };
    return answerList(nodesWhere(found, isRoot), nodes, nullptr, count);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edgeData, size_t *count) {
  return graphCall(graph, [&](const Graph &found) {
    if (!count || !from != !to)
      return cudaErrorInvalidValue;
    std::vector<Node *> sources;
    std::vector<Node *> targets;
    for (const auto &node : found.nodes) {
      sources.insert(sources.end(), node->dependencies.begin(), node->dependencies.end());
      targets.resize(sources.size(), node.get());
    }
    size_t room = *count;
    CU2CPP_TRY(answerList(sources, from, edgeData, &room));
    return answerList(targets, to, nullptr, count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         cudaGraphEdgeData *edgeData, size_t *count) {
  return nodeCall(node, [&](const Node &found) {
    return answerList(found.dependencies, nodes, edgeData, count);
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           cudaGraphEdgeData *edgeData, size_t *count) {
  return nodeCall(node, [&](const Node &found) {
    const auto follows = [&](const Node &other) { return dependsOn(other, &found); };
    return answerList(nodesWhere(found.graph, follows), nodes, edgeData, count);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *,
                                     size_t count) {
  return changeEdges(graph, from, to, count, /*adding=*/true);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *,
                                        size_t count) {
  return changeEdges(graph, from, to, count, /*adding=*/false);
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned) {
  return graphCall(graph, [&](const Graph &found) {
    if (!path)
      return cudaErrorInvalidValue;
    std::ofstream out(path);
    out << "digraph {\n";
    writeDot(out, found);
    return out << "}\n" << std::flush ? cudaSuccess : cudaErrorOperatingSystem;
  });
}
