// What torch.distributed needs of a device, and a CPU build of PyTorch has only for the CPU.
#pragma once

namespace cu2cpp::pytorch {

/// Registers Gloo's reductions, and the timer of DistributedDataParallel. Call once.
void installDistributed();

} // namespace cu2cpp::pytorch
