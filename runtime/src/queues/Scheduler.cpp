// The scheduler and its threads. One mutex guards all of it; tasks run outside the mutex.
#include "queues/Scheduler.h"

#include "errors/Errors.h"
#include "fibers/Fiber.h"
#include "observer/Observer.h"
#include "queues/DeviceOutput.h"
#include "queues/Queue.h"
#include "system/Immortal.h"
#include "system/Machine.h"
#include "system/Threads.h"

#include <boost/container/static_vector.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <utility>

namespace cu2cpp::runtime {
namespace {

using namespace std::chrono_literals;
using Clock = Queue::Clock;
using Lock = std::unique_lock<std::mutex>;

/// How long new work is left for a host to claim.
constexpr auto kRest = 200us;
/// While work keeps arriving a thread looks for it this often, so that a launch need wake nobody.
constexpr auto kWatchPeriod = 500us;
/// With every core busy, one more queue starts this often, since the running ones may wait for it.
constexpr auto kCrowdedPeriod = 1ms;
/// How long exit waits for running tasks. A kernel may be one that never ends.
constexpr auto kExitPatience = 2s;
/// As many kernels as a GPU runs at once.
constexpr int kMaxThreads = 128;
/// Bounds the memory of a host that launches faster than its kernels run.
constexpr uint64_t kMaxQueued = 4096;
/// Tasks taken from a queue for one turn of the mutex.
constexpr size_t kBatch = 64;
/// The due time of work that is not to rest.
constexpr Clock::time_point kNow;

thread_local bool insideTask = false;
thread_local TaskOrigin threadOrigin;

class Scheduler {
public:
  Lock lock() { return Lock(mutex_); }

  void append(const QueuePtr &queue, Queue::Entry entry) {
    const bool urgent = entry.task && entry.task->callsHostCode();
    queue->entries.push_back(std::move(entry));
    ++queue->submitted;
    if (queue->state == Queue::State::Idle) {
      queue->self = queue;
      busy_.push_back(*queue);
      settle(*queue, Clock::now() + kRest);
    }
    if (urgent)
      hurry();
  }

  void appendWait(const QueuePtr &queue, const Mark &mark) {
    if (mark.queue != queue && !isReached(mark))
      append(queue, {nullptr, mark});
  }

  /// Applies the legacy default stream's rule to whatever is appended next.
  void orderWithLegacy(const QueuePtr &queue) {
    if (const QueuePtr &legacy = queue->legacy) {
      if (std::exchange(queue->legacyAwaited, legacy->submitted) != legacy->submitted)
        appendWait(queue, {legacy, legacy->submitted});
      return;
    }
    if (!queue->isLegacy)
      return;
    for (Queue &other : busy_)
      if (other.legacy == queue &&
          std::exchange(other.awaitedByLegacy, other.submitted) != other.submitted)
        appendWait(queue, {other.self, other.submitted});
  }

  bool isIdle(const QueuePtr &queue) const {
    return std::ranges::all_of(busy_, [&](const Queue &other) {
      return (&other != queue.get() && other.legacy != queue) ||
             isReached({other.self, other.submitted});
    });
  }

  std::vector<Mark> endsOfDevice(int device) const {
    std::vector<Mark> ends;
    for (const Queue &queue : busy_)
      if (queue.origin.owner.device == device)
        ends.push_back({queue.self, queue.submitted});
    return ends;
  }

  void waitFor(const Mark &mark, Lock &lock) {
    while (!isReached(mark)) {
      Mark next = mark;
      while (next.queue->state == Queue::State::Blocked &&
             !isReached(next.queue->entries.front().awaited))
        next = Mark(next.queue->entries.front().awaited);
      Queue &queue = *next.queue;
      if (hostMayRun(queue)) {
        ready_.erase(ready_.iterator_to(queue));
        run(queue, next.position, /*onHost=*/true, lock);
      } else if (await(next)) {
        hurry();
        queue.progress.wait(lock);
      }
    }
  }

