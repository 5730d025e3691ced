// The program's __device__, __constant__ and __managed__ variables.
#pragma once

#include <cuda_runtime_api.h>

namespace cu2cpp::runtime {

/// The address of `bytes` at `offset` in the variable at `symbol`, if they lie within it.
cudaError_t locateInSymbol(const void *symbol, size_t offset, size_t bytes, void *&address);

/// Whether a __constant__ variable starts at this address.
bool isConstantSymbol(const void *address);

/// Gives every variable the value that it had when the program started.
void restoreSymbols();

} // namespace cu2cpp::runtime
