// Queues work in streams, and waits for it.
#include "queues/Stream.h"

#include "observer/Observer.h"
#include "queues/Capture.h"
#include "queues/DeviceCaller.h"
#include "queues/DeviceOutput.h"
#include "queues/Queue.h"
#include "system/Machine.h"

#include <atomic>
#include <thread>

namespace cu2cpp::runtime {

StreamPtr makeStream(Owner owner) {
  static std::atomic<unsigned long long> lastId = 0;
  auto stream = std::make_shared<Stream>();
  stream->owner = owner;
  stream->id = ++lastId;
  return stream;
}

StreamPtr makeLegacyStream(Owner owner) {
  StreamPtr stream = makeStream(owner);
  stream->queue = makeLegacyQueue({owner, stream->id});
  stream->isLegacy = true;
  return stream;
}

cudaError_t enqueue(Stream &stream, TaskPtr task, Completion completion) {
  if (runsOnDevice())
    return runningGrid->enqueueChild(std::move(task), nullptr);
  if (const auto status = captureTask(stream, task))
    return *status;
  if (completion == Completion::NowIfIdle)
    completion = !observer && isReached(endOf(stream.queue)) ? Completion::Now : Completion::Later;
  if (completion != Completion::Later && isInsideTask())
    return cudaErrorNotPermitted;
  const Mark done = submit(stream.queue, std::move(task));
  if (completion == Completion::Now || (launchesBlock() && !isInsideTask()))
    return synchronize(done);
  if (completion == Completion::Later)
    return cudaSuccess;
  waitFor(done);
  return stickyError();
}

cudaError_t synchronize(const Mark &mark) {
  if (isInsideTask() && !isReached(mark))
    return cudaErrorNotPermitted;
  waitFor(mark);
  if (observer)
    observer->hostReached(mark);
  flushDeviceOutput();
  return stickyError();
}

cudaError_t query(const Mark &mark) {
  if (isReached(mark)) {
    if (observer)
      observer->hostReached(mark);
    flushDeviceOutput();
    return stickyError();
  }
  return notReady();
}

cudaError_t notReady() {
  hurry();
  std::this_thread::yield();
  return cudaErrorNotReady;
}

void waitForDevice(int device, std::optional<int> context) {
  for (const Mark &end : endsOfDevice(device))
    if (!context || end.queue->origin.owner.context == context)
      synchronize(end);
  if (observer)
    observer->hostWaitedForDevice();
  flushDeviceOutput();
}

cudaError_t synchronizeDevice(int device) {
  if (runsOnDevice())
    return runningGrid->waitForChildren();
  if (isInsideTask())
    return cudaErrorNotPermitted;
  waitForDevice(device);
  return stickyError();
}

} // namespace cu2cpp::runtime
