// Host functions as tasks.
#pragma once

#include "streams/Task.h"

namespace cu2cpp::runtime {

cudaError_t makeHostTask(const cudaHostNodeParams &parameters, TaskPtr &task);

/// Whether the caller is inside a host function or a callback of the program's.
bool isInsideHostFunction();

} // namespace cu2cpp::runtime
