// Runs each task of a stream as an operation, so that its accesses have a place in CUDA's order.
#pragma once

#include "checking/Actors.h"
#include "queues/Task.h"

#include <span>

namespace cu2cpp::runtime::checker {

/// The one that this OS thread is running, if any.
inline __thread const Operation *runningOperation;

/// Runs the task at once.
void runAsOperation(const Task &task, const Operation &operation);

/// A task that does so when its turn comes.
TaskPtr runAs(TaskPtr task, Operation operation);

/// The same for the nodes of a graph in the running operation, which only their edges order.
std::vector<TaskPtr> runAsBranches(std::span<const DependentTask> nodes);

/// The one actor of a running host function or library call. Needs the WorldLock.
ActorRun &runOfOperation(const char *title, int device = -1);

/// From now on, host functions are passed over, since the program's data may have gone.
void dropHostFunctions();

} // namespace cu2cpp::runtime::checker
