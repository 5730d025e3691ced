// Advances the grid's clock at each synchronisation, and keeps its releases.
#include "checking/Ordering.h"

#include <utility>

namespace cu2cpp::runtime::checker {
namespace {

// The units that a release may cover are numbered: the threads, then the warps, then the block.
constexpr unsigned kFirstWarpUnit = 1024, kBlockUnit = kFirstWarpUnit + 32;
constexpr size_t kScopes = 2;

uint64_t keyOf(ActorId block, unsigned unit, size_t scope) {
  return (uint64_t(block) << 32 | unit << 1) + scope;
}

} // namespace

void Ordering::startBlock(BlockOrder &block, ActorId id, unsigned threads) const {
  std::vector<ThreadOrder> kept = std::move(block.threads);
  if (block.threadsNeedClearing)
    kept.clear();
  kept.resize(threads);
  block = {.id = id, .barrierStamp = stampOf(id, 0), .threads = std::move(kept)};
}

void Ordering::barrier(BlockOrder &block) {
  block.lastBarrier = ++now_;
  block.barrierStamp = stampOf(block.id, now_);
  block.horizon = block.highestThreadHorizon;
  for (size_t scope = 0; scope < kScopes; ++scope)
    if (std::exchange(block.hasFence[scope], false))
      block.fencedBarrier[scope] = now_;
}

void Ordering::gridBarrier(bool isLastBlock) {
  if (isLastBlock)
    lastGridBarrier_ = ++now_;
}

void Ordering::warpSync(BlockOrder &block, unsigned firstThread, Lanes lanes) {
  block.lastWarpSync = ++now_;
  ThreadOrder merged;
  forEachLane(lanes, [&](unsigned lane) {
    const ThreadOrder &thread = block.threads[firstThread + lane];
    if (lanes != ~Lanes(0))
      std::ranges::transform(merged.laneTimes, thread.laneTimes, merged.laneTimes.begin(),
                             std::ranges::max);
    merged.laneTimes[lane] = now_;
    merged.horizon = std::max(merged.horizon, thread.horizon);
    for (size_t scope = 0; scope < kScopes; ++scope)
      if (thread.fences[scope].ownTime > thread.lastWarpSync)
        merged.fences[scope].warpTime = now_;
  });
  forEachLane(lanes, [&](unsigned lane) {
    ThreadOrder &thread = block.threads[firstThread + lane];
    thread.laneTimes = merged.laneTimes;
    thread.horizon = merged.horizon;
    thread.lastWarpSync = now_;
    for (size_t scope = 0; scope < kScopes; ++scope)
      thread.fences[scope].warpTime =
          std::max(thread.fences[scope].warpTime, merged.fences[scope].warpTime);
  });
}

void Ordering::fence(BlockOrder &block, unsigned thread, Scope scope) {
  ThreadOrder &order = block.threads[thread];
  ++now_;
  hasFences_ = true;
  // A fence passes on what the thread has acquired from others of its block.
  const bool hasAcquired = std::max(order.horizon, block.horizon) != 0 && scope == Scope::Device;
  const uint32_t blockTime = std::max(block.lastBarrier, hasAcquired ? block.releasedInBlock : 0);
  for (size_t covered = 0; covered <= size_t(scope); ++covered) {
    order.fences[covered] = {now_, order.lastWarpSync, blockTime};
    block.hasFence[covered] = true;
  }
  block.threadsNeedClearing = true;
}

void Ordering::release(BlockOrder &block, unsigned thread, uintptr_t address) {
  if (!hasFences_)
    return;
  const uint64_t number = releaseCount_ + 1;
  const auto cover = [&](unsigned unit, size_t scope, uint32_t time) {
    if (time == 0)
      return;
    releaseCount_ = number;
    std::vector<Release> &list = releases_[keyOf(block.id, unit, scope)];
    if (list.empty() || list.back().time < time)
      list.push_back({time, number});
  };
  for (size_t scope = 0; scope < kScopes; ++scope) {
    const FenceCover &fence = block.threads[thread].fences[scope];
    cover(thread, scope, fence.ownTime);
    cover(kFirstWarpUnit + thread / kWarpSize, scope, fence.warpTime);
    cover(kBlockUnit, scope, std::max(fence.blockTime, block.fencedBarrier[scope]));
  }
  if (const auto &[narrow, wide] = block.threads[thread].fences; narrow.ownTime > wide.ownTime)
    block.releasedInBlock = std::max(block.releasedInBlock, narrow.ownTime);
  if (releaseCount_ == number)
    lastReleaseAt_[address] = number;
}

void Ordering::acquire(BlockOrder &block, unsigned thread, uintptr_t address) {
  if (releaseCount_ == 0)
    return;
  if (const auto found = lastReleaseAt_.find(address); found != lastReleaseAt_.end()) {
    uint64_t &horizon = block.threads[thread].horizon;
    horizon = std::max(horizon, found->second);
    block.highestThreadHorizon = std::max(block.highestThreadHorizon, horizon);
    block.threadsNeedClearing = true;
  }
}

bool Ordering::wasAcquired(Record record, uintptr_t address, const BlockOrder &block,
                           unsigned thread) const {
  record.time = 0; // It came after the fence, and so after all that the release covers.
  return !record.is(Manner::Plain) && lastReleaseAt_.contains(address) &&
         wasReleased(record, block, thread);
}

bool Ordering::wasReleased(const Record &record, const BlockOrder &block, unsigned thread) const {
  const uint64_t horizon = std::max(block.horizon, block.threads[thread].horizon);
  const Scope scope = record.actor == block.id ? Scope::Block : Scope::Device;
  const std::array<unsigned, 3> units = {record.thread, kFirstWarpUnit + record.thread / kWarpSize,
                                         kBlockUnit};
  return horizon != 0 && std::ranges::any_of(units, [&](unsigned unit) {
           const auto list = releases_.find(keyOf(record.actor, unit, size_t(scope)));
           if (list == releases_.end())
             return false;
           const auto first =
               std::ranges::upper_bound(list->second, record.time, {}, &Release::time);
           return first != list->second.end() && first->number <= horizon;
         });
}

} // namespace cu2cpp::runtime::checker