  void hurry() {
    if (ready_.empty() || std::max(ready_.front().due, ready_.back().due) == kNow)
      return;
    for (Queue &queue : ready_)
      queue.due = kNow;
    watcherCall_.notify_one();
  }

  /// Whether the system has refused even the first thread, so that no work starts by itself.
  bool hasNoThread() const { return shortOfThreads_ && threads_ == 0; }

  void stop() {
    Lock lock(mutex_);
    exiting_ = true;
    wakeHosts();
    stopped_.wait_for(lock, kExitPatience, [&] { return running_ == (insideTask ? 1 : 0); });
    flushDeviceOutput();
  }

  void forEachWaitingTask(const std::function<void(const Task &)> &visit) const {
    for (const Queue &queue : busy_) {
      // The task at `completed` is running. Its thread will start no later one.
      for (size_t i = queue.completed - queue.batchStart + 1; i < queue.batch.size(); ++i)
        if (queue.batch[i])
          visit(*queue.batch[i]);
      for (const Queue::Entry &entry : queue.entries)
        if (entry.task)
          visit(*entry.task);
    }
  }

private:
  bool hostsRunAll() const { return exiting_ || shortOfThreads_; }

  void wakeHosts() {
    for (Queue &queue : busy_)
      queue.progress.notify_all();
  }

  /// Work starts in the order in which it became ready, as programs that lack a dependency expect.
  bool hostMayRun(const Queue &queue) const {
    if (queue.state != Queue::State::Ready)
      return false;
    return hostsRunAll() ||
           (&ready_.front() == &queue && !queue.entries.front().task->callsHostCode());
  }

  /// Asks for wakeWaiters to be called at the mark. False if it has been reached meanwhile.
  static bool await(const Mark &mark) {
    mark.queue->firstAwaited = std::min(mark.queue->firstAwaited.load(), mark.position);
    return !isReached(mark);
  }

  /// Lets everyone who waits for the queue look again; those who must wait on will say so.
  void wakeWaiters(Queue &queue) {
    queue.firstAwaited = Queue::kNever;
    queue.progress.notify_all();
    woken_.insert(woken_.end(), queue.blocked.begin(), queue.blocked.end());
    queue.blocked.clear();
  }

  void settleWoken(Clock::time_point due) {
    // By index, because settling one may wake more.
    for (size_t i = 0; i < woken_.size(); ++i)
      settleOne(*woken_[i], due);
    woken_.clear();
  }

  /// Gives a queue that nobody is running the state that its next entry calls for, and likewise
  /// the queues that this releases. May destroy it.
  void settle(Queue &queue, Clock::time_point due) {
    woken_.push_back(&queue);
    settleWoken(due);
  }

  void settleOne(Queue &queue, Clock::time_point due) {
    while (!queue.entries.empty() && !queue.entries.front().task) {
      const Mark &awaited = queue.entries.front().awaited;
      if (!isReached(awaited) && await(awaited))
        break;
      queue.entries.pop_front();
      ++queue.completed;
    }
    if (queue.completed >= queue.firstAwaited)
      wakeWaiters(queue);
    else if (hostsRunAll()) // No thread of ours will come, so whoever waits must take it over.
      queue.progress.notify_all();

    if (queue.entries.empty()) {
      queue.state = Queue::State::Idle;
      busy_.erase(busy_.iterator_to(queue));
      const QueuePtr last = std::move(queue.self);
    } else if (queue.entries.front().task) {
      queue.state = Queue::State::Ready;
      queue.due = queue.entries.front().task->callsHostCode() ? kNow : due;
      ready_.push_back(queue);
      workArrived_ = true;
      summonWatcher();
      if (queue.due == kNow)
        watcherCall_.notify_one();
    } else {
      queue.state = Queue::State::Blocked;
      queue.entries.front().awaited.queue->blocked.push_back(&queue);
    }
  }

