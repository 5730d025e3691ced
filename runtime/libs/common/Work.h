// How the libraries run their work: in stream order, and on several cores.
#pragma once

#include <cu2cpp/stream_work.h>

#include <functional>
#include <string_view>
#include <utility>

namespace cu2cpp {

/// Queues `work`. Fails if the stream is invalid, or the device has failed before.
template <class Work> [[nodiscard]] bool submit(cudaStream_t stream, Work work) {
  return enqueueWork(stream, std::move(work)) == cudaSuccess;
}

/// Runs `work` after the stream's earlier work and before returning, for a result that goes to the
/// host. Fails as submit() does, and also if the stream is being captured.
template <class Work> [[nodiscard]] bool finish(cudaStream_t stream, const Work &work) {
  if (cudaStreamSynchronize(stream) != cudaSuccess)
    return false;
  work();
  return true;
}

using RangeWork = std::function<void(size_t begin, size_t end)>;

/// Splits [0, count) among the worker threads. A range of `grain` or fewer is not split.
void forRanges(size_t count, size_t grain, const RangeWork &work);

/// Prints that cu2cpp lacks `feature`, which a status alone would not tell.
void reportUnsupported(std::string_view feature);

} // namespace cu2cpp
