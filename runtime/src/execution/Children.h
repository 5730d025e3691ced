// Work that device code queues. It runs after its parent grid, one task after another in the order
// of queueing, which satisfies every order that streams and events in device code can ask for.
#pragma once

#include "queues/Task.h"

#include <cu2cpp/abi.h>

#include <mutex>
#include <vector>

namespace cu2cpp::runtime {

class Children {
public:
  void add(TaskPtr task, bool isTail);

  /// Moves the tasks to a stack. With their own children pushed in turn, the tail launches pop
  /// last.
  void pushTo(std::vector<TaskPtr> &stack);

  /// Runs all but the tail launches now, on another OS thread, while the caller's grid waits.
  void runNow();

private:
  std::mutex mutex_, runningMutex_;
  std::vector<TaskPtr> tasks_, tailTasks_;
};

} // namespace cu2cpp::runtime