  /// Runs tasks of a queue taken off the ready list, until position `end` or a wait.
  void run(Queue &queue, uint64_t end, bool onHost, Lock &lock) {
    queue.state = Queue::State::Running;
    ++running_;
    threadOrigin = queue.origin;
    // A host goes on to claim what it releases. For a thread of ours nobody else will.
    const auto due = [&] { return onHost ? Clock::now() + kRest : kNow; };
    const auto mayRun = [&](const TaskPtr &task) {
      return task && (onHost ? hostsRunAll() || !task->callsHostCode() : !exiting_);
    };
    for (;;) {
      boost::container::static_vector<TaskPtr, kBatch> batch;
      while (batch.size() < std::min<uint64_t>(kBatch, end - queue.completed) &&
             !queue.entries.empty() && mayRun(queue.entries.front().task)) {
        batch.push_back(std::move(queue.entries.front().task));
        queue.entries.pop_front();
      }
      if (batch.empty())
        break;
      queue.batch = {batch.data(), batch.size()};
      queue.batchStart = queue.completed;
      lock.unlock();
      size_t done = 0;
      while (done < batch.size() && (onHost || !exiting_)) {
        execute(std::move(batch[done++]));
        publishToSanitizer(&queue);
        if (++queue.completed >= queue.firstAwaited) {
          const std::lock_guard guard(mutex_);
          wakeWaiters(queue);
          settleWoken(due());
        }
      }
      lock.lock();
      queue.batch = {};
      for (size_t i = batch.size(); i > done; --i) // Exit cut the batch short.
        queue.entries.push_front({std::move(batch[i - 1]), {}});
    }
    --running_;
    settle(queue, queue.entries.empty() ? kNow : due());
    if (exiting_)
      stopped_.notify_all();
  }

  static void execute(TaskPtr task) {
    // The thread may be a host's, whose last error is not the task's to see or change.
    const cudaError_t hostError = exchangeLastError(cudaSuccess);
    insideTask = true;
    if (stickyError() == cudaSuccess)
      task->run();
    else
      task->skip();
    task.reset();
    insideTask = false;
    exchangeLastError(hostError);
  }

  /// Sees to it that one thread is, or will soon be, watching the ready list.
  void summonWatcher() {
    if (watched_ || exiting_)
      return;
    if (spareThreads_ > 0) {
      --spareThreads_;
      ++summonses_;
      spareCall_.notify_one();
    } else if (threads_ < kMaxThreads) {
      shortOfThreads_ = !startThread([this] { work(); });
      if (shortOfThreads_)
        return wakeHosts();
      ++threads_;
    } else {
      return;
    }
    watched_ = true;
  }

  /// Returns the next queue to start, or null once no work has arrived for a while.
  Queue *watch(Lock &lock) {
    while (!exiting_) {
      if (ready_.empty()) {
        if (!std::exchange(workArrived_, false))
          break;
        watcherCall_.wait_for(lock, kWatchPeriod);
        continue;
      }
      Queue &queue = ready_.front();
      const auto start =
          running_ < workerCount() ? queue.due : std::max(queue.due, lastStart_ + kCrowdedPeriod);
      const auto now = Clock::now();
      if (now >= start) {
        lastStart_ = now;
        ready_.pop_front();
        return &queue;
      }
      watcherCall_.wait_until(lock, start);
    }
    return nullptr;
  }

  /// A thread of the scheduler's. It starts as the watcher.
  [[noreturn]] void work() {
    Lock lock(mutex_);
    for (;;) {
      Queue *queue = watch(lock);
      watched_ = false;
      while (queue) {
        if (!ready_.empty())
          summonWatcher();
        run(*queue, Queue::kNever, /*onHost=*/false, lock);
        queue = nullptr;
        if (!exiting_ && !ready_.empty() && ready_.front().due == kNow) {
          queue = &ready_.front();
          ready_.pop_front();
          lastStart_ = Clock::now();
        } else if (!watched_ && !exiting_) {
          watched_ = true;
          queue = watch(lock);
          watched_ = false;
        }
      }
      ++spareThreads_;
      spareCall_.wait(lock, [&] { return summonses_ > 0; });
      --summonses_;
    }
  }

  std::mutex mutex_;
  QueueList<&Queue::busyHook> busy_;
  QueueList<&Queue::readyHook> ready_;
  std::vector<Queue *> woken_;

