// A kernel launch as a value, which streams and graph nodes keep, copy and run.
#pragma once

#include <cu2cpp/abi.h>
#include <driver_types.h>

#include <boost/container/small_vector.hpp>

#include <cstddef>
#include <vector>

namespace cu2cpp {

/// What `<<<...>>>` says, less the stream.
struct LaunchShape {
  dim3 grid, block;
  size_t sharedBytes = 0; ///< Of `extern __shared__` memory.
  bool cooperative = false;
  Site site = {nullptr, 0}; ///< Of the launch; the file is null where it is not known.
};

class Launch {
public:
  /// Makes this a launch of the kernel whose host function is `function`, with a copy of the
  /// arguments that `arguments` points to. If a GPU would refuse it, returns the GPU's error and
  /// changes nothing.
  cudaError_t prepare(const void *function, const LaunchShape &shape, void **arguments);
  /// The same, for a caller that holds the descriptor already.
  cudaError_t prepare(const void *function, const Kernel &kernel, const LaunchShape &shape,
                      void **arguments);

  /// Runs the grid, and the grids that it launches, to the end. An error has been reported on
  /// stderr, and the caller must make it sticky. Any number of threads may run one launch at once.
  cudaError_t run() const;

  const void *function() const { return function_; }
  const Kernel &kernel() const { return *kernel_; }
  const LaunchShape &shape() const { return shape_; }
  const void *argumentBuffer() const { return arguments_.data(); }
  /// The address of each argument, in the form that prepare() takes. They point into this object.
  std::vector<void *> argumentAddresses();

private:
  static constexpr size_t kInlineArgumentBytes = 64;

  const void *function_ = nullptr;
  const Kernel *kernel_ = nullptr;
  LaunchShape shape_;
  boost::container::small_vector<std::byte, kInlineArgumentBytes> arguments_;
};

} // namespace cu2cpp
