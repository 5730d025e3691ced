// A lambda that is converted to a pointer yields an invoker, whose body Clang leaves empty.
#pragma once

#include "clang/AST/Decl.h"

namespace cu2cpp {

/// The call operator that an invoker runs. Any other function stands for itself.
const clang::FunctionDecl &behindInvoker(const clang::FunctionDecl &function);

} // namespace cu2cpp
