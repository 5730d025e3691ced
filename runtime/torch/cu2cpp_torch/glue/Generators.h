// Random numbers. A device's generator is a seed and an offset, as on a GPU, and extensions get
// Philox's inputs from it. PyTorch's own operators run CPU kernels, which need a CPU generator.
#pragma once

#include <ATen/core/Generator.h>

namespace cu2cpp::pytorch {

/// Advances `onDevice`, and returns a CPU generator whose numbers depend on its seed and offset.
at::Generator drawHostGenerator(const at::Generator &onDevice);

} // namespace cu2cpp::pytorch