  int threads_ = 0, spareThreads_ = 0, summonses_ = 0, running_ = 0;
  bool watched_ = false, workArrived_ = false;
  bool shortOfThreads_ = false; ///< The latest attempt to start one failed.
  std::atomic<bool> exiting_ = false;
  Clock::time_point lastStart_;
  std::condition_variable watcherCall_, spareCall_, stopped_;
};

} // namespace

QueuePtr makeLegacyQueue(TaskOrigin origin) {
  QueuePtr queue = makeQueue(origin, nullptr);
  queue->isLegacy = true;
  return queue;
}

QueuePtr makeQueue(TaskOrigin origin, QueuePtr legacy) {
  auto queue = std::make_shared<Queue>();
  queue->origin = origin;
  queue->legacy = std::move(legacy);
  if (observer)
    observer->queueMade(queue.get(), queue->legacy.get());
  return queue;
}

Mark submit(const QueuePtr &queue, TaskPtr task) {
  auto &scheduler = immortal<Scheduler>();
  Lock lock = scheduler.lock();
  if (queue->submitted - queue->completed >= kMaxQueued && !insideTask)
    scheduler.waitFor({queue, queue->submitted - kMaxQueued / 2}, lock);
  scheduler.orderWithLegacy(queue);
  if (observer) {
    observer->orderedWithLegacy({queue, queue->submitted + 1});
    task = observer->submitting({queue, queue->submitted + 1}, std::move(task));
  }
  scheduler.append(queue, {std::move(task), {}});
  Mark done = {queue, queue->submitted};
  if (scheduler.hasNoThread() && !insideTask)
    scheduler.waitFor(done, lock);
  return done;
}

void submitWait(const QueuePtr &queue, const Mark &mark) {
  auto &scheduler = immortal<Scheduler>();
  const Lock lock = scheduler.lock();
  scheduler.appendWait(queue, mark);
  if (observer)
    observer->waitSubmitted({queue, queue->submitted}, mark);
}

Mark endOf(const QueuePtr &queue) {
  auto &scheduler = immortal<Scheduler>();
  const Lock lock = scheduler.lock();
  scheduler.orderWithLegacy(queue);
  if (observer)
    observer->orderedWithLegacy({queue, queue->submitted});
  return {queue, queue->submitted};
}

Mark ownEndOf(const QueuePtr &queue) {
  const Lock lock = immortal<Scheduler>().lock();
  return {queue, queue->submitted};
}

bool isIdle(const QueuePtr &queue) {
  auto &scheduler = immortal<Scheduler>();
  const Lock lock = scheduler.lock();
  receiveFromSanitizer(queue.get());
  return scheduler.isIdle(queue);
}

std::vector<Mark> endsOfDevice(int device) {
  auto &scheduler = immortal<Scheduler>();
  const Lock lock = scheduler.lock();
  return scheduler.endsOfDevice(device);
}

bool isReached(const Mark &mark) {
  if (mark.queue && mark.queue->completed < mark.position)
    return false;
  receiveFromSanitizer(mark.queue.get());
  return true;
}

void waitFor(const Mark &mark) {
  auto &scheduler = immortal<Scheduler>();
  Lock lock = scheduler.lock();
  scheduler.waitFor(mark, lock);
}

void hurry() {
  auto &scheduler = immortal<Scheduler>();
  const Lock lock = scheduler.lock();
  scheduler.hurry();
}

bool isInsideTask() { return insideTask; }

TaskOrigin runningOrigin() { return threadOrigin; }

bool startTaskThread(TaskOrigin origin, std::function<void()> part) {
  return startThread([origin, part = std::move(part)] {
    insideTask = true;
    threadOrigin = origin;
    part();
  });
}

void stopScheduler() { immortal<Scheduler>().stop(); }

void forEachWaitingTask(const std::function<void(const Task &)> &visit) {
  auto &scheduler = immortal<Scheduler>();
  const Lock lock = scheduler.lock();
  scheduler.forEachWaitingTask(visit);
}

} // namespace cu2cpp::runtime
