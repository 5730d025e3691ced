// Failures whose status the program has not read. cudaGetLastError may still read them, so they
// are kept until the program ends.
#pragma once

#include <cu2cpp/abi.h>
#include <cuda_runtime_api.h>

#include <string>

namespace cu2cpp::runtime {

/// `what` is a clause such as "cudaMemcpy failed". The calling thread's last error is `status`.
void noteUnreadError(Site site, const std::string &what, cudaError_t status);

/// Reports those that are left. Gives up, as a signal handler must, if another call is under way.
void sayUnreadErrors();

} // namespace cu2cpp::runtime
