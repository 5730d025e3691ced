// Creating, recording, waiting for and timing events.
#include "device/Context.h"
#include "device/Device.h"
#include "queues/Capture.h"
#include "queues/Event.h"
#include "queues/Queue.h"
#include "streams/StreamCalls.h"

namespace cu2cpp::runtime {
namespace {

constexpr const char *kNoSuchEvent = "the event was never created, or has been destroyed";

/// The record of an event that the host may look at, which one in a capture is not.
cudaError_t findRecord(cudaEvent_t handle, Event::Record &record) {
  const EventPtr event = events().find(handle);
  if (!event)
    return refuse(cudaErrorInvalidResourceHandle, kNoSuchEvent);
  record = event->latest();
  return record.capture ? refuseCapturedEvent(*record.capture) : cudaSuccess;
}

cudaError_t refuseExternalEvent() {
  return refuse(cudaErrorIllegalState, "the external flag needs a stream that is capturing");
}

const ContextCleanup kCleanup([](Owner owner) { events().removeOwnedBy(owner.context); });

} // namespace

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
    made->owner = currentOwner();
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
    if (!recorded || recorded->owner.context != found->owner.context)
      return refuse(cudaErrorInvalidResourceHandle,
                    recorded ? "the event and the stream are of different devices or contexts"
                             : kNoSuchEvent);
    if (flags > cudaEventRecordExternal)
      return cudaErrorInvalidValue;
    if (const auto status = captureRecord(*found, recorded, flags == cudaEventRecordExternal))
      return *status;
    CU2CPP_TRY(flags == cudaEventRecordExternal ? refuseExternalEvent() : cudaSuccess);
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
      return refuse(cudaErrorInvalidResourceHandle, kNoSuchEvent);
    if (flags > cudaEventWaitExternal)
      return cudaErrorInvalidValue;
    if (const auto status = captureWait(found, awaited, flags == cudaEventWaitExternal))
      return *status;
    CU2CPP_TRY(flags == cudaEventWaitExternal ? refuseExternalEvent() : cudaSuccess);
    awaitEvent(*awaited, *found);
    return cudaSuccess;
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return apiCall(kNeedsNoFault, [&] {
    Event::Record record;
    CU2CPP_TRY(findRecord(event, record));
    CU2CPP_TRY(refuseUnsafeDuringCapture());
    return query(record.mark);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  // It goes ahead after a fault, since what the failed kernel printed must come out too.
  return apiCall(kNeedsParent, [&] {
    Event::Record record;
    CU2CPP_TRY(findRecord(event, record));
    CU2CPP_TRY(refuseUnsafeDuringCapture());
    return synchronize(record.mark);
  });
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return apiCall(kNeedsNoFault, [&] {
    Event::Record first;
    Event::Record last;
    CU2CPP_TRY(findRecord(start, first));
    CU2CPP_TRY(findRecord(end, last));
    if (first.mark.queue && last.mark.queue &&
        first.mark.queue->origin.owner.context != last.mark.queue->origin.owner.context)
      return refuse(cudaErrorInvalidResourceHandle,
                    "the events are of different devices or contexts");
    if (!first.time || !last.time)
      return refuse(cudaErrorInvalidResourceHandle,
                    "the %s event has not been recorded, or has timing disabled",
                    first.time ? "second" : "first");
    if (query(first.mark) == cudaErrorNotReady || query(last.mark) == cudaErrorNotReady)
      return refuse(cudaErrorNotReady,
                    "an event has not been reached; call cudaEventSynchronize first");
    return answer(milliseconds,
                  std::chrono::duration<float, std::milli>(*last.time - *first.time).count());
  });
}
