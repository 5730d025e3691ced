// Finds the process's folder in each mounted hierarchy, and reads the limits on the way down to it.
#include "system/Cgroups.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

namespace cu2cpp::runtime {
namespace {

using std::filesystem::path;

/// From a line of /proc/self/mountinfo.
struct Mount {
  std::string group; ///< The one whose folder is at the mount point. A container mounts its own.
  std::string point, type, options;
};

/// mountinfo writes a space or a backslash, which systemd's names often have, as in \040.
std::string unescaped(std::string text) {
  for (size_t at = text.find('\\'); at != std::string::npos && at + 4 <= text.size();
       at = text.find('\\', at + 1))
    text.replace(at, 4, 1, char(std::strtol(text.substr(at + 1, 3).c_str(), nullptr, 8)));
  return text;
}

Mount parseMount(const std::string &line) {
  std::istringstream fields(line);
  Mount mount;
  std::string skipped;
  fields >> skipped >> skipped >> skipped >> mount.group >> mount.point;
  while (fields >> skipped && skipped != "-") {
  }
  fields >> mount.type >> skipped >> mount.options;
  mount.group = unescaped(mount.group);
  mount.point = unescaped(mount.point);
  return mount;
}

/// Version 2 has one hierarchy, which lists no controllers.
bool isHierarchyOf(const Mount &mount, const std::string &controllers) {
  if (controllers.empty())
    return mount.type == "cgroup2";
  return mount.type == "cgroup" &&
         (',' + mount.options + ',').find(',' + controllers + ',') != std::string::npos;
}

/// A file with no limit is absent, or holds "max" or -1.
void tighten(CgroupLimits &limits, const path &folder) {
  int64_t quota = 0;
  int64_t period = 0;
  const bool hasQuota = std::ifstream(folder / "cpu.max") >> quota >> period ||
                        (std::ifstream(folder / "cpu.cfs_quota_us") >> quota &&
                         std::ifstream(folder / "cpu.cfs_period_us") >> period);
  if (hasQuota && quota > 0 && period > 0)
    limits.cores = std::min<uint64_t>(limits.cores, (quota + period - 1) / period);
  for (const char *name : {"memory.max", "memory.limit_in_bytes"})
    if (uint64_t bytes = 0; std::ifstream(folder / name) >> bytes)
      limits.memoryBytes = std::min(limits.memoryBytes, bytes);
}

void tightenDownTo(CgroupLimits &limits, const path &root, const Mount &mount, const path &group) {
  path folder = root / path(mount.point).relative_path();
  tighten(limits, folder);
  for (const path &part : group.lexically_relative(mount.group)) {
    if (part == "..") // The group lies outside what is mounted.
      return;
    tighten(limits, folder /= part);
  }
}

} // namespace

CgroupLimits readCgroupLimits(const path &root) {
  CgroupLimits limits;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    if (line.find(" - cgroup") == std::string::npos)
      continue;
    const Mount mount = parseMount(line);
    std::ifstream memberships(root / "proc/self/cgroup");
    for (std::string id, controllers, group; std::getline(memberships, id, ':') &&
                                             std::getline(memberships, controllers, ':') &&
                                             std::getline(memberships, group);)
      if (isHierarchyOf(mount, controllers))
        tightenDownTo(limits, root, mount, group);
  }
  return limits;
}

} // namespace cu2cpp::runtime
