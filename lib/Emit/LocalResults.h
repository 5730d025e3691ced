// __host__ __device__ functions that return a lambda or an object of a local class. Such a function
// cannot have two bodies, since each would declare a type of its own.
#pragma once

#include "Emit/Inventory.h"
#include "Emit/Rewrite.h"

#include <optional>

namespace cu2cpp {

/// Whether the function is of that kind.
bool returnsLocalType(const FunctionText &function);

/// The bodies of the lambdas and local methods that hold the function's edits; nothing if an edit
/// lies outside them.
std::optional<std::vector<TokenRange>>
editedInnerBodies(const FunctionText &function, const SourceLog &log, const Rewrite &edits);

/// Says that the file needs two sides for this function.
void reportLocalResult(const clang::FunctionDecl &function);

} // namespace cu2cpp
