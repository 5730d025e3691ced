// The instructions on matrices that a lowered form can do once for a whole warp.
#pragma once

#include "Ptx/Ptx.h"
#include "Ptx/Syntax.h"

namespace cu2cpp::ptx {

/// For statements that translate without an error. Nothing unless they are one such instruction
/// with no guard, whose registers are all operands of the asm statement.
std::optional<PtxWarpMatrix> asWarpMatrix(const std::vector<Statement> &statements);

} // namespace cu2cpp::ptx
