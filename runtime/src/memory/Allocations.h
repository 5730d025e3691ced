// The table of all memory that the runtime knows. Every allocation begins and ends here.
#pragma once

#include "device/Device.h"

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <optional>

namespace cu2cpp::runtime {

enum class MemoryKind {
  Device,
  Managed,
  Pinned,
  Pooled,     ///< From cudaMallocAsync.
  Graph,      ///< Of a graph's allocation node.
  Array,      ///< The texels of a cudaArray.
  Registered, ///< The program's own, passed to cudaHostRegister.
  Symbol,     ///< A __device__ or __constant__ variable.
  ManagedSymbol,
  SymbolWindow, ///< One device's copy of a variable, from cudaGetSymbolAddress.
  Mapped,       ///< By cuMemMap.
};

struct Allocation {
  std::byte *start = nullptr;
  size_t bytes = 0;
  MemoryKind kind = MemoryKind::Device;
  Owner owner = {};
  unsigned flags = 0; ///< Those of the call that made it.

  cudaMemoryType type() const;
  /// For messages: "device memory" or the like.
  const char *description() const;

  /// Whether `count` bytes from `pointer`, which lies inside, do too.
  bool holds(const void *pointer, size_t count) const {
    return count <= bytes - static_cast<size_t>(static_cast<const std::byte *>(pointer) - start);
  }
};

/// Zero bytes give a null pointer.
cudaError_t allocate(void **pointer, size_t bytes, MemoryKind kind, unsigned flags = 0,
                     Owner owner = currentOwner());

/// Enters memory that the program owns. False if it overlaps an entry.
bool adopt(const Allocation &allocation);

/// Ends the allocation that starts at `start`, at once. False if there is none.
bool release(const void *start);

/// The allocation that `pointer` lies in.
std::optional<Allocation> findAllocation(const void *pointer);

/// Whether the address lies in the heap's address space, be it allocated, free or a margin.
bool isNearAllocations(const void *pointer);

size_t freeDeviceBytes();

/// Counts device memory that is not on the heap as taken. False if there is not that much.
bool takeDeviceBytes(size_t bytes);
void returnDeviceBytes(size_t bytes);

/// Returns memory that is kept for reuse to the system.
void trimSpareMemory();

/// Owns an allocation that belongs to an object, such as an array, and not to the program.
struct Releaser {
  void operator()(void *start) const { release(start); }
};
using OwnedMemory = std::unique_ptr<void, Releaser>;

} // namespace cu2cpp::runtime
