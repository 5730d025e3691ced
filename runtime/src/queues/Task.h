// The unit of work in a stream or a graph.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <memory>
#include <vector>

namespace cu2cpp::runtime {

class Launch;
using LaunchVisitor = std::function<void(const Launch &)>;

/// A kernel, a copy, a callback or the like. Immutable, because graphs share a task and run it
/// many times, perhaps on several threads at once.
class Task {
public:
  virtual ~Task() = default;

  /// Does the work and returns when all of it is done; a failure goes to setStickyError. Runs on a
  /// stream's thread or on a host thread that is waiting for it, so it may assume nothing about
  /// the thread or the size of its stack. It may block.
  virtual void run() const = 0;

  /// Fills in the type and the parameters of the graph node that does this work. Pointers in them
  /// stay valid while the task lives. The default is a kernel node with no function.
  virtual void describe(cudaGraphNodeParams &node) const { node.type = cudaGraphNodeTypeKernel; }

  /// Runs in place of run() once there is a sticky error.
  virtual void skip() const {}

  /// Whether it calls the user's host code, which never runs on a thread of the user's.
  virtual bool callsHostCode() const { return false; }

  /// Visits the kernel launches that it is made of.
  virtual void forEachLaunch(const LaunchVisitor &) const {}
};

using TaskPtr = std::shared_ptr<const Task>;

/// One of a list of tasks that need not run in the order of the list.
struct DependentTask {
  TaskPtr task;
  std::vector<size_t> dependencies; ///< By their place in the list.
  bool maySpin = false;
};

} // namespace cu2cpp::runtime
