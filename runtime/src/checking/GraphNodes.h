// What the checker keeps with a graph's node: the line that made it, and whether the host memory
// that it copies is still there.
#pragma once

#include "checking/Places.h"
#include "queues/Task.h"

namespace cu2cpp::runtime::checker {

struct NodeOrigin;

std::shared_ptr<const NodeOrigin> noteNodeOrigin(const Task &task);

/// A task whose findings are at the line that made the node, and not at the graph's launch.
TaskPtr runAsNode(TaskPtr task, std::shared_ptr<const NodeOrigin> origin);

// The host's own memory, as the hooks see it come and go. These need no lock.
void noteHostAllocation(const void *start, size_t bytes, Caller caller);
void noteHostMemoryEnded(const void *start, size_t bytes, Caller caller);

} // namespace cu2cpp::runtime::checker
