// The limits that Linux's control groups, of either version, set on this process.
#pragma once

#include <cstdint>
#include <filesystem>

namespace cu2cpp::runtime {

/// The tightest limits of the process's groups and all those above them. UINT64_MAX means none.
struct CgroupLimits {
  uint64_t cores = UINT64_MAX; ///< Rounded up.
  uint64_t memoryBytes = UINT64_MAX;
};

/// Reads /proc and the mounted hierarchies, under `root`.
CgroupLimits readCgroupLimits(const std::filesystem::path &root = "/");

} // namespace cu2cpp::runtime
