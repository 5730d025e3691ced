// Keeps and runs the work that device code queues.
#include "execution/Children.h"

#include "errors/Errors.h"
#include "errors/Notices.h"
#include "execution/Grid.h"
#include "observer/Observer.h"

#include <future>

namespace cu2cpp::runtime {

void Children::add(TaskPtr task, bool isTail) {
  const std::lock_guard lock(mutex_);
  (isTail ? tailTasks_ : tasks_).push_back(std::move(task));
}

void Children::pushTo(std::vector<TaskPtr> &stack) {
  for (std::vector<TaskPtr> *list : {&tailTasks_, &tasks_})
    std::move(list->rbegin(), list->rend(), std::back_inserter(stack));
}

void Children::runNow() {
  // Another worker may be running this caller's children along with its own.
  const std::lock_guard running(runningMutex_);
  std::vector<TaskPtr> tasks;
  {
    const std::lock_guard lock(mutex_);
    tasks.swap(tasks_);
  }
  if (tasks.empty())
    return;
  if (observer != nullptr)
    for (TaskPtr &task : tasks)
      task = observer->delegating(std::move(task));
  // This OS thread's fibers and built-in variables belong to the parent.
  const auto finished = std::make_shared<std::promise<void>>();
  const std::future<void> done = finished->get_future();
  const auto runTasks = [&tasks, finished] {
    for (const TaskPtr &task : tasks)
      if (stickyError() == cudaSuccess)
        task->run();
    finished->set_value();
  };
  if (!startTaskThread(currentGrid().origin(), runTasks))
    return currentGrid().fail(cudaErrorLaunchOutOfResources,
                              toString(currentGrid().launch().site()) +
                                  ": error: the system would not start a thread for the kernel's "
                                  "children [out-of-threads]\n");
  while (observer != nullptr && done.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    observer->gridStalled();
  done.wait();
}

} // namespace cu2cpp::runtime
