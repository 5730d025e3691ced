// One run of a launch: which blocks are left, how it has gone, and what it has launched.
#pragma once

#include "execution/Children.h"
#include "execution/Form.h"
#include "execution/Launch.h"
#include "queues/DeviceCaller.h"

#include <atomic>
#include <string_view>

namespace cu2cpp::runtime {

/// Consecutive blocks, by linear index.
struct BlockRange {
  uint64_t first = 0, count = 0;
};

/// Once divide() has been called, any number of workers may use a grid at once.
class Grid final : public DeviceCaller {
public:
  explicit Grid(const Launch &launch);

  const Launch &launch() const { return launch_; }
  /// The form of the kernel that needs no fibers, or null.
  RunBlocks runBlocks() const { return form_.runBlocks; }
  const Form &form() const { return form_; }
  uint64_t blockCount() const { return blockCount_; }
  uint3 blockIndex(uint64_t linearIndex) const;

  /// Says how many workers may come. With `inShares`, each starts on a share of its own, the same
  /// in every launch, so that its data is still in its cache.
  void divide(unsigned workers, bool inShares);
  unsigned workers() const { return workers_; }

  /// The next blocks for the worker in this seat; none if all are taken or the grid has failed.
  /// Blocks that may wait for each other are given out singly and in order.
  BlockRange claim(unsigned seat);
  bool hasUnclaimedBlocks();

  /// Counts a block in at the grid's barrier, and returns the phase to pass to barrierHasOpened().
  uint64_t arriveAtBarrier();
  bool barrierHasOpened(uint64_t phase) const;
  void noteBlocksFinished(uint64_t count) { finishedBlocks_ += count; }
  uint64_t blocksDone() const { return finishedBlocks_; }
  /// Whether the barrier that a block waits at has lost a block for good.
  bool barrierCanNeverOpen(uint64_t phase) const;

  /// The first failure counts, and only its message is written to stderr.
  void fail(cudaError_t status, std::string_view message);
  cudaError_t status() const { return status_.load(std::memory_order_relaxed); }

  /// Has the blocks given out in order, so many at a time, for a run that the observer may undo. A
  /// failure of such a run prints nothing.
  void speculate(uint64_t blocksInClaim) { speculativeClaim_ = blocksInClaim; }
  bool isSpeculative() const { return speculativeClaim_.load(std::memory_order_relaxed) != 0; }
  void stopSpeculating() { status_ = cudaErrorLaunchFailure; }
  /// Forgets a speculative run, once its workers have gone.
  void startOver() {
    speculativeClaim_ = finishedBlocks_ = 0;
    status_ = cudaSuccess;
  }

  cudaError_t enqueueChild(TaskPtr task, cudaStream_t stream) override;
  cudaError_t waitForChildren() override;
  Children &children() { return children_; }

private:
  struct Share {
    uint64_t next, end;
    char keepsNeighboursOffTheCacheLine[112];
  };

  BlockRange claimFrom(Share &share) const;

  const Launch &launch_;
  Form form_;
  uint64_t blockCount_;
  unsigned workers_ = 1;
  uint64_t smallestClaim_ = 1, largestClaim_ = 1;
  std::atomic<uint64_t> speculativeClaim_ = 0;
  std::atomic<cudaError_t> status_ = cudaSuccess;
  boost::container::small_vector<Share, 1> shares_;
  std::atomic<uint64_t> arrivals_ = 0, finishedBlocks_ = 0;
  Children children_;
};

/// Call only from device code.
inline Grid &currentGrid() { return static_cast<Grid &>(*runningGrid); }

} // namespace cu2cpp::runtime
