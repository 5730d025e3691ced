// Makes up for the 16-bit kernels that PyTorch has for a GPU and not for the CPU.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

namespace cu2cpp::pytorch {

/// Calls the CPU kernel on the arguments from `first` on. If that refuses 16-bit floats, it
/// computes in 32 bits, as a GPU's kernel does, and rounds the results.
void callCpuKernel(const c10::OperatorHandle &op, c10::Stack &stack, size_t first);

} // namespace cu2cpp::pytorch
