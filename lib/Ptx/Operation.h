// Writes the C++ for one instruction of the table.
#pragma once

#include "Ptx/Scope.h"

namespace cu2cpp::ptx {

/// The C++ type of a matrix's element.
std::string elementOf(const Type &type);

/// Statements that read the sources, compute and write the destination. The guard is left out.
std::string writeOperation(const Statement &statement, Scope &scope);

} // namespace cu2cpp::ptx
