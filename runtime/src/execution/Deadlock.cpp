// Groups the waiting threads of a block by what they wait for.
#include "execution/Deadlock.h"

#include "execution/Failure.h"

#include <algorithm>
#include <sstream>

namespace cu2cpp::runtime {
namespace {

struct Waiters {
  std::string place, reason;
  uint3 first;
  unsigned count;
};

std::string reasonFor(const Thread &thread) {
  const Warp &warp = *thread.warp;
  if ((warp.spinning & thread.bit) != 0)
    return "in this loop";
  if ((warp.requesting & thread.bit) == 0)
    return "at this barrier";
  std::ostringstream reason;
  reason << "here for the lanes in mask 0x" << std::hex
         << warp.requests[thread.rank % kWarpSize].mask;
  return reason.str();
}

} // namespace

std::string describeWaits(const Block &block, const Kernel &kernel, const std::string &headline) {
  std::vector<Waiters> groups;
  for (const Thread &thread : block.threads()) {
    if ((thread.warp->live & thread.bit) == 0)
      continue;
    const Waiters one = {toString(thread.site), reasonFor(thread), thread.index, 1};
    const auto same = std::ranges::find_if(groups, [&](const Waiters &group) {
      return group.place == one.place && group.reason == one.reason;
    });
    if (same == groups.end())
      groups.push_back(one);
    else
      ++same->count;
  }

  std::ostringstream text;
  text << groups.front().place << ": " << headline << '\n'
       << toString(kernel.site) << ": note: in kernel '" << kernel.name << "', block "
       << toString(block.index()) << '\n';
  for (const Waiters &group : groups) {
    text << group.place << ": note: thread " << toString(group.first);
    if (group.count > 1)
      text << " and " << group.count - 1 << " more";
    text << (group.count > 1 ? " wait " : " waits ") << group.reason << '\n';
  }
  return text.str();
}

} // namespace cu2cpp::runtime
