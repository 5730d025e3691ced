// Which device code runs with the processor set to flush subnormal numbers, under --ftz. That
// setting covers doubles, which a GPU never flushes, so code that may have variables of that type
// does not.
#pragma once

#include "Emit/DeviceCode.h"

namespace cu2cpp {

/// Whether all the instances of the kernel should.
bool flushesSubnormals(llvm::ArrayRef<const clang::FunctionDecl *> kernels,
                       const Inventory &inventory, const DeviceContext &context);

/// Whether the file has device-wide algorithms of CUB or Thrust, and all of them should.
bool algorithmsFlushSubnormals(const clang::ASTContext &ast, const Inventory &inventory,
                               const DeviceContext &context);

} // namespace cu2cpp
