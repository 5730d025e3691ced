// The state of a CUDA thread and of a warp, and what lanes compute together.
#pragma once

#include <cu2cpp/warp.h>

#include <array>
#include <bit>
#include <cstdint>

namespace cu2cpp::runtime {

class Block;
class Fiber;
struct Warp;

constexpr unsigned kWarpSize = 32;

/// A set of lanes, one bit each.
using Lanes = uint32_t;

/// Calls `visit` with each lane of the set, lowest first.
template <class Visit> void forEachLane(Lanes lanes, Visit &&visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(unsigned(std::countr_zero(lanes)));
}

/// Where in the source a thread is: the position of each call that it is in, outermost first.
struct CallPath {
  static constexpr unsigned kMaxDepth = 14; ///< Deeper calls are counted but not told apart.
  std::array<unsigned, kMaxDepth + 1> positions;
  unsigned depth = 0;
};

struct Thread {
  Fiber *fiber = nullptr; ///< Null unless the thread has started and not returned.
  Block *block = nullptr;
  Warp *warp = nullptr;
  uint3 index = {};
  Lanes bit = 0;
  Site site = {}; ///< Of its latest wait.
  uint16_t rank = 0;
  /// How many more rounds of a waiting loop it may start without letting others run.
  uint8_t freeSpins = 0;
  uint8_t namedBarrier = 0;
};

/// A live lane is running, in one of the sets below, or at the block's barrier.
struct Warp {
  Lanes live = 0;
  Lanes ready = 0;
  Lanes requesting = 0; ///< In a shuffle, vote or the like.
  Lanes converging = 0; ///< At a volatile access or __activemask.
  Lanes spinning = 0;
  Lanes atNamedBarrier = 0;
  Thread *threads = nullptr;
  std::array<WarpRequest, kWarpSize> requests;
  /// A requesting lane's argument, which its result replaces.
  std::array<uint64_t, kWarpSize> values;
  std::array<CallPath, kWarpSize> paths;

  /// Completes the request of `lane` if all the lanes that it waits for have made it too.
  void completeIfMatched(unsigned lane);

  /// The same for every request, once no lane can come any further.
  void completeAllMatched();

  /// Completes one call that a GPU would run although its lanes gave different masks, since they
  /// are all there together. Returns whether there was one.
  bool completeMismatched();

  /// Makes ready the converging lanes that are earliest in the source. Their result is their set.
  void reconverge();

private:
  /// The lanes that request the same operation on the same line.
  Lanes atCallOf(unsigned lane) const;
  void complete(Lanes lanes);
};

/// The lane that a shuffle by `lane` reads.
unsigned shuffleSource(WarpRequest request, unsigned lane);

inline bool isShuffle(WarpOp op) { return op >= WarpOp::Shuffle && op <= WarpOp::ShuffleXor; }

} // namespace cu2cpp::runtime
