// The limits of control groups, read from made-up copies of /proc and /sys.
#include "system/Cgroups.h"

#include "Catch.h"

#include <unistd.h>

#include <fstream>
#include <map>

namespace {

cu2cpp::runtime::CgroupLimits limitsIn(const std::map<std::string, std::string> &files) {
  namespace fs = std::filesystem;
  const fs::path root = fs::temp_directory_path() / ("cu2cpp-cgroups-" + std::to_string(getpid()));
  for (const auto &[name, text] : files) {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  const auto limits = cu2cpp::runtime::readCgroupLimits(root);
  fs::remove_all(root);
  return limits;
}

} // namespace

TEST_CASE("the tightest of nested version 2 groups counts") {
  const auto limits = limitsIn({
      {"proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n"},
      {"proc/self/cgroup", "0::/jobs/job 7/step\n"},
      {"sys/fs/cgroup/jobs/cpu.max", "250000 100000\n"},
      {"sys/fs/cgroup/jobs/memory.max", "9000\n"},
      {"sys/fs/cgroup/jobs/job 7/cpu.max", "max 100000\n"},
      {"sys/fs/cgroup/jobs/job 7/memory.max", "4000\n"},
      {"sys/fs/cgroup/jobs/job 7/step/memory.max", "max\n"},
      {"sys/fs/cgroup/jobs/other/cpu.max", "100000 100000\n"},
  });
  REQUIRE(limits.cores == 3);
  REQUIRE(limits.memoryBytes == 4000);
}

TEST_CASE("version 1 has a hierarchy for each controller, of which a container mounts a part") {
  const auto limits = limitsIn({
      {"proc/self/mountinfo",
       "35 30 0:31 /docker/a /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
       "36 30 0:32 / /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n"},
      {"proc/self/cgroup", "5:memory:/small\n4:cpu,cpuacct:/docker/a/inner\n3:pids:/tiny\n"},
      {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
      {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
      {"sys/fs/cgroup/cpu,cpuacct/inner/cpu.cfs_quota_us", "200000\n"},
      {"sys/fs/cgroup/cpu,cpuacct/inner/cpu.cfs_period_us", "100000\n"},
      {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
      {"sys/fs/cgroup/memory/small/memory.limit_in_bytes", "5000\n"},
      {"sys/fs/cgroup/memory/tiny/memory.limit_in_bytes", "1\n"},
  });
  REQUIRE(limits.cores == 2);
  REQUIRE(limits.memoryBytes == 5000);
}

TEST_CASE("mountinfo escapes the spaces and backslashes that the list of groups does not") {
  const auto limits = limitsIn({
      {"proc/self/mountinfo", R"(30 24 0:26 /my\134x2djob /my\040groups rw - cgroup2 cgroup2 rw)"},
      {"proc/self/cgroup", R"(0::/my\x2djob/step)"},
      {"my groups/step/cpu.max", "50000 100000\n"},
  });
  REQUIRE(limits.cores == 1);
}

TEST_CASE("without control groups there are no limits") {
  const auto limits = limitsIn({});
  REQUIRE(limits.cores == UINT64_MAX);
  REQUIRE(limits.memoryBytes == UINT64_MAX);
}
