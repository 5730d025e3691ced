// Reads the limits of the process and the settings.
#include "system/Machine.h"

#include "system/Cgroups.h"
#include "system/Settings.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <cstring>

namespace cu2cpp::runtime {
namespace {

constexpr int kMaxWorkers = 1024;
constexpr int kMaxMebibytes = 1 << 30;

/// How many ranks of this MPI job run on this host, as the common launchers announce it.
int localRanks() {
  for (const char *name :
       {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "MV2_COMM_WORLD_LOCAL_SIZE"})
    if (const char *text = std::getenv(name))
      return parseNumber(text, 1, INT_MAX).value_or(1);
  return 1;
}

const CgroupLimits &cgroupLimits() {
  static const CgroupLimits limits = readCgroupLimits();
  return limits;
}

int defaultWorkerCount() {
  long cores =
      long(std::min<uint64_t>(sysconf(_SC_NPROCESSORS_ONLN), cgroupLimits().cores)) / localRanks();
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    cores = std::min<long>(cores, CPU_COUNT(&allowed));
  return static_cast<int>(std::clamp<long>(cores, 1, kMaxWorkers));
}

size_t defaultMemoryBytes() {
  auto bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  bytes = std::min<uint64_t>(bytes, cgroupLimits().memoryBytes);
  // A program that fills the device still needs memory for its host side.
  return bytes / 4 * 3 >> 20 << 20;
}

} // namespace

int workerCount() {
  static const int count =
      numberSetting("CU2CPP_THREADS", 1, kMaxWorkers).value_or(defaultWorkerCount());
  return count;
}

int physicalDeviceCount() {
  static const int count = numberSetting("CU2CPP_DEVICES", 1, kMaxDevices).value_or(1);
  return count;
}

size_t deviceMemoryBytes() {
  static const size_t bytes = [] {
    const auto mebibytes = numberSetting("CU2CPP_MEMORY", 1, kMaxMebibytes);
    return mebibytes ? static_cast<size_t>(*mebibytes) << 20 : defaultMemoryBytes();
  }();
  return bytes;
}

bool launchesBlock() {
  static const bool block = [] {
    const char *text = std::getenv("CUDA_LAUNCH_BLOCKING");
    return text && std::strcmp(text, "1") == 0;
  }();
  return block;
}

} // namespace cu2cpp::runtime
