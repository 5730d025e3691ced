// A graph in the form in which it is launched. Its nodes run one after another, as one task of the
// stream, and each has all the workers. Only a kernel that may spin runs beside other nodes.
#pragma once

#include "graphs/Graph.h"

namespace cu2cpp::runtime {

class Program {
public:
  /// Call once, with the graphs locked. The program does not refer to the graph afterwards.
  cudaError_t compile(const Graph &graph);

  /// `autoFree` lets it allocate again what an earlier launch left unfreed.
  cudaError_t launch(Stream &stream, bool autoFree) const;

  bool isEmpty() const { return isEmpty_; }

private:
  struct Sequence;
  struct Conditional;
  struct ConditionReset;

  /// Events are the stream's business, so their nodes split the work into several sequences.
  struct Step {
    std::shared_ptr<Sequence> sequence;
    EventPtr event;
    bool records = false;
  };

  Sequence &lastSequence();

  // These append to `target`, or to the program if that is null.
  cudaError_t append(const Graph &graph, Sequence *target);
  cudaError_t append(const Work &work, Sequence *target);
  cudaError_t appendAsBranches(const std::vector<const Node *> &order, Sequence *target);

  bool isEmpty_ = false;
  std::vector<Step> steps_;
  std::vector<TaskPtr> memoryNodes_;
  std::shared_ptr<ConditionReset> reset_;
};

} // namespace cu2cpp::runtime
