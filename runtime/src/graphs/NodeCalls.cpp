// The calls for one type of node each, which are spellings of the general ones.
#include "graphs/Nodes.h"
#include "memory/Transfers.h"

using namespace cu2cpp::runtime;

namespace {

using Params = cudaGraphNodeParams;

/// The general parameters that hold `*value`. A null pointer gives a type that is refused.
template <class Value>
Params general(cudaGraphNodeType type, Value Params::*member, const Value *value) {
  Params parameters{};
  parameters.type = value ? type : cudaGraphNodeTypeCount;
  if (value)
    new (&(parameters.*member)) Value(*value);
  return parameters;
}

Params kernelNode(const cudaKernelNodeParams *value) {
  return general(cudaGraphNodeTypeKernel, &Params::kernel, value);
}
Params memsetNode(const cudaMemsetParams *value) {
  return general(cudaGraphNodeTypeMemset, &Params::memset, value);
}
Params hostNode(const cudaHostNodeParams *value) {
  return general(cudaGraphNodeTypeHost, &Params::host, value);
}

Params memcpyNode(const cudaMemcpy3DParms *copy) {
  const cudaMemcpyNodeParams value = {0, {}, copy ? *copy : cudaMemcpy3DParms{}};
  return general(cudaGraphNodeTypeMemcpy, &Params::memcpy, copy ? &value : nullptr);
}

Params memcpyNode(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  const cudaMemcpy3DParms copy = linearCopy(to, from, bytes, kind);
  return memcpyNode(&copy);
}

/// For the types whose parameters are a single handle or pointer.
template <class Value, class Handle>
Params handleNode(cudaGraphNodeType type, Value Params::*member, Handle handle) {
  const Value value = {handle};
  return general(type, member, &value);
}

Params childNode(cudaGraph_t child) {
  const cudaChildGraphNodeParams value = {child, cudaGraphChildGraphOwnershipClone};
  return general(cudaGraphNodeTypeGraph, &Params::graph, &value);
}
Params recordNode(cudaEvent_t event) {
  return handleNode(cudaGraphNodeTypeEventRecord, &Params::eventRecord, event);
}
Params waitNode(cudaEvent_t event) {
  return handleNode(cudaGraphNodeTypeWaitEvent, &Params::eventWait, event);
}

cudaError_t add(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                size_t count, Params parameters) {
  return cudaGraphAddNode(node, graph, dependencies, nullptr, count, &parameters);
}

cudaError_t set(cudaGraphNode_t node, Params parameters) {
  return cudaGraphNodeSetParams(node, &parameters);
}

cudaError_t set(cudaGraphExec_t executable, cudaGraphNode_t node, Params parameters) {
  return cudaGraphExecNodeSetParams(executable, node, &parameters);
}

template <class Out, class Select>
cudaError_t get(cudaGraphNode_t node, cudaGraphNodeType type, Out *out, Select select) {
  return nodeCall(node, [&](const Node &found) {
    return found.work().type == type ? answer(out, select(parametersOf(found)))
                                     : cudaErrorInvalidValue;
  });
}

} // namespace

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaKernelNodeParams *parameters) {
  return add(node, graph, dependencies, count, kernelNode(parameters));
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams *parameters) {
  return set(node, kernelNode(parameters));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *parameters) {
  return set(executable, node, kernelNode(parameters));
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *parameters) {
  return get(node, cudaGraphNodeTypeKernel, parameters,
             [](const Params &all) { return all.kernel; });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaMemsetParams *parameters) {
  return add(node, graph, dependencies, count, memsetNode(parameters));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *parameters) {
  return set(node, memsetNode(parameters));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams *parameters) {
  return set(executable, node, memsetNode(parameters));
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams *parameters) {
  return get(node, cudaGraphNodeTypeMemset, parameters,
             [](const Params &all) { return all.memset; });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *dependencies, size_t count,
                                 const cudaHostNodeParams *parameters) {
  return add(node, graph, dependencies, count, hostNode(parameters));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams *parameters) {
  return set(node, hostNode(parameters));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams *parameters) {
  return set(executable, node, hostNode(parameters));
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams *parameters) {
  return get(node, cudaGraphNodeTypeHost, parameters, [](const Params &all) { return all.host; });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const cudaMemcpy3DParms *parameters) {
  return add(node, graph, dependencies, count, memcpyNode(parameters));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms *parameters) {
  return set(node, memcpyNode(parameters));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms *parameters) {
  return set(executable, node, memcpyNode(parameters));
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *parameters) {
  return get(node, cudaGraphNodeTypeMemcpy, parameters,
             [](const Params &all) { return all.memcpy.copyParams; });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count, void *to,
                                     const void *from, size_t bytes, cudaMemcpyKind kind) {
  return add(node, graph, dependencies, count, memcpyNode(to, from, bytes, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from,
                                           size_t bytes, cudaMemcpyKind kind) {
  return set(node, memcpyNode(to, from, bytes, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void *to, const void *from, size_t bytes,
                                               cudaMemcpyKind kind) {
  return set(executable, node, memcpyNode(to, from, bytes, kind));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies, size_t count,
                                           const void *symbol, const void *from, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
  cudaMemcpy3DParms copy;
  CU2CPP_TRY(report(copyToSymbol(symbol, from, bytes, offset, kind, copy)));
  return add(node, graph, dependencies, count, memcpyNode(&copy));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *dependencies, size_t count,
                                             void *to, const void *symbol, size_t bytes,
                                             size_t offset, cudaMemcpyKind kind) {
  cudaMemcpy3DParms copy;
  CU2CPP_TRY(report(copyFromSymbol(to, symbol, bytes, offset, kind, copy)));
  return add(node, graph, dependencies, count, memcpyNode(&copy));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *dependencies, size_t count,
                                       cudaGraph_t child) {
  return add(node, graph, dependencies, count, childNode(child));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return set(executable, node, childNode(child));
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child) {
  return get(node, cudaGraphNodeTypeGraph, child,
             [](const Params &all) { return all.graph.graph; });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *dependencies, size_t count,
                                        cudaEvent_t event) {
  return add(node, graph, dependencies, count, recordNode(event));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set(node, recordNode(event));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return set(executable, node, recordNode(event));
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  return get(node, cudaGraphNodeTypeEventRecord, event,
             [](const Params &all) { return all.eventRecord.event; });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *dependencies, size_t count,
                                      cudaEvent_t event) {
  return add(node, graph, dependencies, count, waitNode(event));
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set(node, waitNode(event));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return set(executable, node, waitNode(event));
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  return get(node, cudaGraphNodeTypeWaitEvent, event,
             [](const Params &all) { return all.eventWait.event; });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count,
                                     cudaMemAllocNodeParams *parameters) {
  Params all = general(cudaGraphNodeTypeMemAlloc, &Params::alloc, parameters);
  CU2CPP_TRY(cudaGraphAddNode(node, graph, dependencies, nullptr, count, &all));
  return answer(parameters, all.alloc);
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           cudaMemAllocNodeParams *parameters) {
  return get(node, cudaGraphNodeTypeMemAlloc, parameters,
             [](const Params &all) { return all.alloc; });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, size_t count,
                                    void *pointer) {
  return add(node, graph, dependencies, count,
             handleNode(cudaGraphNodeTypeMemFree, &Params::free, pointer));
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointerOut) {
  return get(node, cudaGraphNodeTypeMemFree, static_cast<void **>(pointerOut),
             [](const Params &all) { return all.free.dptr; });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *dependencies, size_t count) {
  Params all{};
  all.type = cudaGraphNodeTypeEmpty;
  return add(node, graph, dependencies, count, all);
}
