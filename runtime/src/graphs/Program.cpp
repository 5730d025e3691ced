// Flattens a graph into sequences of tasks.
#include "graphs/Program.h"

#include "execution/Launch.h"
#include "graphs/Branches.h"
#include "memory/GraphMemory.h"
#include "observer/Observer.h"

#include <algorithm>

namespace cu2cpp::runtime {

namespace {

/// Whether any node, in the graph or in one within it, does such work.
template <class Predicate> bool hasWork(const Graph &graph, const Predicate &predicate) {
  return std::ranges::any_of(graph.nodes, [&](const auto &node) {
    return predicate(node->work()) ||
           std::ranges::any_of(node->work().bodies,
                               [&](const GraphPtr &body) { return hasWork(*body, predicate); });
  });
}

bool isMemory(const Work &work) {
  return work.type == cudaGraphNodeTypeMemAlloc || work.type == cudaGraphNodeTypeMemFree;
}

bool isEvent(const Work &work) { return work.event != nullptr; }

bool isBarredFromConditional(const Work &work) {
  return isMemory(work) || isEvent(work) || work.type == cudaGraphNodeTypeHost;
}

bool maySpin(const Work &work) {
  const auto *launch = dynamic_cast<const Launch *>(work.task.get());
  return launch && launch->kernel().mayWaitForBlocks;
}

/// Whether each node depends on the one before it.
bool isChain(const std::vector<const Node *> &order) {
  return std::ranges::adjacent_find(order, [](const Node *earlier, const Node *later) {
           return std::ranges::count(later->dependencies, earlier) == 0;
         }) == order.end();
}

} // namespace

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

  void forEachLaunch(const LaunchVisitor &visit) const override {
    for (const TaskPtr &task : tasks)
      task->forEachLaunch(visit);
  }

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
  isEmpty_ = graph.nodes.empty();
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
      awaitEvent(*step.event, stream);
  }
  return cudaSuccess;
}

Program::Sequence &Program::lastSequence() {
  if (steps_.empty() || !steps_.back().sequence)
    steps_.push_back({std::make_shared<Sequence>(), nullptr});
  return *steps_.back().sequence;
}

cudaError_t Program::append(const Graph &graph, Sequence *target) {
  const auto order = graph.sorted();
  if (!order)
    return cudaErrorInvalidValue;
  reset_->conditions.insert(reset_->conditions.end(), graph.conditions.begin(),
                            graph.conditions.end());
  // Events are the stream's business. The checker must know which nodes no edge orders.
  if (!isChain(*order) && (observer || hasWork(graph, maySpin)) && !hasWork(graph, isEvent))
    return appendAsBranches(*order, target);
  for (const Node *node : *order)
    if (node->enabled)
      CU2CPP_TRY(append(node->work(), target));
  return cudaSuccess;
}

cudaError_t Program::appendAsBranches(const std::vector<const Node *> &order, Sequence *target) {
  std::vector<DependentTask> nodes;
  std::unordered_map<const Node *, size_t> indexOf;
  for (const Node *node : order) {
    const Work &work = node->work();
    const auto own = std::make_shared<Sequence>();
    if (node->enabled)
      CU2CPP_TRY(append(work, own.get()));
    indexOf[node] = nodes.size();
    const auto bodyMaySpin = [](const GraphPtr &body) { return hasWork(*body, maySpin); };
    nodes.push_back({own, {}, maySpin(work) || std::ranges::any_of(work.bodies, bodyMaySpin)});
    for (const Node *dependency : node->dependencies)
      nodes.back().dependencies.push_back(indexOf[dependency]);
  }
  (target ? *target : lastSequence()).add(std::make_shared<Branches>(std::move(nodes)));
  return cudaSuccess;
}

cudaError_t Program::append(const Work &work, Sequence *target) {
  if (work.type == cudaGraphNodeTypeGraph)
    return append(*work.bodies.front(), target);
  if (isMemory(work))
    memoryNodes_.push_back(work.task);

  TaskPtr task = work.origin ? observer->compilingNode(work.task, work.origin) : work.task;
  if (work.type == cudaGraphNodeTypeConditional) {
    auto conditional = std::make_shared<Conditional>();
    conditional->type = work.conditionType;
    conditional->condition = work.condition;
    for (const GraphPtr &body : work.bodies) {
      if (hasWork(*body, isBarredFromConditional))
        return refuse(cudaErrorInvalidValue,
                      "the body of a conditional node has a host, event or memory node");
      CU2CPP_TRY(append(*body, &conditional->branches.emplace_back()));
    }
    task = std::move(conditional);
  }
  if (task)
    (target ? *target : lastSequence()).add(std::move(task));
  else if (work.event)
    steps_.push_back({nullptr, work.event, work.type == cudaGraphNodeTypeEventRecord});
  return cudaSuccess;
}

} // namespace cu2cpp::runtime
