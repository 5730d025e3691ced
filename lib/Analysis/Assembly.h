// Inline assembly in device code, which is PTX.
#pragma once

#include "Analysis/Effect.h"
#include "Ptx/Ptx.h"

#include "clang/AST/Stmt.h"

#include <string>
#include <vector>

namespace cu2cpp {

/// The C++ for one statement, in which operand N is the variable that operandName(N) names.
PtxTranslation translateAssembly(const clang::GCCAsmStmt &assembly);

std::string operandName(unsigned index);

/// Outputs first, as the assembly text numbers them.
std::vector<const clang::Expr *> operandsOf(const clang::GCCAsmStmt &assembly);

Effects effectsOfAssembly(const clang::GCCAsmStmt &assembly);

} // namespace cu2cpp
