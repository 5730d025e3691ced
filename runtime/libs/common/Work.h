// How the libraries run their work: in stream order, and on several cores.
#pragma once

#include "common/Accesses.h"

#include <cu2cpp/stream_work.h>

#include <cfenv>
#include <functional>
#include <string_view>
#include <utility>

namespace cu2cpp {

/// While one lives, its thread rounds to nearest, keeps subnormal numbers and never traps, as a GPU
/// does. Work may run on a thread of the host's, or on one that has inherited the host's settings.
class DefaultFloatEnvironment {
public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }
  DefaultFloatEnvironment(const DefaultFloatEnvironment &) = delete;
  DefaultFloatEnvironment &operator=(const DefaultFloatEnvironment &) = delete;

private:
  std::fenv_t saved_{};
};

/// Runs `work` at once, on the calling thread.
template <class Work> void compute(const Work &work) {
  const DefaultFloatEnvironment environment;
  work();
}

/// Whether the calling thread can use a device. If not, a library makes no handle or plan, and
/// programs take that for a sign to do without.
inline bool hasDevice() {
  return cudaDeviceGetStreamPriorityRange(nullptr, nullptr) == cudaSuccess;
}

/// Queues `work`. Fails if the stream is invalid, or the device has failed before.
template <class Work> [[nodiscard]] bool submit(cudaStream_t stream, Work work) {
  return enqueueWork(stream, [work = std::move(work)] { compute(work); }) == cudaSuccess;
}

/// The same for work on the program's arrays, which `describe(accesses)` lists for the checker.
template <class Describe, class Work>
[[nodiscard]] bool submit(cudaStream_t stream, Describe describe, Work work) {
  return submit(stream, [describe = std::move(describe), work = std::move(work)] {
    if (declareAccesses(describe))
      work();
  });
}

/// Runs `work` after the stream's earlier work and before returning, for a result that goes to the
/// host. Fails as submit() does, and also if the stream is being captured.
template <class Describe, class Work>
[[nodiscard]] bool finish(cudaStream_t stream, const Describe &describe, const Work &work) {
  if (cudaStreamSynchronize(stream) != cudaSuccess)
    return false;
  if (declareAccesses(describe))
    compute(work);
  return true;
}

using RangeWork = std::function<void(size_t begin, size_t end)>;

/// Splits [0, count) among the worker threads. A range of `grain` or fewer is not split.
void forRanges(size_t count, size_t grain, const RangeWork &work);

/// Runs `work` on the calling thread, but on a stack that is large whatever `ulimit -s` says.
void onLargeStack(const std::function<void()> &work);

/// Prints that cu2cpp lacks `feature`, which a status alone would not tell.
void reportUnsupported(std::string_view feature);

} // namespace cu2cpp
