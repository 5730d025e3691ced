// What the handle of a stream means to a call of the API.
#pragma once

#include "device/Entry.h"
#include "errors/Handles.h"
#include "queues/Stream.h"

namespace cu2cpp::runtime {

/// The streams that the program has created.
inline auto &streams() { return immortal<HandleTable<cudaStream_t, Stream>>(); }

/// The stream that a handle names on this thread, be it a default one or a created one.
cudaError_t findStream(cudaStream_t handle, StreamPtr &stream);

/// Runs the body of an API call on the stream that `handle` names, and reports its status.
template <class Body>
cudaError_t streamCall(cudaStream_t handle, Body &&body, unsigned needs = kUsualNeeds) {
  return apiCall(needs, [&] {
    StreamPtr stream;
    CU2CPP_TRY(findStream(handle, stream));
    return body(stream);
  });
}

/// While one lives, the null stream means the calling thread's own default stream.
class PerThreadDefault {
public:
  PerThreadDefault();
  ~PerThreadDefault();
  PerThreadDefault(const PerThreadDefault &) = delete;
  PerThreadDefault &operator=(const PerThreadDefault &) = delete;
};

} // namespace cu2cpp::runtime
