// Flattens a graph into sequences of tasks.
#include "graphs/Program.h"

#include "graphs/GraphMemory.h"

namespace cu2cpp::runtime {

struct Program::Sequence : Task {
  void add(TaskPtr task) {
    hasHostCode = hasHostCode || task->callsHostCode();
    tasks.push_back(std::move(task));
  }

  void run() const override {
    for (const TaskPtr &task : tasks)
      if (stickyError() == cudaSuccess)
        task->run();
  }

  bool callsHostCode() const override { return hasHostCode; }

  std::vector<TaskPtr> tasks;
  bool hasHostCode = false;
};

struct Program::Conditional : Task {
  void run() const override {
    if (type == cudaGraphCondTypeWhile) {
      while (condition->value != 0 && stickyError() == cudaSuccess)
        branches.front().run();
      return;
    }
    const size_t chosen =
        type == cudaGraphCondTypeSwitch ? condition->value.load() : size_t(condition->value == 0);
    if (chosen < branches.size())
      branches[chosen].run();
  }

  cudaGraphConditionalNodeType type = cudaGraphCondTypeIf;
  std::shared_ptr<Condition> condition;
  std::vector<Sequence> branches;
};

/// Gives conditions the values that they have at each launch.
struct Program::ConditionReset : Task {
  void run() const override {
    for (const auto &condition : conditions)
      if (condition->valueAtLaunch)
        condition->value = *condition->valueAtLaunch;
  }

  std::vector<std::shared_ptr<Condition>> conditions;
};

cudaError_t Program::compile(const Graph &graph) {
  reset_ = std::make_shared<ConditionReset>();
  lastSequence().add(reset_);
  return append(graph, nullptr);
}

cudaError_t Program::launch(Stream &stream, bool autoFree) const {
  if (!memoryNodes_.empty())
    CU2CPP_TRY(launchMemoryNodes(memoryNodes_, autoFree));
  for (const Step &step : steps_) {
    if (step.sequence)
      CU2CPP_TRY(enqueue(stream, step.sequence));
    else if (step.records)
      recordEvent(*step.event, stream);
    else
      submitWait(stream.queue, step.event->latest().mark);
  }
  return cudaSuccess;
}

Program::Sequence &Program::lastSequence() {
  if (steps_.empty() || !steps_.back().sequence)
    steps_.push_back({std::make_shared<Sequence>(), nullptr});
  return *steps_.back().sequence;
}

cudaError_t Program::append(const Graph &graph, Sequence *branch) {
  const auto order = graph.sorted();
  if (!order)
    return cudaErrorInvalidValue;
  reset_->conditions.insert(reset_->conditions.end(), graph.conditions.begin(),
                            graph.conditions.end());
  for (const Node *node : *order)
    if (node->enabled)
      CU2CPP_TRY(append(node->work(), branch));
  return cudaSuccess;
}

cudaError_t Program::append(const Work &work, Sequence *branch) {
  const bool isMemory =
      work.type == cudaGraphNodeTypeMemAlloc || work.type == cudaGraphNodeTypeMemFree;
  if (branch && (isMemory || work.event || work.type == cudaGraphNodeTypeHost))
    return cudaErrorInvalidValue;
  if (work.type == cudaGraphNodeTypeGraph)
    return append(*work.bodies.front(), branch);
  if (isMemory)
    memoryNodes_.push_back(work.task);

  TaskPtr task = work.task;
  if (work.type == cudaGraphNodeTypeConditional) {
    auto conditional = std::make_shared<Conditional>();
    conditional->type = work.conditionType;
    conditional->condition = work.condition;
    for (const GraphPtr &body : work.bodies)
      CU2CPP_TRY(append(*body, &conditional->branches.emplace_back()));
    task = std::move(conditional);
  }
  if (task)
    (branch ? *branch : lastSequence()).add(std::move(task));
  else if (work.event)
    steps_.push_back({nullptr, work.event, work.type == cudaGraphNodeTypeEventRecord});
  return cudaSuccess;
}

} // namespace cu2cpp::runtime
