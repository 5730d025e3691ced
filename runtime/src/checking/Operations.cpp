// Wraps tasks, and keeps what belongs to the one that is running.
#include "checking/Operations.h"

#include "system/Immortal.h"

#include <optional>
#include <utility>

namespace cu2cpp::runtime::checker {
namespace {

std::atomic<bool> dropsHostFunctions;

/// Made on first use, and gone when the operation ends.
__thread std::optional<ActorRun> *runningActor;

class CheckedTask final : public Task {
public:
  CheckedTask(TaskPtr task, Operation operation)
      : task_(std::move(task)), operation_(std::move(operation)) {
    operation_.isCallback = task_->callsHostCode();
  }

  void run() const override {
    // A callback and the host's threads may signal each other in ways that we do not see.
    auto &timelines = immortal<Timelines>();
    if (operation_.isCallback)
      timelines.learn(Moment::kHost, operation_.clock);
    runAsOperation(*task_, operation_);
    if (operation_.isCallback)
      timelines.learn(operation_.moment.timeline, timelines.learned(Moment::kHost));
  }
  void skip() const override { task_->skip(); }
  bool callsHostCode() const override { return operation_.isCallback; }

private:
  TaskPtr task_;
  Operation operation_;
};

} // namespace

void runAsOperation(const Task &task, const Operation &operation) {
  if (operation.isCallback && dropsHostFunctions)
    return;
  std::optional<ActorRun> actor;
  const Operation *outer = std::exchange(runningOperation, &operation);
  std::optional<ActorRun> *outerActor = std::exchange(runningActor, &actor);
  task.run();
  runningOperation = outer;
  runningActor = outerActor;
}

TaskPtr runAs(TaskPtr task, Operation operation) {
  return std::make_shared<CheckedTask>(std::move(task), std::move(operation));
}

std::vector<TaskPtr> runAsBranches(std::span<const DependentTask> nodes) {
  static std::atomic<uint64_t> runs;
  const uint64_t run = ++runs;
  std::vector<std::shared_ptr<std::vector<uint64_t>>> earlier;
  std::vector<TaskPtr> tasks;
  for (const DependentTask &node : nodes) {
    const auto own = std::make_shared<std::vector<uint64_t>>(nodes.size() / 64 + 1);
    for (const size_t dependency : node.dependencies) {
      std::ranges::transform(*own, *earlier[dependency], own->begin(), std::bit_or());
      (*own)[dependency / 64] |= uint64_t(1) << dependency % 64;
    }
    Operation operation = *runningOperation;
    operation.branches.push_back({run, tasks.size(), own});
    tasks.push_back(runAs(node.task, std::move(operation)));
    earlier.push_back(own);
  }
  return tasks;
}

ActorRun &runOfOperation(const char *title, int device) {
  if (!*runningActor) {
    Actor actor = actorFor(*runningOperation, title);
    actor.device = device;
    runningActor->emplace(std::move(actor));
  }
  (*runningActor)->catchUp();
  return **runningActor;
}

void dropHostFunctions() { dropsHostFunctions = true; }

} // namespace cu2cpp::runtime::checker
