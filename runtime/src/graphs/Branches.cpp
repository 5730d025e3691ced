// Starts each node when its dependencies are done.
#include "graphs/Branches.h"

#include "errors/Errors.h"
#include "observer/Observer.h"
#include "queues/Scheduler.h"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>
#include <numeric>

namespace cu2cpp::runtime {

void Branches::run() const {
  std::mutex mutex;
  std::condition_variable progress;
  std::vector<bool> isDone(nodes_.size());
  const std::vector<TaskPtr> checked =
      observer ? observer->branching(nodes_) : std::vector<TaskPtr>();
  const auto runNode = [&](size_t index) {
    if (stickyError() == cudaSuccess)
      (checked.empty() ? nodes_[index].task : checked[index])->run();
    const std::lock_guard lock(mutex);
    isDone[index] = true;
    progress.notify_all();
  };
  const auto isReady = [&](size_t index) {
    return std::ranges::all_of(nodes_[index].dependencies,
                               [&](size_t earlier) -> bool { return isDone[earlier]; });
  };

  std::list<size_t> left(nodes_.size());
  std::iota(left.begin(), left.end(), 0);
  std::unique_lock lock(mutex);
  while (!left.empty()) {
    auto next = left.end();
    progress.wait(lock, [&] { return (next = std::ranges::find_if(left, isReady)) != left.end(); });
    const size_t index = *next;
    left.erase(next);
    lock.unlock();
    if (!nodes_[index].maySpin || left.empty() ||
        !startTaskThread(runningOrigin(), [&runNode, index] { runNode(index); }))
      runNode(index);
    lock.lock();
  }
  progress.wait(lock, [&] { return std::ranges::count(isDone, false) == 0; });
}

bool Branches::callsHostCode() const {
  return std::ranges::any_of(nodes_,
                             [](const DependentTask &node) { return node.task->callsHostCode(); });
}

void Branches::forEachLaunch(const LaunchVisitor &visit) const {
  for (const DependentTask &node : nodes_)
    node.task->forEachLaunch(visit);
}

} // namespace cu2cpp::runtime
