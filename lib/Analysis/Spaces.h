// Where a function runs and where a variable lives, by CUDA's qualifiers.
#pragma once

#include "clang/AST/Decl.h"

namespace clang {
class AnnotateAttr;
} // namespace clang

namespace cu2cpp {

/// The annotation that a macro of cu2cpp/qualifiers.h, such as "device" or "launch_bounds", left on
/// any declaration of the entity; null if there is none.
const clang::AnnotateAttr *findQualifier(const clang::Decl &declaration, llvm::StringRef name);

enum class FunctionSpace { Host, Device, HostDevice, Kernel };

/// Its body is device code, and the host never runs it.
constexpr bool isDeviceOnly(FunctionSpace space) {
  return space == FunctionSpace::Device || space == FunctionSpace::Kernel;
}

/// Device code may call it.
constexpr bool isDeviceCallable(FunctionSpace space) {
  return space == FunctionSpace::Device || space == FunctionSpace::HostDevice;
}

/// Takes all redeclarations into account. A lambda without qualifiers has the space of the
/// function around it (Device in a kernel); an implicit or defaulted member is HostDevice.
FunctionSpace spaceOf(const clang::FunctionDecl &function);

/// Whether the scope lies in a function that is device code only. The innermost function with a
/// qualifier decides, since a lambda or a member of a local class may have none.
bool isInDeviceOnlyCode(const clang::DeclContext *scope);

/// Host also stands for every variable that has no qualifier, such as a kernel's local.
/// Builtin is threadIdx, blockIdx, blockDim and gridDim.
enum class VariableSpace { Host, Device, Constant, Managed, Shared, Builtin };

VariableSpace spaceOf(const clang::VarDecl &variable);

} // namespace cu2cpp
