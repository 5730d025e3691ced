// Makes the arena.
#include "device/Workers.h"

#include "device/Device.h"
#include "errors/Handles.h"
#include "system/Threads.h"

#include <cu2cpp/stream_work.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>

#include <algorithm>
#include <optional>

namespace cu2cpp::runtime {
namespace {

/// oneTBB ends the process if it cannot start a thread, so it is allowed only as many as would
/// start.
int countUsableWorkers() {
  if (workerCount() == 1)
    return 1;
  constexpr int kKeptForStreams = 2;
  const int helpers = countStartableThreads(workerCount() - 1 + kKeptForStreams) - kKeptForStreams;
  return 1 + std::max(helpers, 0);
}

struct Workers {
  Workers() {
    // Lowered only in need, since the limit also binds the program's own use of oneTBB.
    if (count < workerCount() || count > tbb::info::default_concurrency())
      limit.emplace(tbb::global_control::max_allowed_parallelism, count);
  }

  int count = countUsableWorkers();
  std::optional<tbb::global_control> limit;
  tbb::task_arena arena{count};
};

} // namespace

int usableWorkerCount() { return immortal<Workers>().count; }

tbb::task_arena &workerArena() { return immortal<Workers>().arena; }

} // namespace cu2cpp::runtime

int cu2cpp::v1::workerThreads() { return runtime::usableWorkerCount(); }
