// Turns a kernel into a host function that queues it, around the forms in which it can run.
#pragma once

#include "Emit/DeviceCode.h"
#include "Emit/Translator.h"

namespace cu2cpp {

/// The new body of the kernel that `stub` declares. `threadBody` is the device's text of the old
/// one. Names that the body needs for unnamed parameters are added through `stubEdits`.
std::string kernelBody(const FunctionText &kernel, const std::string &threadBody,
                       const FunctionText &stub, const SourceLog &stubLog, Rewrite &stubEdits,
                       const Inventory &inventory, DeviceContext &context,
                       const TranslateOptions &options);

/// Whether the readable form can leave the kernel one function, which the runtime calls again.
bool canRunItself(const FunctionText &kernel, const FunctionText &stub, bool isRelocatable);

/// The new body of such a kernel: loops over threads where Cuts.h allows, and else one thread's
/// code. Makes all the edits of the old body.
std::string readableKernelBody(const FunctionText &kernel, const FunctionText &stub,
                               const SourceLog &stubLog, Rewrite &stubEdits, DeviceContext &context,
                               const TranslateOptions &options);

} // namespace cu2cpp
