// Counts, for each line, what would be slow on a GPU. Needs the WorldLock.
#pragma once

#include "checking/Places.h"
#include "execution/Warp.h"

#include <map>
#include <span>
#include <vector>

namespace cu2cpp::runtime::checker {

/// Totals over warp requests, and the least that the same lanes could have needed.
struct Cost {
  uint64_t requests = 0, units = 0, idealUnits = 0;
};

struct LineProfile {
  Cost sectors;    ///< 32-byte pieces of global memory.
  Cost bankPasses; ///< Passes over the 32 banks of shared memory.
  uint64_t branches = 0, divergentBranches = 0;
};

const std::map<LineId, LineProfile> &lineProfiles();

/// Threads run one after another here, so it puts a warp's requests back together: the n-th time
/// that each lane comes to an instruction since the last barrier belongs to the n-th request.
class BlockProfile {
public:
  enum class Event { Global, Shared, Branch };

  /// `value` is an address, or whether a branch was taken.
  void add(Event event, SiteId site, LineId line, unsigned thread, uintptr_t value, size_t size);
  /// Adds the requests so far to the lines' totals.
  void flush();

private:
  struct Request {
    Lanes lanes = 0;
    std::array<uintptr_t, kWarpSize> values;
  };
  struct Key {
    SiteId site;
    LineId line;
    Event event;
    size_t size;
    unsigned warp;
    auto operator<=>(const Key &) const = default;
  };
  struct Instruction {
    std::array<uint16_t, kWarpSize> timesRun = {};
    std::vector<Request> requests;
  };

  std::map<Key, Instruction> instructions_;
};

} // namespace cu2cpp::runtime::checker
