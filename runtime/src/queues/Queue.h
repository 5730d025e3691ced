// The inside of a queue, which only the scheduler sees. Its mutex guards all that is not atomic.
#pragma once

#include "queues/Scheduler.h"

#include <boost/intrusive/list.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <span>

namespace cu2cpp::runtime {

struct Queue {
  using Clock = std::chrono::steady_clock;
  using ListHook = boost::intrusive::list_member_hook<>;
  static constexpr uint64_t kNever = UINT64_MAX;

  enum class State { Idle, Ready, Running, Blocked };

  /// A task, or else a wait.
  struct Entry {
    TaskPtr task;
    Mark awaited;
  };

  TaskOrigin origin;
  bool isLegacy = false;
  QueuePtr legacy;
  uint64_t legacyAwaited = 0;   ///< How much of the legacy queue this one is ordered after.
  uint64_t awaitedByLegacy = 0; ///< How much of this one the legacy queue is ordered after.

  State state = State::Idle;
  QueuePtr self; ///< Keeps the queue alive while it has work.
  ListHook busyHook, readyHook;
  Clock::time_point due; ///< When its rest ends, if it is ready.

  std::deque<Entry> entries;
  /// The tasks that the running thread has taken from `entries`, and the position before the first.
  std::span<const TaskPtr> batch;
  uint64_t batchStart = 0;
  uint64_t submitted = 0;
  std::atomic<uint64_t> completed = 0;

  std::atomic<uint64_t> firstAwaited = kNever; ///< The earliest position that anyone waits for.
  std::vector<Queue *> blocked;
  std::condition_variable progress;
};

template <Queue::ListHook Queue::*Hook>
using QueueList =
    boost::intrusive::list<Queue, boost::intrusive::member_hook<Queue, Queue::ListHook, Hook>>;

} // namespace cu2cpp::runtime
