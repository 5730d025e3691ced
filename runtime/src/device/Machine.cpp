// What the machine and the environment give the runtime: cores, memory and a number of devices.
#include "device/Device.h"

#include <cu2cpp/stream_work.h>

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <optional>

namespace cu2cpp::runtime {
namespace {

constexpr int kMaxWorkers = 1024;
constexpr int kMaxMebibytes = 1 << 30;
constexpr int kUsageStatus = 2;

std::optional<int> parseCount(const char *text, int most) {
  int value = 0;
  const char *end = text + std::strlen(text);
  const auto [stop, error] = std::from_chars(text, end, value);
  if (error != std::errc() || stop != end || value < 1 || value > most)
    return std::nullopt;
  return value;
}

/// One of our own variables. A bad value ends the program, which may well check no status.
std::optional<int> setting(const char *name, int most) {
  const char *text = std::getenv(name);
  if (!text || !*text)
    return std::nullopt;
  if (const auto value = parseCount(text, most))
    return value;
  std::fprintf(stderr,
               "cu2cpp: error: %s is '%s', but must be a whole number from 1 to %d [bad-setting]\n",
               name, text, most);
  std::fflush(nullptr);
  std::_Exit(kUsageStatus);
}

/// How many ranks of this MPI job run on this host, as the common launchers announce it.
int localRanks() {
  for (const char *name :
       {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "MV2_COMM_WORLD_LOCAL_SIZE"})
    if (const char *text = std::getenv(name))
      return parseCount(text, INT_MAX).value_or(1);
  return 1;
}

/// The machine's cores, or a container's quota of them.
long availableCores() {
  const long online = sysconf(_SC_NPROCESSORS_ONLN);
  long quota = 0;
  long period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0)
    return std::min(online, (quota + period - 1) / period);
  return online;
}

int defaultWorkerCount() {
  long cores = availableCores() / localRanks();
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    cores = std::min<long>(cores, CPU_COUNT(&allowed));
  return static_cast<int>(std::clamp<long>(cores, 1, kMaxWorkers));
}

size_t defaultMemoryBytes() {
  auto bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (size_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit)
    bytes = std::min(bytes, limit);
  // A program that fills the device still needs memory for its host side.
  return bytes / 4 * 3 >> 20 << 20;
}

} // namespace

int workerCount() {
  static const int count = setting("CU2CPP_THREADS", kMaxWorkers).value_or(defaultWorkerCount());
  return count;
}

int deviceCount() {
  static const int count = setting("CU2CPP_DEVICES", kMaxDevices).value_or(1);
  return count;
}

size_t deviceMemoryBytes() {
  static const size_t bytes = [] {
    const auto mebibytes = setting("CU2CPP_MEMORY", kMaxMebibytes);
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

int cu2cpp::v1::workerThreads() { return runtime::workerCount(); }
