// Works out sectors, bank conflicts and divergence by the rules of CUDA's programming guide.
#include "checking/Profile.h"

#include "system/Immortal.h"

#include <cu2cpp/checking.h>

#include <algorithm>
#include <cstdlib>

const bool cu2cpp::checking::kProfiles = [] {
  const char *path = std::getenv("CU2CPP_REPORT");
  return path != nullptr && *path != '\0';
}();

namespace cu2cpp::runtime::checker {
namespace {

constexpr size_t kSectorBytes = 32, kBankBytes = 4, kBanks = 32;
/// The widest access of one lane. A longer copy counts as its first piece.
constexpr size_t kWidestAccess = 16;
/// Of a long loop, only the first rounds count.
constexpr uint16_t kMaxRequests = 256;

using Profiles = std::map<LineId, LineProfile>;
using Addresses = std::span<const uintptr_t, kWarpSize>;

/// The different aligned pieces of `unit` bytes that the lanes touch.
std::vector<uintptr_t> piecesTouched(Addresses addresses, Lanes lanes, size_t size, size_t unit) {
  std::vector<uintptr_t> pieces;
  forEachLane(lanes, [&](unsigned lane) {
    for (uintptr_t piece = addresses[lane] / unit; piece * unit < addresses[lane] + size; ++piece)
      pieces.push_back(piece);
  });
  std::ranges::sort(pieces);
  pieces.erase(std::ranges::unique(pieces).begin(), pieces.end());
  return pieces;
}

void countSectors(Cost &cost, Addresses addresses, Lanes lanes, size_t size) {
  const size_t bytes = piecesTouched(addresses, lanes, 1, 1).size() * size;
  ++cost.requests;
  cost.units += piecesTouched(addresses, lanes, size, kSectorBytes).size();
  cost.idealUnits += (bytes + kSectorBytes - 1) / kSectorBytes;
}

/// Lanes that want the same word share a pass. Accesses of 8 and 16 bytes are served for half and
/// a quarter of the warp at a time.
void countBankPasses(Cost &cost, Addresses addresses, Lanes lanes, size_t size) {
  const auto together =
      unsigned(kWarpSize * kBankBytes / std::max(std::bit_ceil(size), kBankBytes));
  ++cost.requests;
  for (unsigned first = 0; first < kWarpSize; first += together) {
    const Lanes part = lanes & (~Lanes(0) >> (kWarpSize - together) << first);
    std::array<unsigned, kBanks> wordsInBank = {};
    for (const uintptr_t word : piecesTouched(addresses, part, size, kBankBytes))
      ++wordsInBank[word % kBanks];
    cost.units += std::ranges::max(wordsInBank);
    cost.idealUnits += part != 0 ? 1 : 0;
  }
}

} // namespace

const Profiles &lineProfiles() { return immortal<Profiles>(); }

void BlockProfile::add(Event event, SiteId site, LineId line, unsigned thread, uintptr_t value,
                       size_t size) {
  Instruction &instruction =
      instructions_[{site, line, event, std::min(size, kWidestAccess), thread / kWarpSize}];
  const unsigned lane = thread % kWarpSize;
  uint16_t &times = instruction.timesRun[lane];
  if (times == kMaxRequests)
    return;
  if (times == instruction.requests.size())
    instruction.requests.emplace_back();
  Request &request = instruction.requests[times++];
  request.lanes |= Lanes(1) << lane;
  request.values[lane] = value;
}

void BlockProfile::flush() {
  for (const auto &[key, instruction] : instructions_) {
    LineProfile &profile = immortal<Profiles>()[key.line];
    for (const Request &request : instruction.requests) {
      if (key.event == Event::Global) {
        countSectors(profile.sectors, request.values, request.lanes, key.size);
      } else if (key.event == Event::Shared) {
        countBankPasses(profile.bankPasses, request.values, request.lanes, key.size);
      } else {
        ++profile.branches;
        profile.divergentBranches += piecesTouched(request.values, request.lanes, 1, 1).size() - 1;
      }
    }
  }
  instructions_.clear();
}

} // namespace cu2cpp::runtime::checker
