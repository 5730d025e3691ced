// Runs queues of tasks, each in order, and lets queues and hosts wait for one another.
//
// Handing a task to another thread and back costs more than a small kernel does. So new work rests
// for a moment first, and a host that comes to wait for it in that time runs it itself. Otherwise
// a thread of the scheduler's takes it. Nobody spins, and a queue that waits holds no thread.
#pragma once

#include "queues/Owner.h"
#include "queues/Task.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace cu2cpp::runtime {

struct Queue;
using QueuePtr = std::shared_ptr<Queue>;

/// A point in a queue, which is reached when everything submitted before it is done. A mark with
/// no queue has always been reached.
struct Mark {
  QueuePtr queue;
  uint64_t position = 0;
};

/// Whose work a queue holds.
struct TaskOrigin {
  Owner owner;
  unsigned long long stream = 0; ///< Its id.
};

QueuePtr makeLegacyQueue(TaskOrigin origin);

/// Makes a queue. If `legacy` is given, each of the two waits for the other's earlier work, which
/// is the rule between a blocking stream and the legacy default stream.
QueuePtr makeQueue(TaskOrigin origin, QueuePtr legacy);

/// Appends a task. If the queue has grown long, first waits for some of it to be done.
Mark submit(const QueuePtr &queue, TaskPtr task);

/// Holds the queue's later tasks back until `mark` is reached.
void submitWait(const QueuePtr &queue, const Mark &mark);

/// The point after all the work that a task submitted now would follow.
Mark endOf(const QueuePtr &queue);

/// The point after the queue's own work, whatever the legacy queue has been given since.
Mark ownEndOf(const QueuePtr &queue);

/// Stands for work that has no effect here. Like any other, it orders a blocking stream's queue
/// with the legacy one.
inline void submitNothing(const QueuePtr &queue) { endOf(queue); }

/// Whether the queue has no work left, nor, for a legacy one, its blocking streams. Orders nothing.
bool isIdle(const QueuePtr &queue);

/// The ends of the device's queues that have work, oldest first.
std::vector<Mark> endsOfDevice(int device);

bool isReached(const Mark &mark);

/// Returns once the mark is reached. May run the tasks before it on the calling thread.
void waitFor(const Mark &mark);

/// Starts resting work at once, for a host that polls and so will not run it.
void hurry();

/// Whether the caller is inside Task::run, where a wait might be a wait for itself.
bool isInsideTask();

/// That of the task that the calling thread is running.
TaskOrigin runningOrigin();

/// Runs a part of a task on a new thread. False if the system would not start one.
[[nodiscard]] bool startTaskThread(TaskOrigin origin, std::function<void()> part);

/// At exit: work that has not started is dropped, as on a GPU, unless a host waits for it.
void stopScheduler();

/// Visits the tasks that have not started. Call after stopScheduler().
void forEachWaitingTask(const std::function<void(const Task &)> &visit);

} // namespace cu2cpp::runtime
