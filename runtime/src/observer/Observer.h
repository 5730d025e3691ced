// What the runtime tells an observer about a running program. The checker of --sanitize is one. It
// is a library of its own, and the runtime knows it only through this interface.
#pragma once

#include <cu2cpp/accesses.h>
#include <cu2cpp/warp.h>
#include <cuda_runtime_api.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace cu2cpp::runtime {

// Every part of the runtime calls the observer, so this header only names their types.
class Block;
class Grid;
class Task;
enum class MemoryKind;
struct Allocation;
struct Box;
struct DependentTask;
struct Failure;
struct Mark;
struct Owner;
struct Queue;
struct Thread;
struct Warp;
using TaskPtr = std::shared_ptr<const Task>;

/// The arguments of declareAccess().
struct DeclaredAccess {
  const char *name;
  Use use;
  const void *first;
  size_t elementBytes;
  std::span<const Dimension> dimensions;
};

class Observer {
public:
  virtual ~Observer() = default;

  /// Offers the observer a grid that could use several cores. Returns whether it has run the grid.
  /// If not, one OS thread runs it.
  virtual bool speculate(Grid &grid, void (*runOnAllCores)(Grid &)) = 0;

  // While there is an observer, grids run on fibers. Each OS thread that runs one makes these
  // calls.

  virtual void gridStarted(const Grid &grid) = 0;
  virtual void gridEnded() = 0;
  /// All the grid's blocks are waiting, perhaps for the host or for another stream.
  virtual void gridStalled() = 0;
  virtual void blockStarted(const Block &block, uint64_t linearIndex) = 0;
  virtual void blockDeadlocked(const Block &block) = 0;
  /// `frame` is that of the runtime's function that device code called.
  virtual void barrierCalled(const Thread &thread, const void *frame) = 0;
  /// Every live thread is at a barrier.
  virtual void blockMet(const Block &block, bool forGrid) = 0;
  /// A named barrier is about to let its threads go.
  virtual void groupMet(const Block &block) = 0;
  virtual void warpCalled(const Thread &thread, WarpRequest request, const void *frame) = 0;
  /// These lanes (one bit each) are about to get the results of their requests.
  virtual void warpMet(const Warp &warp, uint32_t lanes) = 0;
  virtual void childQueued(const Task &task) = 0;
  /// The runtime is about to report that a thread has stopped the grid.
  virtual void threadFailed(const Failure &failure) = 0;

  // The observer supplies all memory that the runtime allocates, so as to keep room around it.

  /// Null if there is no room.
  virtual std::byte *allocate(size_t bytes, MemoryKind kind, Owner owner) = 0;
  virtual std::byte *allocateOnDeviceHeap(size_t bytes) = 0;
  /// `name` is null unless it is a variable.
  virtual void adopted(const Allocation &allocation, const char *name) = 0;
  virtual void madeConstant(const void *start) = 0;
  virtual void pitched(const void *start, size_t rowBytes, size_t pitch) = 0;
  /// From now on, `device` may touch the memory of `owner`.
  virtual void accessGranted(int device, int owner) = 0;
  /// The memory is there once the task that this thread has just submitted is done.
  virtual void allocationQueued(const void *start) = 0;
  virtual void released(const void *start) = 0;
  virtual void releaseQueued(const void *start) = 0;
  /// The program passed this to `call`, which cannot free it.
  virtual void releaseRefused(const void *pointer, const char *call) = 0;
  /// The program asks to copy or fill these bytes, which the runtime may go on to refuse.
  virtual void transferAsked(const void *start, size_t bytes) = 0;
  /// The running task is about to copy, or to fill if `from` is null.
  virtual void transferring(const Box &to, const Box *from, const cudaExtent &extent) = 0;

  /// As declareAccess() and declareHostAccess().
  virtual bool libraryAccess(const DeclaredAccess &access) = 0;
  virtual void libraryHostAccess(const DeclaredAccess &access) = 0;

  // The order of streams, as the program asked for it. These never wait for running work.

  virtual void queueMade(const Queue *queue, const Queue *legacy) = 0;
  /// The legacy default stream's rule now applies to the end of the queue.
  virtual void orderedWithLegacy(const Mark &end) = 0;
  /// Returns the task to queue in place of the one that will end at `done`.
  virtual TaskPtr submitting(const Mark &done, TaskPtr task) = 0;
  /// The same for a task that the running one will have another OS thread run.
  virtual TaskPtr delegating(TaskPtr task) = 0;
  /// The same for the nodes of a graph that the running task is about to run.
  virtual std::vector<TaskPtr> branching(std::span<const DependentTask> nodes) = 0;
  /// The program is making a graph node of the task. The result goes with the node.
  virtual std::shared_ptr<const void> nodeMade(const Task &task) = 0;
  /// Returns the task to run in place of that node's.
  virtual TaskPtr compilingNode(TaskPtr task, std::shared_ptr<const void> origin) = 0;
  virtual void waitSubmitted(const Mark &end, const Mark &awaited) = 0;

  virtual void hostReached(const Mark &mark) = 0;
  virtual void hostWaitedForDevice() = 0;

  // The end of the program.

  /// In place of the notice. Safe in a signal handler, as far as that is.
  virtual void statusUnread(Site site, const std::string &message) = 0;
  /// Called before work that has not started is dropped.
  virtual void exiting() = 0;
  /// Called in the handler of a signal that is about to end the program.
  virtual void dying() = 0;
};

/// Null unless the program was built with --sanitize.
extern Observer *observer;

} // namespace cu2cpp::runtime
