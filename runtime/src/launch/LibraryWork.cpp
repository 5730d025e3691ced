// The work of libraries such as cuBLAS, which is host code that runs in stream order as a kernel
// does.
#include "device/Entry.h"
#include "launch/LaunchApi.h"
#include "memory/Turns.h"
#include "profile/Profiler.h"
#include "queues/Scheduler.h"

#include <cu2cpp/stream_work.h>

namespace cu2cpp::runtime {
namespace {

class LibraryWork : public Task {
public:
  LibraryWork(void (*run)(void *), void (*release)(void *), void *data)
      : run_(run), release_(release), data_(data) {}
  LibraryWork(const LibraryWork &) = delete;
  LibraryWork &operator=(const LibraryWork &) = delete;
  ~LibraryWork() override { release_(data_); }

  void run() const override {
    const Turn turn(runningOrigin().owner.context, Turn::Windows::Open);
    const Measurement measurement([] { return Activity{"library call", "library"}; });
    run_(data_);
  }

private:
  void (*run_)(void *);
  void (*release_)(void *);
  void *data_;
};

} // namespace

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

cudaError_t cu2cpp::v1::enqueueWork(cudaStream_t stream, void (*run)(void *data),
                                    void (*release)(void *data), void *data) {
  auto task = std::make_shared<LibraryWork>(run, release, data);
  return apiCall([&] { return enqueueDeviceWork(stream, std::move(task)); });
}
