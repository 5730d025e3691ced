// Writes a kernel that has been cut as loops over threads, in the user's own words.
#pragma once

#include "Emit/Cuts.h"
#include "Emit/DeviceCode.h"

namespace cu2cpp {

/// Makes the kernel's edits, those of DeviceCode.h too, and returns its body from the token after
/// the opening brace. The text is not indented.
std::string printThreadLoops(const FunctionText &kernel, const Cut &cut, const KernelLocals &locals,
                             DeviceContext &context);

} // namespace cu2cpp
