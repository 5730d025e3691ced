// The files as Clang gets to see them.
#pragma once

#include "Frontend/Parse.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <map>
#include <string>

namespace cu2cpp {

using RepairedFiles = std::map<llvm::sys::fs::UniqueID, std::string>;

/// Ends a repaired system header, so that the output does not include the original.
constexpr llvm::StringLiteral kRepairMark = "\n// Mended by cu2cpp.\n";

/// The disk, with the unsaved files and `repairedFiles` in place of their originals, respell()
/// applied, and adoptCompilerIdentity() too outside the folders of system headers. Each file is
/// read once, so that both views see the same text. Opening a file that is no source text, or too
/// large, fails with an error that says so.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> openSourceFiles(const ParseOptions &options,
                                                                const RepairedFiles &repairedFiles);

/// Whether the file came with the compiler or from the system's packages.
bool isOfTheSystem(llvm::StringRef path);

} // namespace cu2cpp
