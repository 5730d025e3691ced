// Creating, recording, waiting for and timing events.
#include "streams/Event.h"

#include "device/Device.h"
#include "graphs/Capture.h"

namespace cu2cpp::runtime {
namespace {

struct Timestamp : Task {
  void run() const override { time = std::chrono::steady_clock::now(); }
  mutable Event::Time time; ///< Never in a graph, so written once.
};

/// The record of an event that the host may look at, which one in a capture is not.
cudaError_t findRecord(cudaEvent_t handle, Event::Record &record) {
  const EventPtr event = events().find(handle);
  if (!event)
    return cudaErrorInvalidResourceHandle;
  record = event->latest();
  return record.capture ? refuseCapturedEvent(*record.capture) : cudaSuccess;
}

} // namespace

void recordEvent(Event &event, Stream &stream) {
  Event::Record record;
  record.mark = endOf(stream.queue);
  if ((event.flags & cudaEventDisableTiming) == 0) {
    const auto stamp = std::make_shared<Timestamp>();
    record.time = {stamp, &stamp->time};
    // Programs time host code with events too, so an idle stream's must not rest in its queue.
    if (isReached(record.mark))
      stamp->run();
    else
      record.mark = submit(stream.queue, stamp);
  }
  event.setLatest(std::move(record));
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return apiCall([&] {
    constexpr unsigned kKnown =
        cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    const bool timedAcrossProcesses =
        (flags & (cudaEventInterprocess | cudaEventDisableTiming)) == cudaEventInterprocess;
    if (!event || (flags & ~kKnown) != 0 || timedAcrossProcesses)
      return cudaErrorInvalidValue;
    auto made = std::make_shared<Event>();
    made->device = currentDevice();
    made->flags = flags;
    *event = events().add(std::move(made));
    return cudaSuccess;
  });
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return apiCall(
      [&] { return events().remove(event) ? cudaSuccess : cudaErrorInvalidResourceHandle; });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return streamCall(stream, [&](const StreamPtr &found) {
    const EventPtr recorded = events().find(event);
    if (!recorded || recorded->device != found->device)
      return cudaErrorInvalidResourceHandle;
    if (flags > cudaEventRecordExternal)
      return cudaErrorInvalidValue;
    if (const auto status = captureRecord(*found, recorded, flags == cudaEventRecordExternal))
      return *status;
    recordEvent(*recorded, *found);
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return streamCall(stream, [&](const StreamPtr &found) {
    const EventPtr awaited = events().find(event);
    if (!awaited)
      return cudaErrorInvalidResourceHandle;
    if (flags > cudaEventWaitExternal)
      return cudaErrorInvalidValue;
    if (const auto status = captureWait(found, awaited, flags == cudaEventWaitExternal))
      return *status;
    submitWait(found->queue, awaited->latest().mark);
    return cudaSuccess;
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return apiCall([&] {
    Event::Record record;
    CU2CPP_TRY(findRecord(event, record));
    return query(record.mark);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  Event::Record record;
  CU2CPP_TRY(report(findRecord(event, record)));
  return report(synchronize(record.mark));
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return apiCall([&] {
    Event::Record first;
    Event::Record last;
    CU2CPP_TRY(findRecord(start, first));
    CU2CPP_TRY(findRecord(end, last));
    if (!first.time || !last.time)
      return cudaErrorInvalidResourceHandle;
    CU2CPP_TRY(query(first.mark));
    CU2CPP_TRY(query(last.mark));
    return answer(milliseconds,
                  std::chrono::duration<float, std::milli>(*last.time - *first.time).count());
  });
}
