// The general calls that add a node of any type and set its parameters.
#include "graphs/Nodes.h"

#include "launch/LaunchApi.h"
#include "memory/GraphMemory.h"
#include "memory/Transfers.h"
#include "streams/HostWork.h"

#include <algorithm>

namespace cu2cpp::runtime {
namespace {

/// The conditions that have been made and that no node tests yet.
auto &unusedConditions() { return immortal<HandleTable<cudaGraphConditionalHandle, Condition>>(); }

cudaError_t makeEventWork(cudaEvent_t event, Work &work) {
  work.event = events().find(event);
  return work.event ? cudaSuccess : cudaErrorInvalidValue;
}

unsigned mostBranches(cudaGraphConditionalNodeType type) {
  switch (type) {
  case cudaGraphCondTypeIf:
    return 2;
  case cudaGraphCondTypeWhile:
    return 1;
  case cudaGraphCondTypeSwitch:
    return UINT16_MAX;
  }
  return 0;
}

cudaError_t makeConditionalWork(const cudaConditionalNodeParams &parameters, Work &work) {
  if (parameters.size == 0 || parameters.size > mostBranches(parameters.type))
    return cudaErrorInvalidValue;
  work.condition = unusedConditions().remove(parameters.handle);
  work.conditionType = parameters.type;
  for (unsigned i = 0; i < parameters.size; ++i)
    work.bodies.push_back(std::make_shared<Graph>());
  return work.condition ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t makeChildWork(cudaGraph_t handle, Work &work) {
  const GraphPtr child = graphs().find(handle);
  if (!child)
    return cudaErrorInvalidValue;
  if (child->isUnique())
    return refuse(cudaErrorNotSupported,
                  "a graph with memory or conditional nodes cannot be a child");
  work.bodies = {child->clone()};
  return cudaSuccess;
}

cudaError_t makeWork(cudaGraphNodeParams &parameters, Work &work) {
  work.type = parameters.type;
  switch (parameters.type) {
  case cudaGraphNodeTypeEmpty:
    return cudaSuccess;
  case cudaGraphNodeTypeKernel:
    return makeKernelTask(parameters.kernel, work.task);
  case cudaGraphNodeTypeMemcpy:
    return makeCopyTask(parameters.memcpy.copyParams, work.task);
  case cudaGraphNodeTypeMemset:
    return makeFillTask(parameters.memset, work.task);
  case cudaGraphNodeTypeHost:
    return makeHostTask(parameters.host, work.task);
  case cudaGraphNodeTypeMemAlloc:
    return makeAllocationTask(parameters.alloc, work.task);
  case cudaGraphNodeTypeMemFree:
    return makeFreeTask(parameters.free.dptr, work.task);
  case cudaGraphNodeTypeWaitEvent:
    return makeEventWork(parameters.eventWait.event, work);
  case cudaGraphNodeTypeEventRecord:
    return makeEventWork(parameters.eventRecord.event, work);
  case cudaGraphNodeTypeConditional:
    return makeConditionalWork(parameters.conditional, work);
  case cudaGraphNodeTypeGraph:
    return makeChildWork(parameters.graph.graph, work);
  case cudaGraphNodeTypeExtSemaphoreSignal:
  case cudaGraphNodeTypeExtSemaphoreWait:
    return unsupported("an external semaphore");
  default:
    return cudaErrorInvalidValue;
  }
}

} // namespace

cudaGraphNodeParams parametersOf(const Node &node) {
  cudaGraphNodeParams parameters{};
  const Work &work = node.work();
  parameters.type = work.type;
  if (work.task)
    work.task->describe(parameters);
  else if (work.type == cudaGraphNodeTypeGraph)
    parameters.graph = {node.bodyHandles.front(), cudaGraphChildGraphOwnershipClone};
  else if (work.type == cudaGraphNodeTypeWaitEvent)
    parameters.eventWait = {events().handleOf(work.event.get())};
  else if (work.type == cudaGraphNodeTypeEventRecord)
    parameters.eventRecord = {events().handleOf(work.event.get())};
  return parameters;
}

cudaError_t makeNewWork(const Node &node, cudaGraphNodeParams *parameters, Work &work) {
  const cudaGraphNodeType type = node.work().type;
  if (!parameters || parameters->type != type)
    return cudaErrorInvalidValue;
  if (type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree ||
      type == cudaGraphNodeTypeConditional)
    return unsupported("changing a memory or conditional node");
  if (type != cudaGraphNodeTypeKernel)
    return makeWork(*parameters, work);
  work.type = type;
  return remakeKernelTask(*node.work().task, parameters->kernel, work.task);
}

bool hasUnusedCondition(const Graph &graph) {
  return std::ranges::any_of(graph.conditions, [](const auto &condition) {
    return unusedConditions().find(unusedConditions().handleOf(condition.get())) != nullptr;
  });
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                             const cudaGraphNode_t *dependencies, const cudaGraphEdgeData *,
                             size_t count, cudaGraphNodeParams *parameters) {
  return graphCall(graph, [&](Graph &found) {
    if (!node || !parameters)
      return cudaErrorInvalidValue;
    std::vector<Node *> earlier;
    CU2CPP_TRY(found.find({dependencies, count}, earlier));
    Work work;
    CU2CPP_TRY(makeWork(*parameters, work));
    CU2CPP_TRY(admitMemoryNode(found.memoryNodes, work.task.get()));
    Node &added = found.add(std::move(work), std::move(earlier));
    if (parameters->type == cudaGraphNodeTypeConditional)
      parameters->conditional.phGraph_out = added.bodyHandles.data();
    return answer(node, handleOf(&added));
  });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams *parameters) {
  return nodeCall(node, [&](Node &found) {
    Work work;
    CU2CPP_TRY(makeNewWork(found, parameters, work));
    found.setWork(std::move(work));
    return cudaSuccess;
  });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned valueAtLaunch, unsigned flags) {
  return graphCall(graph, [&](Graph &found) {
    if (!handle || flags > cudaGraphCondAssignDefault)
      return cudaErrorInvalidValue;
    const auto &condition = found.conditions.emplace_back(std::make_shared<Condition>());
    if (flags == cudaGraphCondAssignDefault)
      condition->valueAtLaunch = valueAtLaunch;
    return answer(handle, unusedConditions().add(condition));
  });
}

void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  reinterpret_cast<Condition *>(handle)->value = value;
}
