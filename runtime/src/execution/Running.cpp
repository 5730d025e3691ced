// Keeps the list, and looks at it once a second while progress is shown.
#include "execution/Running.h"

#include "errors/Notices.h"
#include "execution/Grid.h"
#include "system/Immortal.h"
#include "system/Threads.h"

#include <boost/intrusive/list.hpp>

#include <unistd.h>

#include <array>
#include <cinttypes>
#include <cstdio>
#include <mutex>

namespace cu2cpp::runtime {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

struct Running {
  std::mutex mutex;
  boost::intrusive::list<RunningGrid> grids;
  bool isWatched = false;
};

/// Allocates nothing, so that a signal handler may call it.
void sayState(const Grid &grid, const char *state, const char *name) {
  const Site site = grid.launch().site();
  std::array<char, 2048> line;
  std::snprintf(line.data(), line.size(),
                "%s:%u: note: kernel '%s' %s, with %" PRIu64 " of %" PRIu64 " blocks done [%s]\n",
                site.file, site.line, grid.launch().kernel().name, state, grid.blocksDone(),
                grid.blockCount(), name);
  say(line.data());
}

void reportProgress() {
  auto &running = immortal<Running>();
  const std::lock_guard lock(running.mutex);
  for (RunningGrid &one : running.grids) {
    const auto elapsed = std::chrono::floor<std::chrono::seconds>(Clock::now() - one.start);
    if (elapsed < one.nextReport)
      continue;
    // Ever more rarely, so that the lines of a long run fit on a screen.
    one.nextReport = 2 * elapsed;
    sayState(one.grid, ("has run for " + std::to_string(elapsed.count()) + " s").c_str(),
             "progress");
  }
  running.isWatched = !running.grids.empty() && runLater(1s, reportProgress);
}

} // namespace

RunningGrid::RunningGrid(const Grid &grid) : grid(grid) {
  auto &running = immortal<Running>();
  const std::lock_guard lock(running.mutex);
  running.grids.push_back(*this);
  if (showsProgress()) {
    start = Clock::now();
    running.isWatched = running.isWatched || runLater(1s, reportProgress);
  }
}

RunningGrid::~RunningGrid() {
  auto &running = immortal<Running>();
  const std::lock_guard lock(running.mutex);
  running.grids.erase(running.grids.iterator_to(*this));
}

bool showsProgress() {
  static const bool shows = !isQuiet() && isatty(STDERR_FILENO) != 0;
  return shows;
}

void forEachRunningGrid(const std::function<void(const Grid &)> &visit) {
  auto &running = immortal<Running>();
  if (const auto lock = lockPatiently(running.mutex))
    for (const RunningGrid &one : running.grids)
      visit(one.grid);
}

void sayInterruptedKernels() {
  forEachRunningGrid(
      [](const Grid &grid) { sayState(grid, "was running at the interrupt", "interrupted"); });
}

} // namespace cu2cpp::runtime
