// Deals out the blocks of a grid, and keeps what they share.
#include "execution/Grid.h"

#include "errors/Errors.h"
#include "execution/Running.h"
#include "fibers/Fiber.h"
#include "observer/Observer.h"

#include <algorithm>
#include <cstdio>
#include <cuda_runtime.h>

namespace cu2cpp::runtime {

Grid::Grid(const Launch &launch)
    : launch_(launch), form_(chooseForm(launch)), blockCount_(launch.shape().blockCount()) {
  if (const std::string objection = objectionTo(form_, launch); !objection.empty())
    fail(cudaErrorLaunchFailure, objection);
}

uint3 Grid::blockIndex(uint64_t linearIndex) const {
  const dim3 size = launch_.shape().grid;
  if (linearIndex < size.x)
    return {unsigned(linearIndex), 0, 0};
  const uint64_t row = linearIndex / size.x;
  return {unsigned(linearIndex % size.x), unsigned(row % size.y), unsigned(row / size.y)};
}

void Grid::divide(unsigned workers, bool inShares) {
  // Claims shrink from a quarter of a share, so that workers finish together.
  constexpr uint64_t kFewestClaims = 4, kMostClaims = 32;
  workers_ = workers;
  const bool inOrder = runBlocks() != nullptr
                           ? form_.waitsForBlocks
                           : launch_.kernel().mayWaitForBlocks || launch_.shape().cooperative;
  if (!inOrder) {
    const uint64_t share = blockCount_ / workers;
    largestClaim_ = workers == 1 ? share : std::max<uint64_t>(share / kFewestClaims, 1);
    smallestClaim_ =
        workers == 1 || !inShares ? largestClaim_ : std::max<uint64_t>(share / kMostClaims, 1);
  }
  if (showsProgress()) { // Which counts whole claims.
    constexpr uint64_t kFewestSteps = 16, kFewestBlocksInStep = 64;
    largestClaim_ =
        std::min(largestClaim_, std::max(blockCount_ / kFewestSteps, kFewestBlocksInStep));
    smallestClaim_ = std::min(smallestClaim_, largestClaim_);
  }
  const unsigned count = inShares && !inOrder && !isSpeculative() ? workers : 1;
  shares_.resize(count, boost::container::default_init);
  uint64_t next = 0;
  for (unsigned i = 0; i < count; ++i) {
    shares_[i].next = next;
    shares_[i].end = next += (blockCount_ - next) / (count - i);
  }
}

BlockRange Grid::claimFrom(Share &share) const {
  const std::atomic_ref next(share.next);
  uint64_t first = next.load(std::memory_order_relaxed);
  while (first < share.end) {
    const uint64_t left = share.end - first;
    const uint64_t wanted = isSpeculative() ? speculativeClaim_.load()
                                            : std::clamp(left / 3, smallestClaim_, largestClaim_);
    const uint64_t count = std::min(wanted, left);
    if (next.compare_exchange_weak(first, first + count, std::memory_order_relaxed))
      return {first, count};
  }
  return {};
}

BlockRange Grid::claim(unsigned seat) {
  if (status() != cudaSuccess)
    return {};
  for (size_t i = 0; i < shares_.size(); ++i)
    if (const BlockRange range = claimFrom(shares_[(seat + i) % shares_.size()]); range.count != 0)
      return range;
  return {};
}

bool Grid::hasUnclaimedBlocks() {
  return status() == cudaSuccess && std::ranges::any_of(shares_, [](Share &share) {
           return std::atomic_ref(share.next).load(std::memory_order_relaxed) < share.end;
         });
}

uint64_t Grid::arriveAtBarrier() {
  publishToSanitizer(&arrivals_);
  return arrivals_++ / blockCount_;
}

bool Grid::barrierHasOpened(uint64_t phase) const {
  if (arrivals_ / blockCount_ <= phase)
    return false;
  receiveFromSanitizer(&arrivals_);
  return true;
}

bool Grid::barrierCanNeverOpen(uint64_t phase) const {
  // In this order: a block may have finished because the barrier has just opened.
  return finishedBlocks_ != 0 && !barrierHasOpened(phase);
}

void Grid::fail(cudaError_t status, std::string_view message) {
  cudaError_t expected = cudaSuccess;
  if (status_.compare_exchange_strong(expected, status) && !isSpeculative())
    std::fwrite(message.data(), 1, message.size(), stderr);
}

cudaError_t Grid::enqueueChild(TaskPtr task, cudaStream_t stream) {
  if (observer != nullptr)
    observer->childQueued(*task);
  children_.add(std::move(task), stream == cudaStreamTailLaunch);
  return cudaSuccess;
}

cudaError_t Grid::waitForChildren() {
  children_.runNow();
  return status() != cudaSuccess ? status() : stickyError();
}

} // namespace cu2cpp::runtime
