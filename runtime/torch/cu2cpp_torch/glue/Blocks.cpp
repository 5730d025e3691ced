#include "Blocks.h"

#include "Checking.h"
#include "Streams.h"

#include <c10/cuda/CUDAGuard.h>

#include <pthread.h>

namespace cu2cpp::pytorch {
namespace {

/// The runtime reuses memory too, but its calls cost more than a small operator does.
constexpr size_t kGranule = 512, kLargestSpare = 1 << 20, kMostSpareBytes = 256 << 20;

/// Its errors are ignored: it runs in destructors, also after a fault, a fork or the start of exit.
void orderAfter(cudaStream_t stream, c10::cuda::CUDAStream user) {
  const c10::cuda::CUDAGuard guard(user.device_index());
  cudaEvent_t event = nullptr;
  C10_CUDA_IGNORE_ERROR(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  C10_CUDA_IGNORE_ERROR(cudaEventRecord(event, user));
  C10_CUDA_IGNORE_ERROR(cudaStreamWaitEvent(stream, event));
  C10_CUDA_IGNORE_ERROR(cudaEventDestroy(event));
}

} // namespace

Blocks &Blocks::get() {
  static auto *const blocks = new Blocks;
  return *blocks;
}

Blocks::Blocks() {
  // The workers of a DataLoader are forked, and free memory.
  const auto unlock = [] { get().mutex_.unlock(); };
  pthread_atfork([] { get().mutex_.lock(); }, unlock, unlock);
}

void *Blocks::takeFromRuntime(const Kind &kind) {
  void *start = nullptr;
  // The checker learns nothing of memory that a pool hands straight on.
  const auto attempt = [&] {
    return isChecking() ? cudaMalloc(&start, kind.bytes)
                        : cudaMallocAsync(&start, kind.bytes, kind.stream);
  };
  cudaError_t status = attempt();
  if (status == cudaErrorMemoryAllocation) {
    C10_CUDA_CLEAR_ERROR();
    releaseSpare();
    c10::cuda::device_synchronize();
    status = attempt();
  }
  if (status == cudaErrorMemoryAllocation) {
    C10_CUDA_CLEAR_ERROR();
    size_t free = 0, total = 0;
    C10_CUDA_CHECK(cudaMemGetInfo(&free, &total));
    using c10::CachingAllocator::format_size;
    TORCH_CHECK_WITH(OutOfMemoryError, false, "CUDA out of memory. Tried to allocate ",
                     format_size(kind.bytes), ", and ", format_size(free), " of ",
                     format_size(total), " are free. CU2CPP_MEMORY sets the total.");
  }
  C10_CUDA_CHECK(status);
  noteTensorMemory(start);
  return start;
}

void Blocks::returnToRuntime(void *start, const Kind &kind) {
  const c10::cuda::CUDAGuard guard(kind.device);
  // An external stream may have been destroyed by now.
  if (cudaFreeAsync(start, kind.stream) != cudaSuccess) {
    C10_CUDA_CLEAR_ERROR();
    C10_CUDA_IGNORE_ERROR(cudaFree(start));
  }
}

void Blocks::freeRetired(c10::DeviceIndex device, cudaStream_t stream) {
  std::unique_lock lock(mutex_);
  const auto retired = std::exchange(retired_[{device, stream}], {});
  lock.unlock();
  for (const auto &[start, kind] : retired)
    returnToRuntime(start, kind);
}

void Blocks::tellProfiler(void *start, int64_t change, c10::DeviceIndex device) const {
  const Account &account = accounts_[device];
  c10::reportMemoryUsageToProfiler(start, change, account.bytes.current, account.reserved.current,
                                   {c10::kCUDA, device});
}

void *Blocks::take(size_t bytes, cudaStream_t stream) {
  if (bytes == 0)
    return nullptr;
  const size_t granule = isChecking() ? 1 : kGranule;
  const Kind kind{(bytes + granule - 1) / granule * granule, stream, c10::cuda::current_device()};
  Account &account = accounts_[kind.device];
  if (isChecking())
    freeRetired(kind.device, stream);
  void *start = nullptr;
  std::unique_lock lock(mutex_);
  if (const auto spare = spare_.find(kind); spare != spare_.end() && !spare->second.empty()) {
    start = spare->second.back();
    spare->second.pop_back();
    spareBytes_ -= kind.bytes;
  } else {
    lock.unlock();
    start = takeFromRuntime(kind);
    lock.lock();
    account.reserved.increase(kind.bytes);
  }
  taken_.emplace(start, Block{kind, bytes, {}});
  account.blocks.increase(1);
  account.bytes.increase(kind.bytes);
  account.requested.increase(bytes);
  tellProfiler(start, int64_t(kind.bytes), kind.device);
  return start;
}

bool Blocks::giveBack(void *start) {
  std::unique_lock lock(mutex_);
  const auto found = taken_.find(start);
  if (found == taken_.end())
    return false;
  const Block block = std::move(found->second);
  taken_.erase(found);
  Account &account = accounts_[block.kind.device];
  account.blocks.decrease(1);
  account.bytes.decrease(block.kind.bytes);
  account.requested.decrease(block.requested);
  tellProfiler(start, -int64_t(block.kind.bytes), block.kind.device);
  if (block.users.empty() && block.kind.bytes <= kLargestSpare && !isChecking()) {
    spare_[block.kind].push_back(start);
    const bool isFull = (spareBytes_ += block.kind.bytes) > kMostSpareBytes;
    lock.unlock();
    if (isFull)
      releaseSpare();
    return true;
  }
  account.reserved.decrease(block.kind.bytes);
  lock.unlock();
  for (const c10::cuda::CUDAStream user : block.users)
    orderAfter(block.kind.stream ? block.kind.stream : cudaStreamLegacy, user);
  // With one stream there is no race, and freeing at once finds more dangling pointers.
  if (isChecking() && hasSideStreams()) {
    lock.lock();
    retired_[{block.kind.device, block.kind.stream}].emplace_back(start, block.kind);
  } else {
    returnToRuntime(start, block.kind);
  }
  return true;
}

void Blocks::addUser(void *start, c10::cuda::CUDAStream user) {
  const std::lock_guard lock(mutex_);
  // Memory that is not a block, such as that of from_blob(), is its owner's concern.
  if (const auto found = taken_.find(start); found != taken_.end())
    if (auto &users = found->second.users; std::ranges::count(users, user) == 0)
      users.push_back(user);
}

void Blocks::releaseSpare() {
  std::unique_lock lock(mutex_);
  const auto spare = std::exchange(spare_, {});
  const auto retired = std::exchange(retired_, {});
  spareBytes_ = 0;
  for (const auto &[kind, starts] : spare)
    accounts_[kind.device].reserved.decrease(kind.bytes * starts.size());
  lock.unlock();
  for (const auto &[kind, starts] : spare)
    for (void *start : starts)
      returnToRuntime(start, kind);
  // As in PyTorch, this waits for the device, so it races with no stream.
  for (const auto &[owner, blocks] : retired) {
    const c10::cuda::CUDAGuard guard(owner.first);
    for (const auto &[start, kind] : blocks)
      C10_CUDA_CHECK(cudaFree(start));
  }
}

Blocks::Stats Blocks::stats(c10::DeviceIndex device) {
  constexpr auto kAll = size_t(c10::CachingAllocator::StatType::AGGREGATE);
  const std::lock_guard lock(mutex_);
  const Account &account = accounts_.at(device);
  Stats stats;
  stats.allocation[kAll] = stats.active[kAll] = account.blocks;
  stats.allocated_bytes[kAll] = stats.active_bytes[kAll] = account.bytes;
  stats.requested_bytes[kAll] = account.requested;
  stats.reserved_bytes[kAll] = account.reserved;
  return stats;
}

void Blocks::resetStats(c10::DeviceIndex device, void (c10::CachingAllocator::Stat::*reset)()) {
  const std::lock_guard lock(mutex_);
  Account &account = accounts_.at(device);
  for (auto *stat : {&account.blocks, &account.bytes, &account.requested, &account.reserved})
    (stat->*reset)();
}

} // namespace cu2cpp::pytorch
