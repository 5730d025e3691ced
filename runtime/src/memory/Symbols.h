// The program's __device__, __constant__ and __managed__ variables.
#pragma once

#include <cuda_runtime_api.h>

namespace cu2cpp::runtime {

/// The address of `bytes` at `offset` in the variable at `symbol`, if they lie within it.
cudaError_t locateInSymbol(const void *symbol, size_t offset, size_t bytes, void *&address);

/// Whether a __constant__ variable starts at this address.
bool isConstantSymbol(const void *address);

/// Whether there are several devices, and a variable of which each has its own copy.
bool hasSymbolsPerDevice();

/// Sets the variables' values aside, and puts this device's in their place. Only a Turn may.
void loadSymbols(int device);

/// Gives the device's variables the values that they had when the program started.
void restoreSymbols(int device);

} // namespace cu2cpp::runtime
