// Makes the arena.
#include "system/Workers.h"

#include "system/Immortal.h"
#include "system/Machine.h"
#include "system/Threads.h"

#include <cu2cpp/stream_work.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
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

/// oneTBB starts each thread when it is first needed, by when another may have taken its place.
/// Tasks that wait for each other make it start them all now.
class Meeting {
public:
  void hold(tbb::task_arena &arena, int helpers) {
    // The program's own use of oneTBB may keep threads away, but those have started.
    constexpr std::chrono::milliseconds kPatience(200);
    std::unique_lock lock(mutex_);
    absent_ = helpers;
    for (int helper = 0; helper < helpers; ++helper)
      arena.enqueue([this] { attend(); });
    changed_.wait_for(lock, kPatience, [this] { return absent_ <= 0; });
    absent_ = 0;
    changed_.notify_all();
  }

private:
  void attend() {
    std::unique_lock lock(mutex_);
    if (--absent_ == 0)
      changed_.notify_all();
    changed_.wait(lock, [this] { return absent_ <= 0; });
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  int absent_ = 0;
};

struct Workers {
  Workers() {
    const auto alone = pauseThreadStarts();
    count = countUsableWorkers();
    // Lowered only in need, since the limit also binds the program's own use of oneTBB.
    if (count < workerCount() || count > tbb::info::default_concurrency())
      limit.emplace(tbb::global_control::max_allowed_parallelism, count);
    arena.initialize(count);
    meeting.hold(arena, count - 1);
  }

  int count;
  std::optional<tbb::global_control> limit;
  tbb::task_arena arena;
  /// Never destroyed, since a helper may arrive after the meeting is over.
  Meeting meeting;
};

} // namespace

int usableWorkerCount() { return immortal<Workers>().count; }

tbb::task_arena &workerArena() { return immortal<Workers>().arena; }

} // namespace cu2cpp::runtime

int cu2cpp::v1::workerThreads() { return runtime::usableWorkerCount(); }
