// Stream capture, as the rest of the runtime meets it. While no stream is capturing, each of these
// costs one load.
#pragma once

#include "streams/Event.h"

#include <optional>

namespace cu2cpp::runtime {

struct Graph;

bool isCapturing(const Stream &stream);

// These three return the call's status if a capture has dealt with it, and nothing if the call
// should go ahead as usual. An external record or wait becomes a node; any other makes edges.
std::optional<cudaError_t> captureTask(Stream &stream, const TaskPtr &task);
std::optional<cudaError_t> captureRecord(Stream &stream, const EventPtr &event, bool external);
std::optional<cudaError_t> captureWait(const StreamPtr &stream, const EventPtr &event,
                                       bool external);

// Calls that a graph cannot hold. Each of these invalidates the captures that forbid the call, and
// returns the status for it.

/// For a call that would wait for the stream, or query it.
cudaError_t refuseWhileCapturing(const Stream &stream);
/// For a call that would wait for the calling thread's device.
cudaError_t refuseWhileAnyCapture();
/// For a call such as cudaMalloc, which only the relaxed mode permits.
cudaError_t refuseUnsafeDuringCapture();
/// For a look at an event that was last recorded in this capture.
cudaError_t refuseCapturedEvent(Capture &capture);

/// For work that the stream could not be given.
void invalidateCapture(const Stream &stream);
/// For a call that would use a graph that is still being captured.
cudaError_t refuseUnfinishedGraph(const Graph &graph);
bool isBeingCaptured(const Graph &graph);

/// Ends the capture that began in a stream that is being destroyed.
void abandonCapture(Stream &stream);

} // namespace cu2cpp::runtime
