// The device memory behind tensors.
//
// As in PyTorch, a block belongs to the stream that was current when it was taken, and may be taken
// again in that stream as soon as it is given back, while kernels that use it are still queued.
// So another stream's use of a block races not with its return, but with the next taking.
#pragma once

#include <c10/core/CachingDeviceAllocator.h>
#include <c10/cuda/CUDAStream.h>
#include <c10/util/SmallVector.h>

#include <array>
#include <map>
#include <mutex>

namespace cu2cpp::pytorch {

class Blocks {
public:
  using Stats = c10::CachingDeviceAllocator::DeviceStats;

  /// Never destroyed, since tensors may be freed by static destructors.
  static Blocks &get();

  /// For the current device. Null for no bytes; throws OutOfMemoryError.
  void *take(size_t bytes, cudaStream_t stream);
  /// Returns false if `start` is not that of a block.
  bool giveBack(void *start);
  /// Keeps the block from being taken again before the work that `user` has when it is given back.
  void addUser(void *start, c10::cuda::CUDAStream user);
  /// Returns the blocks that are kept for reuse to the runtime.
  void releaseSpare();

  Stats stats(c10::DeviceIndex device);
  void resetStats(c10::DeviceIndex device, void (c10::CachingAllocator::Stat::*reset)());

private:
  /// Blocks of one kind can stand in for each other.
  struct Kind {
    size_t bytes;
    cudaStream_t stream;
    c10::DeviceIndex device;
    bool operator==(const Kind &) const = default;
  };
  struct KindHash {
    size_t operator()(const Kind &kind) const { return kind.bytes ^ uintptr_t(kind.stream); }
  };
  struct Block {
    Kind kind;
    size_t requested;
    c10::SmallVector<c10::cuda::CUDAStream, 0> users;
  };
  struct Account {
    c10::CachingAllocator::Stat blocks, bytes, requested, reserved;
  };

  Blocks();
  void *takeFromRuntime(const Kind &kind);
  static void returnToRuntime(void *start, const Kind &kind);
  void freeRetired(c10::DeviceIndex device, cudaStream_t stream);
  void tellProfiler(void *start, int64_t change, c10::DeviceIndex device) const;

  std::mutex mutex_; ///< Guards the rest, and is never held during a call of the runtime.
  ska::flat_hash_map<void *, Block> taken_;
  ska::flat_hash_map<Kind, std::vector<void *>, KindHash> spare_;
  size_t spareBytes_ = 0;
  /// Blocks that were given back under the checker, and are freed when their stream next takes one.
  std::map<std::pair<c10::DeviceIndex, cudaStream_t>, std::vector<std::pair<void *, Kind>>>
      retired_;
  std::array<Account, C10_COMPILE_TIME_MAX_GPUS> accounts_;
};

} // namespace cu2cpp::pytorch
