// The oneTBB arena in which all device work runs.
#pragma once

#include <oneapi/tbb/task_arena.h>

namespace cu2cpp::runtime {

/// workerCount(), or fewer if the system would not start so many threads.
int usableWorkerCount();

/// Has room for usableWorkerCount() threads, of which one is the thread that brings the work.
tbb::task_arena &workerArena();

} // namespace cu2cpp::runtime
