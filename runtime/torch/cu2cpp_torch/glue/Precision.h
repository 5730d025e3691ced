// Gives 16-bit floats the treatment that PyTorch's kernels for a GPU give them.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

namespace cu2cpp::pytorch {

/// Calls the CPU kernel on the arguments from `first` on. If that refuses 16-bit floats, or would
/// keep sums in them, it computes in 32 bits, as a GPU's kernel does, and rounds the results.
void callCpuKernel(const c10::OperatorHandle &op, c10::Stack &stack, size_t first);

} // namespace cu2cpp::pytorch
