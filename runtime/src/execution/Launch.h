// A kernel launch as a task, which streams and graph nodes keep and run.
#pragma once

#include "queues/Task.h"

#include <cu2cpp/abi.h>

#include <boost/container/small_vector.hpp>

#include <cstddef>
#include <mutex>
#include <vector>

namespace cu2cpp::runtime {

/// What `<<<...>>>` says, less the stream.
struct LaunchShape {
  dim3 grid, block;
  size_t sharedBytes = 0; ///< Of `extern __shared__` memory.
  bool cooperative = false;
  Site site = {nullptr, 0}; ///< Of the launch; the file is null where it is not known.

  uint64_t blockCount() const { return uint64_t(grid.x) * grid.y * grid.z; }
  unsigned threadsPerBlock() const { return block.x * block.y * block.z; }
};

class Launch final : public Task {
public:
  /// Copies the arguments that `arguments` points to. checkLaunch() must have passed.
  Launch(const void *function, const Kernel &kernel, const LaunchShape &shape, void **arguments);

  /// Runs the grid, and the grids that it launches, to the end.
  void run() const override;
  void describe(cudaGraphNodeParams &node) const override;

  void forEachLaunch(const LaunchVisitor &visit) const override { visit(*this); }

  /// Another with its own copy of the arguments.
  TaskPtr copy() const;

  /// Of the launch if that is known, and otherwise of the kernel.
  Site site() const { return shape_.site.file != nullptr ? shape_.site : kernel_.site; }
  const void *function() const { return function_; }
  const Kernel &kernel() const { return kernel_; }
  const LaunchShape &shape() const { return shape_; }
  const std::byte *arguments() const { return arguments_.data(); }

private:
  /// Runs this grid only, and pushes its children on a stack.
  void runAlone(std::vector<TaskPtr> &pending) const;
  void runAsGiven(std::vector<TaskPtr> &pending) const;

  static constexpr size_t kInlineArgumentBytes = 64;

  const void *function_;
  const Kernel &kernel_;
  LaunchShape shape_;
  boost::container::small_vector<std::byte, kInlineArgumentBytes> arguments_;
  mutable std::once_flag described_;
  mutable std::vector<void *> argumentAddresses_;
};

} // namespace cu2cpp::runtime
