// Where a function runs and where a variable lives, by CUDA's qualifiers.
#pragma once

#include "clang/AST/Decl.h"

namespace cu2cpp {

enum class FunctionSpace { Host, Device, HostDevice, Kernel };

/// Takes all redeclarations into account. A lambda without qualifiers has the space of the
/// function around it (Device in a kernel); an implicit or defaulted member is HostDevice.
FunctionSpace spaceOf(const clang::FunctionDecl &function);

/// Host also stands for every variable that has no qualifier, such as a kernel's local.
/// Builtin is threadIdx, blockIdx, blockDim and gridDim.
enum class VariableSpace { Host, Device, Constant, Managed, Shared, Builtin };

VariableSpace spaceOf(const clang::VarDecl &variable);

} // namespace cu2cpp
