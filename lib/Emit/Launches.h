// Rewrites `<<<...>>>`.
#pragma once

#include "Emit/Rewrite.h"

#include "clang/AST/ExprCXX.h"

namespace cu2cpp {

/// `kernel<<<grid, block>>>(x)` becomes `(cu2cpp::configure(grid, block), kernel(x))`: an ordinary
/// call, with C++'s own overloading and deduction.
void rewriteLaunch(const clang::CUDAKernelCallExpr &launch, const SourceLog &log, Rewrite &edits);

/// For the readable form: `cu2cpp::launch(kernel, grid, block)(x)`. A launch that needs its
/// arguments to find the kernel, or has default ones, is rewritten as above.
void rewriteLaunchesAsCalls(llvm::ArrayRef<const clang::CUDAKernelCallExpr *> launches,
                            const SourceLog &log, Rewrite &edits);

/// `__noinline__` cannot be a macro, since the C++ library uses the word in its attributes.
void rewriteNoinline(const SourceLog &log, Rewrite &edits);

} // namespace cu2cpp
