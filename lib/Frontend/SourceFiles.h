// The files as Clang gets to see them.
#pragma once

#include "llvm/Support/VirtualFileSystem.h"

#include <map>
#include <string>

namespace cu2cpp {

using RepairedFiles = std::map<llvm::sys::fs::UniqueID, std::string>;

/// The disk, with `unsavedFiles` and `repairedFiles` in place of their originals and respell()
/// applied. Each file is read once, so that both views see the same text. Opening a file that is no
/// source text, or too large, fails with an error that says so.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
openSourceFiles(const std::map<std::string, std::string> &unsavedFiles,
                const RepairedFiles &repairedFiles);

} // namespace cu2cpp
