// The memory of graphs' allocation nodes. An allocation has its address and its bytes from the
// moment that its node is made; launches only decide whether the program may still free it.
#pragma once

#include "queues/Task.h"

#include <unordered_set>
#include <vector>

namespace cu2cpp::runtime {

/// Sets `parameters.dptr`. The task does nothing but keep the memory alive.
cudaError_t makeAllocationTask(cudaMemAllocNodeParams &parameters, TaskPtr &task);

/// Likewise, for the free of an allocation that a node has made.
cudaError_t makeFreeTask(void *pointer, TaskPtr &task);

/// What the nodes of one graph allocate and free.
struct MemoryNodes {
  std::unordered_set<const void *> allocated, freed;
};

/// Call before adding any node, with its task if it has one. Refuses a second free of an
/// allocation.
cudaError_t admitMemoryNode(MemoryNodes &graph, const Task *task);

/// Accounts for a launch whose memory nodes are these, in order. It fails if it frees what is not
/// allocated or, unless `autoFree`, allocates what has not been freed.
cudaError_t launchMemoryNodes(const std::vector<TaskPtr> &tasks, bool autoFree);

/// Accounts for a free from outside any graph.
cudaError_t endGraphAllocation(void *pointer);

} // namespace cu2cpp::runtime
