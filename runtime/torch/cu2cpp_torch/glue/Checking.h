// What the checker must know of PyTorch, under `cu2python --sanitize`.
#pragma once

#include <ATen/core/Tensor.h>

namespace cu2cpp::pytorch {

bool isChecking();

/// From now on, reports give the line of Python that led to a call.
void startChecking();

/// Python frees it when it likes, or never, so it is no leak.
void noteTensorMemory(const void *start);

/// What one call of a PyTorch operator reads and writes, so that races with kernels are found.
class Accesses {
public:
  explicit Accesses(std::string operatorName) : name_(std::move(operatorName)) {}

  void add(const at::Tensor &tensor, bool isWritten);

  /// The operator has run on the host. This puts its accesses in the current stream, where a GPU
  /// has them, and waits for them if the host has been given a value.
  void declare(bool hostHasResult) const;

private:
  std::string name_;
  std::vector<std::pair<at::Tensor, bool>> tensors_; ///< With whether each is written.
  bool involvesHost_ = false;
};

} // namespace cu2cpp::pytorch
