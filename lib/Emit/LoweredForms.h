// Finds the fastest form of each instantiation of a kernel, and explains the outcome.
#pragma once

#include "Emit/DeviceCode.h"
#include "Emit/Instances.h"
#include "Emit/Translator.h"

namespace cu2cpp {

/// For each group, the text that declares `cu2cpp_lowered`; empty if the group has no such form.
/// `parameters` is the list that the form's call operator takes from the kernel.
std::vector<std::string> loweredForms(const FunctionText &kernel,
                                      const std::vector<InstanceGroup> &groups,
                                      const std::string &parameters, const Inventory &inventory,
                                      DeviceContext &context, TranslateOptions options);

} // namespace cu2cpp
