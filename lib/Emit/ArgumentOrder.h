// Keeps g++'s order of evaluation in host code that Clang may compile. C++ leaves the order of a
// call's arguments open, but the data of `make_float2(rand(), rand())` depend on it.
#pragma once

#include "Emit/Rewrite.h"
#include "Emit/Views.h"

namespace cu2cpp {

/// Edits the calls in host functions whose arguments interfere, and returns whether there were any.
bool orderArguments(View view, Rewrite &edits);

} // namespace cu2cpp
