// Runs the threads of one block on fibers. Everything here happens on one OS thread.
#pragma once

#include "execution/SharedStorage.h"
#include "execution/Warp.h"
#include "fibers/Fiber.h"

#include <span>
#include <vector>

namespace cu2cpp::runtime {

class Grid;

/// The CUDA thread whose fiber is running on this OS thread, if any.
extern CU2CPP_API __attribute__((tls_model("initial-exec"))) __thread Thread *runningThread;

/// A thread runs until it has to wait; then comes the lowest ready lane of its warp, and when there
/// is none, the next warp. A fiber whose thread returns goes on to the next new thread, so threads
/// that never wait share one fiber and cost no switch.
class Block {
public:
  enum class State { Finished, Spinning, AtGridBarrier, Deadlocked };

  /// A GPU gives a thread at most 512 KiB; the rest is for the C library and unoptimised code.
  static constexpr size_t kStackBytes = size_t(704) << 10;

  /// `scheduler` is the fiber that calls resume(). The body of the pool's fibers is runThreads.
  Block(Fiber &scheduler, FiberPool &fibers) : scheduler_(scheduler), fibers_(fibers) {}
  [[noreturn]] static void runThreads();

  /// Makes this the block of `grid` with this linear index, with no thread started.
  void start(Grid &grid, uint64_t linearIndex);

  /// Runs threads until none can go on without something from outside the block.
  State resume();

  // The running thread's ways to wait; cooperation.h and warp.h give their rules.
  void waitAtBarrier(Thread &self);
  int countAtBarrier(Thread &self, bool vote);
  void waitAtGridBarrier(Thread &self);
  void waitAtNamedBarrier(Thread &self, unsigned id, unsigned threads);
  uint64_t request(Thread &self, WarpRequest request, uint64_t value);
  Lanes converge(Thread &self, unsigned position);
  void yield(Thread &self);

  uint3 index() const { return index_; }
  unsigned liveThreads() const { return live_; }
  std::span<const Warp> warps() const { return warps_; }
  std::span<const Thread> threads() const { return threads_; }
  const SharedStorage &shared() const { return shared_; }

private:
  void arrangeThreads(dim3 size);
  Thread *takeNext(Warp &warp);
  Thread *takeFromLaterWarp(Warp &first);
  Thread *arriveAtBarrier(Thread &self);
  Thread *completeBarrier();
  Thread *retire(Thread &self);
  void releaseAll();
  void releaseNamedBarrier(unsigned id);
  void enter(Thread &next, Fiber &from);
  void enterNew(Thread &next, Fiber &from);
  void suspend(Thread &self, Thread *next);

  static constexpr unsigned kNamedBarriers = 64;
  struct NamedBarrier {
    uint16_t arrived, expected; ///< 0 expects every live thread.
  };

  unsigned live_ = 0;
  unsigned arrived_ = 0;
  int votes_ = 0;
  int countedVotes_ = 0; ///< At the latest barrier that completed.
  bool barrierIsForGrid_ = false;
  bool usesNamedBarriers_ = false;
  uint64_t gridPhase_ = 0;
  Fiber &scheduler_;
  FiberPool &fibers_;
  Grid *grid_ = nullptr;
  void (*runThread_)(const void *) = nullptr;
  const void *arguments_ = nullptr;
  uint3 index_ = {};
  dim3 size_ = {0, 0, 0};
  std::vector<Warp> warps_;
  std::vector<Thread> threads_;
  std::array<NamedBarrier, kNamedBarriers> namedBarriers_ = {};
  SharedStorage shared_;
};

} // namespace cu2cpp::runtime
