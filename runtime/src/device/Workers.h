// The oneTBB arena in which all device work runs.
#pragma once

#include <oneapi/tbb/task_arena.h>

namespace cu2cpp::runtime {

/// Has room for workerCount() threads, of which one is the thread that brings the work.
tbb::task_arena &workerArena();

} // namespace cu2cpp::runtime
