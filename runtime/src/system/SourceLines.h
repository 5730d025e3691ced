// From machine code to the user's source, through the program's debug information.
#pragma once

#include <cu2cpp/abi.h>

#include <filesystem>
#include <string_view>

namespace cu2cpp::runtime {

/// The file of the executable or library that holds the address.
CU2CPP_API std::filesystem::path fileHolding(const void *address);

/// Whether a source file is one of our headers, or one of the system's or the compiler's.
CU2CPP_API bool isToolkitHeader(std::string_view file);
CU2CPP_API bool isSystemHeader(std::string_view file);

/// The innermost line of the user's among the functions that are inlined at `pc`. Its file is null
/// if there is none.
Site userSiteAt(uintptr_t pc);

} // namespace cu2cpp::runtime
