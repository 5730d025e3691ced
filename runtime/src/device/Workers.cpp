// Makes the arena.
#include "device/Workers.h"

#include "device/Device.h"
#include "errors/Handles.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>

#include <optional>

namespace cu2cpp::runtime {

tbb::task_arena &workerArena() {
  struct Workers {
    Workers() {
      // Only ever raised: a lower limit would also bind the program's own use of oneTBB.
      if (workerCount() > tbb::info::default_concurrency())
        limit.emplace(tbb::global_control::max_allowed_parallelism, workerCount());
    }
    std::optional<tbb::global_control> limit;
    tbb::task_arena arena{workerCount()};
  };
  return immortal<Workers>().arena;
}

} // namespace cu2cpp::runtime
