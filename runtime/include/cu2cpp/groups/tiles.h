// Tiles, whose size is known when compiling, and coalesced groups, which are any lanes of a warp.
#pragma once

#include "exchange.h"

namespace cooperative_groups {

template <unsigned Size, class Parent = void> struct thread_block_tile {
  static_assert(Size != 0 && Size <= 1024 && (Size & (Size - 1)) == 0,
                "a tile's size must be a power of two, at most 1024");

  /// The bits of a thread's rank in the block that give its rank in the tile's parent.
  unsigned parentBits;

  template <class Other> __device__ operator thread_block_tile<Size, Other>() const {
    return {parentBits};
  }
  __device__ operator thread_group() const {
    return Size > 32 ? thread_group(thread_group::Kind::Warps, Size)
                     : thread_group(thread_group::Kind::Lanes, lanes());
  }

  __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ static constexpr unsigned size() { return Size; }
  __device__ static unsigned thread_rank() { return cu2cpp::groups::rankInBlock() % Size; }
  __device__ unsigned meta_group_rank() const {
    return cu2cpp::groups::rankInBlock() / Size & parentBits / Size;
  }
  __device__ unsigned meta_group_size() const {
    return (parentBits == ~0U ? cu2cpp::groups::blockSize() + Size - 1 : parentBits + 1) / Size;
  }

  __device__ static unsigned lanes() {
    if constexpr (Size >= 32)
      return 0xffffffffU;
    else
      return cu2cpp::groups::tileLanes(Size, cu2cpp::groups::lane());
  }
  /// Turns a subset of lanes() into the set of their ranks.
  __device__ static unsigned ranksOf(unsigned subset) {
    static_assert(Size <= 32, "only a tile of at most 32 threads has ballots and matches");
    return subset >> (cu2cpp::groups::lane() & ~(Size - 1));
  }

  __device__ static void sync(CU2CPP_CALLER) {
    if constexpr (Size > 32)
      cu2cpp::groups::syncWarps(Size, site);
    else
      __syncwarp(lanes(), site);
  }

  template <class T> __device__ static T shfl(T value, unsigned source) {
    if constexpr (Size > 32)
      return cu2cpp::groups::broadcastInWarps(Size, value, source);
    else
      return cu2cpp::groups::shuffleAny<cu2cpp::WarpOp::Shuffle>(lanes(), value, source, Size);
  }
#define CU2CPP_TILE_SHUFFLE(name, op)                                                              \
  template <class T> __device__ static T name(T value, unsigned operand) {                         \
    static_assert(Size <= 32, "only a tile of at most 32 threads has " #name);                     \
    return cu2cpp::groups::shuffleAny<cu2cpp::WarpOp::op>(lanes(), value, operand, Size);          \
  }
  CU2CPP_TILE_SHUFFLE(shfl_up, ShuffleUp)
  CU2CPP_TILE_SHUFFLE(shfl_down, ShuffleDown)
#undef CU2CPP_TILE_SHUFFLE
  /// An operand of `Size` or more reaches into an earlier tile, so the two tiles meet.
  template <class T> __device__ static T shfl_xor(T value, unsigned operand) {
    static_assert(Size <= 32, "only a tile of at most 32 threads has shfl_xor");
    const unsigned both =
        Size == 32
            ? lanes()
            : lanes() | cu2cpp::groups::tileLanes(Size, (cu2cpp::groups::lane() ^ operand) % 32);
    return cu2cpp::groups::shuffleAny<cu2cpp::WarpOp::ShuffleXor>(both, value, operand, Size);
  }

  __device__ static int any(int predicate) {
    const int inWarp = __any_sync(lanes(), predicate);
    if constexpr (Size > 32)
      return __any_sync(lanes(),
                        cu2cpp::groups::totalOfWarp(Size, thread_rank() % (Size / 32), inWarp));
    else
      return inWarp;
  }
  __device__ static int all(int predicate) { return !any(predicate == 0); }
  __device__ static unsigned ballot(int predicate) {
    return ranksOf(__ballot_sync(lanes(), predicate));
  }
  template <class T> __device__ static unsigned match_any(T value) {
    return ranksOf(cu2cpp::groups::matchingLanes(lanes(), value));
  }
  template <class T> __device__ static unsigned match_all(T value, int &same) {
    return ranksOf(__match_all_sync(lanes(), value, &same));
  }
};

struct coalesced_group {
  unsigned members;
  unsigned metaRank, metaSize;

  __device__ operator thread_group() const { return {thread_group::Kind::Lanes, members}; }

  __device__ unsigned num_threads() const { return __builtin_popcount(members); }
  __device__ unsigned size() const { return num_threads(); }
  __device__ unsigned thread_rank() const { return cu2cpp::groups::rankAmong(members); }
  __device__ unsigned meta_group_rank() const { return metaRank; }
  __device__ unsigned meta_group_size() const { return metaSize; }
  __device__ unsigned lanes() const { return members; }

  __device__ void sync(CU2CPP_CALLER) const { __syncwarp(members, site); }

  template <class T> __device__ T shfl(T value, unsigned source) const {
    return cu2cpp::groups::shuffleAny<cu2cpp::WarpOp::Shuffle>(
        members, value, cu2cpp::groups::laneOfRank(members, source), 32);
  }
  template <class T> __device__ T shfl_up(T value, unsigned distance) const {
    const unsigned rank = thread_rank();
    return shfl(value, distance <= rank ? rank - distance : rank);
  }
  template <class T> __device__ T shfl_down(T value, unsigned distance) const {
    const unsigned rank = thread_rank();
    return shfl(value, distance < num_threads() - rank ? rank + distance : rank);
  }

  __device__ int any(int predicate) const { return __any_sync(members, predicate); }
  __device__ int all(int predicate) const { return __all_sync(members, predicate); }
  __device__ unsigned ballot(int predicate) const {
    return cu2cpp::groups::ranksOf(__ballot_sync(members, predicate), members);
  }
  template <class T> __device__ unsigned match_any(T value) const {
    return cu2cpp::groups::ranksOf(cu2cpp::groups::matchingLanes(members, value), members);
  }
  template <class T> __device__ unsigned match_all(T value, int &same) const {
    return cu2cpp::groups::ranksOf(__match_all_sync(members, value, &same), members);
  }
};

__device__ inline thread_block_tile<1> this_thread() { return {0}; }
__device__ inline coalesced_group coalesced_threads(CU2CPP_CALLER) {
  return {__activemask(site), 0, 1};
}

template <unsigned Size> __device__ inline thread_block_tile<Size> tiled_partition(thread_block) {
  return {~0U};
}
template <unsigned Size, unsigned ParentSize, class Grandparent>
__device__ inline thread_block_tile<Size>
tiled_partition(thread_block_tile<ParentSize, Grandparent>) {
  static_assert(Size <= ParentSize, "a tile cannot be larger than its parent");
  return {ParentSize - 1};
}

__device__ inline coalesced_group tiled_partition(coalesced_group parent, unsigned size,
                                                  CU2CPP_CALLER) {
  if (size == 0 || size > 32 || (size & (size - 1)) != 0)
    cu2cpp::failLaunch("a tile's size must be a power of two, at most 32", "tile-size", site);
  const unsigned tile = parent.thread_rank() / size;
  unsigned members = 0;
  for (unsigned rest = parent.members, rank = 0; rest != 0; rest &= rest - 1, ++rank)
    members |= rank / size == tile ? rest & (0 - rest) : 0;
  return {members, tile, (parent.num_threads() + size - 1) / size};
}
__device__ inline thread_group tiled_partition(thread_group parent, unsigned size, CU2CPP_CALLER) {
  const unsigned lanes =
      parent.kind == thread_group::Kind::Lanes ? parent.members : cu2cpp::groups::lanesOfWarp();
  return tiled_partition(coalesced_group{lanes, 0, 1}, size, site);
}

template <class Group, class Label>
__device__ inline coalesced_group labeled_partition(const Group &parent, Label label) {
  const unsigned members = cu2cpp::groups::matchingLanes(parent.lanes(), label);
  const unsigned leaders = __ballot_sync(parent.lanes(), cu2cpp::groups::rankAmong(members) == 0);
  const unsigned belowLeader = (members & (0 - members)) - 1;
  return {members, static_cast<unsigned>(__builtin_popcount(leaders & belowLeader)),
          static_cast<unsigned>(__builtin_popcount(leaders))};
}

__device__ inline coalesced_group binary_partition(const coalesced_group &parent, bool predicate) {
  const unsigned chosen = __ballot_sync(parent.lanes(), predicate);
  const unsigned others = __ballot_sync(parent.lanes(), !predicate);
  if (chosen == 0 || others == 0)
    return {chosen | others, 0, 1};
  return {predicate ? chosen : others, predicate ? 1U : 0U, 2};
}
template <unsigned Size, class Parent>
__device__ inline coalesced_group binary_partition(const thread_block_tile<Size, Parent> &parent,
                                                   bool predicate) {
  static_assert(Size <= 32, "only a tile of at most 32 threads can be partitioned so");
  return binary_partition(coalesced_group{parent.lanes(), 0, 1}, predicate);
}

} // namespace cooperative_groups
