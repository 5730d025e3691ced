// Finds locals that a compiler may be unable to turn into registers.
#pragma once

#include "clang/AST/Decl.h"

namespace cu2cpp {

/// Whether the function's own code picks a local, or a part of one, at run time, or keeps its
/// address. What a reference parameter or `this` stands for counts as a local.
bool leavesLocalInMemory(const clang::FunctionDecl &definition);

} // namespace cu2cpp
