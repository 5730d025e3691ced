// Matches the requests of a warp's lanes and works out their results.
#include "execution/Warp.h"

#include "observer/Observer.h"

#include <algorithm>
#include <compare>
#include <functional>

namespace cu2cpp::runtime {
namespace {

using Values = std::array<uint64_t, kWarpSize>;

Lanes lanesEqualTo(uint64_t value, const Values &values, Lanes lanes) {
  Lanes equal = 0;
  forEachLane(lanes, [&](unsigned lane) { equal |= Lanes(values[lane] == value) << lane; });
  return equal;
}

template <class Combine> uint64_t fold(const Values &values, Lanes lanes, Combine combine) {
  uint64_t result = values[std::countr_zero(lanes)];
  forEachLane(lanes & (lanes - 1), [&](unsigned lane) { result = combine(result, values[lane]); });
  return result;
}

/// The result of an operation that gives all its lanes the same.
uint64_t commonResult(WarpOp op, const Values &values, Lanes lanes) {
  switch (op) {
  case WarpOp::Ballot:
    return lanes & ~lanesEqualTo(0, values, lanes);
  case WarpOp::MatchAll:
    return lanesEqualTo(values[std::countr_zero(lanes)], values, lanes) == lanes ? lanes : 0;
  case WarpOp::Add:
    return fold(values, lanes, std::plus());
  case WarpOp::Min:
    return fold(values, lanes,
                [](uint64_t a, uint64_t b) { return int64_t(a) < int64_t(b) ? a : b; });
  case WarpOp::Max:
    return fold(values, lanes,
                [](uint64_t a, uint64_t b) { return int64_t(a) > int64_t(b) ? a : b; });
  case WarpOp::And:
    return fold(values, lanes, std::bit_and());
  case WarpOp::Or:
    return fold(values, lanes, std::bit_or());
  case WarpOp::Xor:
    return fold(values, lanes, std::bit_xor());
  default:
    return 0;
  }
}

std::strong_ordering comparePlaces(const CallPath &a, const CallPath &b) {
  const auto end = [](const CallPath &path) {
    return path.positions.begin() + std::min(path.depth, CallPath::kMaxDepth) + 1;
  };
  return std::lexicographical_compare_three_way(a.positions.begin(), end(a), b.positions.begin(),
                                                end(b));
}

} // namespace

unsigned shuffleSource(WarpRequest request, unsigned lane) {
  const unsigned segmentBits = (kWarpSize - request.width) % kWarpSize;
  const unsigned operand = request.operand % kWarpSize;
  const unsigned first = lane & segmentBits;
  const unsigned last = first | (~segmentBits % kWarpSize);
  switch (request.op) {
  case WarpOp::ShuffleUp:
    return lane >= first + operand ? lane - operand : lane;
  case WarpOp::ShuffleDown:
    return lane + operand <= last ? lane + operand : lane;
  case WarpOp::ShuffleXor:
    return (lane ^ operand) <= last ? lane ^ operand : lane;
  default:
    return first | (operand & ~segmentBits);
  }
}

void Warp::completeIfMatched(unsigned lane) {
  const WarpRequest request = requests[lane];
  const Lanes needed = request.mask & live;
  if ((needed & ~requesting) != 0)
    return;
  bool matched = true;
  forEachLane(needed, [&](unsigned other) {
    matched &= requests[other].op == request.op && (requests[other].mask & live) == needed;
  });
  if (matched)
    complete(needed);
}

Lanes Warp::atCallOf(unsigned lane) const {
  Lanes together = 0;
  forEachLane(requesting, [&](unsigned other) {
    if (requests[other].op == requests[lane].op &&
        threads[other].site.line == threads[lane].site.line)
      together |= threads[other].bit;
  });
  return together;
}

void Warp::completeAllMatched() {
  forEachLane(requesting, [&](unsigned lane) {
    if ((requests[lane].mask >> lane & 1) != 0)
      return;
    // CUDA leaves this undefined; a GPU runs the call on the lanes that are there together.
    const Lanes together = atCallOf(lane);
    forEachLane(together, [&](unsigned other) { requests[other].mask = together; });
  });
  forEachLane(requesting, [&](unsigned lane) {
    if ((requesting >> lane & 1) != 0)
      completeIfMatched(lane);
  });
}

bool Warp::completeMismatched() {
  for (Lanes rest = requesting; rest != 0; rest &= rest - 1) {
    const Lanes together = atCallOf(std::countr_zero(rest));
    Lanes needed = 0;
    forEachLane(together, [&](unsigned lane) { needed |= requests[lane].mask & live; });
    if (needed == together) {
      complete(together);
      return true;
    }
  }
  return false;
}

void Warp::complete(Lanes lanes) {
  if (observer != nullptr) [[unlikely]]
    observer->warpMet(*this, lanes);
  const WarpOp op = requests[std::countr_zero(lanes)].op;
  if (isShuffle(op)) {
    const Values given = values;
    forEachLane(lanes, [&](unsigned lane) {
      const unsigned source = shuffleSource(requests[lane], lane);
      values[lane] = (lanes >> source & 1) != 0 ? given[source] : 0;
    });
  } else if (op == WarpOp::MatchAny) {
    for (Lanes rest = lanes; rest != 0;) {
      const Lanes equal = lanesEqualTo(values[std::countr_zero(rest)], values, rest);
      forEachLane(equal, [&](unsigned lane) { values[lane] = equal; });
      rest &= ~equal;
    }
  } else if (op != WarpOp::Sync) {
    const uint64_t result = commonResult(op, values, lanes);
    forEachLane(lanes, [&](unsigned lane) { values[lane] = result; });
  }
  requesting &= ~lanes;
  ready |= lanes;
}

void Warp::reconverge() {
  const CallPath *earliest = &paths[std::countr_zero(converging)];
  Lanes together = 0;
  forEachLane(converging, [&](unsigned lane) {
    const auto order = comparePlaces(paths[lane], *earliest);
    if (std::is_lt(order)) {
      earliest = &paths[lane];
      together = 0;
    }
    if (std::is_lteq(order))
      together |= Lanes(1) << lane;
  });
  forEachLane(together, [&](unsigned lane) { values[lane] = together; });
  converging &= ~together;
  ready |= together;
}

} // namespace cu2cpp::runtime
