// Turns launches into tasks, and queues them.
#pragma once

#include "queues/Task.h"

namespace cu2cpp::runtime {

/// Checks a launch and copies its arguments, for a graph's kernel node.
cudaError_t makeKernelTask(const cudaKernelNodeParams &parameters, TaskPtr &task);

/// The same, for new parameters of a node. A cooperative launch stays one.
cudaError_t remakeKernelTask(const Task &old, const cudaKernelNodeParams &parameters,
                             TaskPtr &task);

/// Queues a kernel or a library's work, or adds it to the graph that the stream is capturing. Does
/// not touch the last error.
cudaError_t enqueueDeviceWork(cudaStream_t stream, TaskPtr task);

} // namespace cu2cpp::runtime
