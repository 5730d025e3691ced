// Host functions as tasks.
#pragma once

#include "queues/Task.h"

namespace cu2cpp::runtime {

cudaError_t makeHostTask(const cudaHostNodeParams &parameters, TaskPtr &task);

} // namespace cu2cpp::runtime
