// Stream order, against a model of CUDA's rules.
#include "Helpers.h"

#include <array>
#include <atomic>
#include <bitset>
#include <chrono>
#include <random>
#include <thread>

namespace {

constexpr size_t kSteps = 600;
/// A set of tasks, by the step that queued them.
using Tasks = std::bitset<kSteps>;

/// Makes random calls, and keeps for each stream and event the tasks that must precede it.
class RandomProgram {
public:
  explicit RandomProgram(unsigned seed) : random_(seed) {
    for (cudaEvent_t &event : events_)
      cudaEventCreate(&event);
  }

  /// Returns how often a task started, or a wait returned, too early.
  int run() {
    for (size_t step = 0; step < kSteps; ++step)
      makeCall(step);
    cudaDeviceSynchronize();
    for (size_t i = 0; i < streams_.size(); ++i) {
      expectDone(beforeStream_[i]);
      if (i != kLegacy)
        cudaStreamDestroy(streams_[i]);
    }
    for (cudaEvent_t event : events_)
      cudaEventDestroy(event);
    return violations_;
  }

private:
  static constexpr size_t kLegacy = 0, kBlocking = 2;

  void expectDone(const Tasks &tasks) {
    for (size_t i = 0; i < kSteps; ++i)
      violations_ += tasks[i] && !done_[i];
  }

  Tasks &orderWithLegacy(size_t stream) {
    for (size_t blocking = 1; blocking <= kBlocking; ++blocking)
      if (stream == kLegacy || stream == blocking)
        beforeStream_[stream] |= queued_[kLegacy] | queued_[blocking];
    return beforeStream_[stream];
  }

  void makeCall(size_t step) {
    const size_t stream = random_() % streams_.size(), event = random_() % events_.size();
    switch (random_() % 16) {
    case 0:
      cudaStreamSynchronize(streams_[stream]);
      return expectDone(beforeStream_[stream]);
    case 1:
      cudaEventSynchronize(events_[event]);
      return expectDone(beforeEvent_[event]);
    case 2:
      if (cudaEventQuery(events_[event]) == cudaSuccess)
        expectDone(beforeEvent_[event]);
      return;
    case 3:
    case 4:
      cudaEventRecord(events_[event], streams_[stream]);
      beforeEvent_[event] = orderWithLegacy(stream);
      return;
    case 5:
    case 6:
      cudaStreamWaitEvent(streams_[stream], events_[event]);
      beforeStream_[stream] |= beforeEvent_[event];
      return;
    default:
      cu2cpp::enqueueWork(streams_[stream], [this, step, before = orderWithLegacy(stream),
                                             slow = random_() % 32 == 0] {
        expectDone(before);
        if (slow)
          std::this_thread::sleep_for(std::chrono::microseconds(300));
        done_[step] = true;
      });
      queued_[stream] = beforeStream_[stream].set(step);
    }
  }

  std::mt19937 random_;
  std::array<cudaStream_t, 5> streams_ = {nullptr, newStream(), newStream(),
                                          newStream(cudaStreamNonBlocking),
                                          newStream(cudaStreamNonBlocking)};
  std::array<cudaEvent_t, 3> events_{};
  std::array<Tasks, 5> beforeStream_, queued_;
  std::array<Tasks, 3> beforeEvent_;
  std::array<std::atomic<bool>, kSteps> done_{};
  std::atomic<int> violations_ = 0;
};

} // namespace

TEST_CASE("random programs keep stream order") {
  for (unsigned seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    REQUIRE(RandomProgram(seed).run() == 0);
  }
}

TEST_CASE("work starts with nobody waiting, and streams can wait for each other's work") {
  constexpr int kStreams = 40;
  std::atomic<int> arrived = 0;
  for (int i = 0; i < kStreams; ++i) {
    cudaStream_t stream = newStream();
    const auto meet = [&] {
      ++arrived;
      arrived.notify_all();
      for (int seen = arrived; seen < kStreams; seen = arrived)
        arrived.wait(seen);
    };
    REQUIRE_OK(cu2cpp::enqueueWork(stream, meet));
    REQUIRE_OK(cudaStreamDestroy(stream));
  }
  for (int seen = arrived; seen < kStreams; seen = arrived)
    arrived.wait(seen);
  REQUIRE_OK(cudaDeviceSynchronize());
}

TEST_CASE("a callback never runs on the thread that waits for it") {
  std::thread::id runner;
  const auto note = [](void *id) {
    *static_cast<std::thread::id *>(id) = std::this_thread::get_id();
  };
  REQUIRE_OK(cu2cpp::enqueueWork(nullptr, [] {}));
  REQUIRE_OK(cudaLaunchHostFunc(nullptr, note, &runner));
  REQUIRE_OK(cudaDeviceSynchronize());
  CHECK(runner != std::thread::id());
  CHECK(runner != std::this_thread::get_id());
}

TEST_CASE("captured library work runs at each launch, and is released with its graph") {
  auto runs = std::make_shared<int>(0);
  cudaStream_t stream = newStream();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  REQUIRE_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  REQUIRE_OK(cu2cpp::enqueueWork(stream, [runs] { ++*runs; }));
  REQUIRE_OK(cudaStreamEndCapture(stream, &graph));
  REQUIRE_OK(cudaGraphInstantiate(&executable, graph));
  REQUIRE_OK(cudaGraphDestroy(graph));
  for (int i = 0; i < 3; ++i)
    REQUIRE_OK(cudaGraphLaunch(executable, stream));
  REQUIRE_OK(cudaGraphExecDestroy(executable));
  REQUIRE_OK(cudaStreamSynchronize(stream));
  CHECK(*runs == 3);
  CHECK(runs.use_count() == 1);
  REQUIRE_OK(cudaStreamDestroy(stream));
  CHECK(cudaStreamQuery(stream) == cudaErrorInvalidResourceHandle);
}
