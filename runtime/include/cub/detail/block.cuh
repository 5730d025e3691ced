// What the block collectives share. Each has its threads fill slots, lets thread 0 do the work
// between two barriers, and has them read the results. That is the cheapest form on a CPU, and
// plain enough for the translator to turn into loops.
#pragma once

#include "../../cu2cpp/abi.h"
#include "../../cu2cpp/checking_hints.h"
#include "../thread/thread_operators.cuh"
#include "../util_ptx.cuh"

namespace cub {
namespace detail {

/// The running block's `Count` slots. They are not in a TempStorage, because they are larger than a
/// GPU's and must not count against the kernel's shared memory. Each `Owner` has its own.
template <class Owner, class T, int Count>
__device__ CU2CPP_EFFECT("pure") CU2CPP_INLINE T *slots() {
  static cu2cpp::SharedVariable variable = {"CUB's storage", cu2cpp::Site::here(),
                                            sizeof(T) * Count, alignof(T), 0};
  return static_cast<T *>(cu2cpp::sharedAddress(&variable));
}

/// The threads that hold a tile together: how they wait for each other, and `Each` slots for each.
template <int Threads> struct BlockTeam {
  __device__ static void sync() { __syncthreads(); }
  template <class Owner, class T, int Each> __device__ static T *slots() {
    return detail::slots<Owner, T, Threads * Each>();
  }
};

// Only the checker has a use for a TempStorage. It holds the program to the rules for a GPU's.
// It is aligned because programs lay out their own vectors after it, by its size.
#ifdef CU2CPP_CHECKED
#define CU2CPP_CUB_TEMP_STORAGE(Name)                                                              \
  struct alignas(16) TempStorage {                                                                 \
    TempStorage() = default;                                                                       \
    TempStorage(const TempStorage &) { cu2cpp::checking::noteStorageCopied(); }                    \
    TempStorage &operator=(const TempStorage &) = default;                                         \
  };                                                                                               \
  explicit Name(TempStorage &given) : storage(&given) {}                                           \
  const void *storage = nullptr;
#else
#define CU2CPP_CUB_TEMP_STORAGE(Name)                                                              \
  struct alignas(16) TempStorage {};                                                               \
  __device__ explicit Name(TempStorage &) {}
#endif

/// Starts a method that uses the storage on a GPU if `condition` holds.
#define CU2CPP_CUB_USES_STORAGE_IF(condition, kind)                                                \
  CU2CPP_HINT(const cu2cpp::checking::StorageUse use((condition) ? storage : nullptr, kind);)
#define CU2CPP_CUB_USES_STORAGE(kind)                                                              \
  CU2CPP_CUB_USES_STORAGE_IF(true, cu2cpp::checking::StorageUse::kind)

/// Gives a collective its TempStorage, its two constructors and its thread's rank.
#define CU2CPP_CUB_BLOCK(Name)                                                                     \
  static constexpr int kThreads = BlockX * BlockY * BlockZ;                                        \
  using Team = detail::BlockTeam<kThreads>;                                                        \
  Name() = default;                                                                                \
  CU2CPP_CUB_TEMP_STORAGE(Name)                                                                    \
  __device__ static int rank() { return RowMajorTid(BlockX, BlockY, BlockZ); }

/// The ways in which threads can hold a tile of `Threads` * `Items` elements.
enum class Arrangement { Blocked, Striped, WarpStriped };

/// Where in the tile a thread's item lies.
template <Arrangement How, int Threads, int Items>
__device__ CU2CPP_INLINE int position(int rank, int item) {
  constexpr int kWarp = Threads < 32 ? Threads : 32;
  return How == Arrangement::Blocked   ? rank * Items + item
         : How == Arrangement::Striped ? item * Threads + rank
                                       : (rank / kWarp * Items + item) * kWarp + rank % kWarp;
}

/// Reads a thread's items, as far as they are among the first `valid` of the tile.
template <Arrangement How, int Threads, class Tile, class T, int Items>
__device__ CU2CPP_INLINE void loadItems(int rank, Tile tile, T (&items)[Items],
                                        int valid = Threads * Items) {
  for (int item = 0; item < Items; ++item)
    if (valid >= Threads * Items || position<How, Threads, Items>(rank, item) < valid)
      items[item] = tile[position<How, Threads, Items>(rank, item)];
}

template <Arrangement How, int Threads, class Tile, class T, int Items>
__device__ CU2CPP_INLINE void storeItems(int rank, Tile tile, const T (&items)[Items],
                                         int valid = Threads * Items) {
  for (int item = 0; item < Items; ++item)
    if (valid >= Threads * Items || position<How, Threads, Items>(rank, item) < valid)
      tile[position<How, Threads, Items>(rank, item)] = items[item];
}

/// For arrangements that do not depend on the size of the block.
constexpr int kAnyBlock = 1024;

} // namespace detail
} // namespace cub
