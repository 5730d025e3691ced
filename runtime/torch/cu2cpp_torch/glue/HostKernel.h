// Runs one of PyTorch's operators on device tensors, with its CPU kernel.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

namespace cu2cpp::pytorch {

/// Waits for the current stream, and then runs the kernel on the calling thread.
class HostKernel final : public c10::OperatorKernel {
public:
  explicit HostKernel(const c10::FunctionSchema &schema);

  void operator()(const c10::OperatorHandle &op, c10::DispatchKeySet, c10::Stack *stack) const;

private:
  struct Parameter {
    bool isWritten, isGenerator;
    /// Whether a GPU takes any host tensor for it. It takes a host scalar for any that is only
    /// read.
    bool takesHostTensors;
  };

  c10::Device chooseDevice(const c10::OperatorHandle &op,
                           c10::ArrayRef<c10::IValue> arguments) const;

  std::vector<Parameter> parameters_;
  size_t results_;
  bool isCopy_, touchesElements_;
};

} // namespace cu2cpp::pytorch
