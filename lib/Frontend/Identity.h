// Under nvcc, a program sees the macros of its host compiler on both sides. Clang parses it here,
// and mostly compiles it too; the system's headers must know that, and the user's files must not.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace cu2cpp {

/// What each respelled macro leaves in the text.
constexpr llvm::StringLiteral kIdentityMark = "CU2CPP__";

/// If `hostCompiler` is a g++, gives the text its macros. Lines keep their numbers.
///
///     #ifdef __clang__       #ifdef CU2CPP__clang__
///     #if __GNUC__ >= 7      #if 12/*CU2CPP__GNUC__*/ >= 7
///
/// Returns nothing if the text needs no change. A zero byte must follow `text`.
std::optional<std::string> adoptCompilerIdentity(llvm::StringRef text,
                                                 const std::string &hostCompiler);

} // namespace cu2cpp
