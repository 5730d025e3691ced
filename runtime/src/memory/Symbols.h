// The program's __device__, __constant__ and __managed__ variables.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <span>

namespace cu2cpp::runtime {

/// The address of `bytes` at `offset` in the current context's copy of the variable at `symbol`, if
/// they lie within it.
cudaError_t locateInSymbol(const void *symbol, size_t offset, size_t bytes, void *&address);

struct SymbolFacts {
  const char *name = "";
  size_t bytes = 0;
  std::span<const std::byte> initial; ///< Empty if it starts as zeros.
};

/// Empty for an address at which no variable starts.
SymbolFacts factsOfSymbol(const void *address);

/// An address that cudaGetSymbolAddress gave while there was one context is the variable's own.
/// This makes it name that context's value still. Any other address is returned as it is.
std::byte *inFirstContext(std::byte *address, const void *symbol);

/// Whether a __constant__ variable starts at this address.
bool isConstantSymbol(const void *address);

/// Gives each context its own value of bytes that are no variable of the API's. They start with the
/// values that they have now. An address may come twice.
void keepPerContext(const void *address, size_t bytes);

/// For a variable of which each context has a copy of its own.
void exemptFromTurns(const void *address);

/// Call before there is a second context on one device.
void keepSymbolsPerContext();

/// Whether there may be several contexts, and a variable of which each has its own copy.
CU2CPP_API bool hasSymbolsPerContext();

/// Sets the variables' values aside, and puts this context's in their place. Only a Turn may.
void loadSymbols(int context);

} // namespace cu2cpp::runtime
