// The memory that each context has for a variable whose address may leave device code; see
// cu2cpp/own_copy.h. The first context uses the variable itself.
#pragma once

#include "queues/Owner.h"

#include <cuda_runtime_api.h>

namespace cu2cpp::runtime {

/// The variable itself unless it has copies.
void *ownCopyOf(const void *variable, Owner owner);

/// Refuses a kernel of a second context, if some variable needs copies and cannot have them.
cudaError_t checkOwnCopies(int context);

} // namespace cu2cpp::runtime
