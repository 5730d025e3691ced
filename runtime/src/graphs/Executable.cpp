// Executable graphs: instantiation, update and launch.
#include "graphs/Capture.h"
#include "graphs/Nodes.h"
#include "graphs/Program.h"

#include <algorithm>

namespace cu2cpp::runtime {
namespace {

struct Executable {
  /// Compiles the graph if it has changed. Launches in flight keep the program that they have.
  cudaError_t refresh() {
    if (program)
      return cudaSuccess;
    auto compiled = std::make_shared<Program>();
    CU2CPP_TRY(compiled->compile(*graph));
    program = std::move(compiled);
    return cudaSuccess;
  }

  GraphPtr graph; ///< A clone of its own.
  unsigned long long flags = 0;
  std::shared_ptr<const Program> program;

  std::mutex launching; ///< Guards the last launch, which the next one follows.
  Mark lastLaunch;
};

auto &executables() { return immortal<HandleTable<cudaGraphExec_t, Executable>>(); }

template <class Body> cudaError_t executableCall(cudaGraphExec_t handle, Body &&body) {
  return graphCall([&] {
    const auto executable = executables().find(handle);
    return executable ? body(*executable) : cudaErrorInvalidValue;
  });
}

/// Runs the body on the executable's own copy of a node, which it may change.
template <class Body>
cudaError_t copyCall(cudaGraphExec_t handle, cudaGraphNode_t node, Body &&body) {
  return executableCall(handle, [&](Executable &executable) {
    const auto original = graphNodes().find(node);
    Node *copy = original ? executable.graph->findClone(*original) : nullptr;
    if (!copy)
      return cudaErrorInvalidValue;
    executable.program = nullptr;
    return body(*copy);
  });
}

bool canBeDisabled(const Node &node) {
  const cudaGraphNodeType type = node.work().type;
  return type == cudaGraphNodeTypeKernel || type == cudaGraphNodeTypeMemcpy ||
         type == cudaGraphNodeTypeMemset;
}

/// Finds the first way in which `next` differs from `current` that an update cannot bridge. Nodes
/// are paired in the order in which they were added.
cudaGraphExecUpdateResultInfo compare(const Graph &current, const Graph &next) {
  if (current.nodes.size() != next.nodes.size())
    return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  std::unordered_map<const Node *, Node *> partner;
  for (size_t i = 0; i < next.nodes.size(); ++i)
    partner[next.nodes[i].get()] = current.nodes[i].get();
  for (const auto &node : next.nodes) {
    const Node &old = *partner[node.get()];
    const auto paired = [&](const Node *dependency) { return partner[dependency]; };
    if (!std::ranges::equal(node->dependencies, old.dependencies, {}, paired))
      return {cudaGraphExecUpdateErrorTopologyChanged, handleOf(node.get()), nullptr};
    if (node->work().type != old.work().type)
      return {cudaGraphExecUpdateErrorNodeTypeChanged, handleOf(node.get()), nullptr};
    if (node->work().bodies.size() != old.work().bodies.size())
      return {cudaGraphExecUpdateErrorParametersChanged, handleOf(node.get()), nullptr};
    for (size_t i = 0; i < old.work().bodies.size(); ++i)
      if (const auto inner = compare(*old.work().bodies[i], *node->work().bodies[i]);
          inner.result != cudaGraphExecUpdateSuccess)
        return inner;
  }
  return {cudaGraphExecUpdateSuccess, nullptr, nullptr};
}

/// After an update, nodes keep their state and are still named by those of the first graph.
void carryOver(const Graph &from, const Graph &to) {
  for (size_t i = 0; i < to.nodes.size(); ++i) {
    const Node &old = *from.nodes[i];
    to.nodes[i]->originalId = old.originalId;
    to.nodes[i]->enabled = old.enabled;
    for (size_t body = 0; body < old.work().bodies.size(); ++body)
      carryOver(*old.work().bodies[body], *to.nodes[i]->work().bodies[body]);
  }
}

} // namespace
} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return graphCall(graph, [&](const Graph &found) {
    if (!executable || flags >= 2 * cudaGraphInstantiateFlagUseNodePriority)
      return cudaErrorInvalidValue;
    auto made = std::make_shared<Executable>();
    made->graph = found.clone();
    made->flags = flags;
    CU2CPP_TRY(made->refresh());
    return answer(executable, executables().add(std::move(made)));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return graphCall(
      [&] { return executables().remove(executable) ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long *flags) {
  return executableCall(executable,
                        [&](const Executable &found) { return answer(flags, found.flags); });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return streamCall(stream, [&](const StreamPtr &) {
    return executableCall(executable, [](Executable &found) { return found.refresh(); });
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return streamCall(stream, [&](const StreamPtr &found) {
    const auto launched = executables().find(executable);
    if (!launched)
      return cudaErrorInvalidValue;
    CU2CPP_TRY(refuseWhileCapturing(*found));
    std::shared_ptr<const Program> program;
    {
      const auto lock = lockGraphs();
      CU2CPP_TRY(launched->refresh());
      program = launched->program;
    }
    const std::lock_guard lock(launched->launching);
    submitWait(found->queue, launched->lastLaunch);
    CU2CPP_TRY(
        program->launch(*found, (launched->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0));
    launched->lastLaunch = endOf(found->queue);
    return cudaSuccess;
  });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams *parameters) {
  return copyCall(executable, node, [&](Node &copy) { return setParameters(copy, parameters); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned enabled) {
  return copyCall(executable, node, [&](Node &copy) {
    return canBeDisabled(copy) ? answer(&copy.enabled, enabled != 0) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned *enabled) {
  return copyCall(executable, node, [&](const Node &copy) {
    return canBeDisabled(copy) ? answer(enabled, copy.enabled) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *outcome) {
  return executableCall(executable, [&](Executable &found) {
    const GraphPtr next = graphs().find(graph);
    CU2CPP_TRY(next ? answer(outcome, compare(*found.graph, *next)) : cudaErrorInvalidValue);
    if (outcome->result != cudaGraphExecUpdateSuccess)
      return cudaErrorGraphExecUpdateFailure;
    GraphPtr copy = next->clone();
    carryOver(*found.graph, *copy);
    found.graph = std::move(copy);
    found.program = nullptr;
    return cudaSuccess;
  });
}
