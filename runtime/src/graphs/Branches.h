// Runs the nodes of a graph in which a kernel may wait for a node that does not come before it.
#pragma once

#include "queues/Task.h"

#include <vector>

namespace cu2cpp::runtime {

/// Gives each kernel that may spin a thread of its own, and runs the other nodes one at a time.
class Branches : public Task {
public:
  /// Each node comes after its dependencies.
  explicit Branches(std::vector<DependentTask> nodes) : nodes_(std::move(nodes)) {}

  void run() const override;
  bool callsHostCode() const override;
  void forEachLaunch(const LaunchVisitor &visit) const override;

private:
  std::vector<DependentTask> nodes_;
};

} // namespace cu2cpp::runtime
