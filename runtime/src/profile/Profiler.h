// Times the device's work, for the table of CU2CPP_PROFILE and the timeline of CU2CPP_TRACE.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <string>

namespace cu2cpp::runtime {

/// Reads the two variables.
void startProfiler();
/// Prints the table.
void finishProfiler();

/// Whether either is wanted.
extern std::atomic<bool> isProfiling;

/// One piece of work. Those whose texts are all the same share a row of the table.
struct Activity {
  std::string name;
  const char *category = "";
  size_t bytes = 0;
  // Of a kernel.
  std::string place = {}, form = {}, whyNotFaster = {};
  std::string shape = {}; ///< Only for the timeline.
};

/// Counts its own life as one piece of the running stream's work.
class Measurement {
public:
  /// `describe` returns the Activity, and is called only if anyone is profiling.
  template <class Describe> explicit Measurement(const Describe &describe) {
    if (isProfiling.load(std::memory_order_relaxed)) [[unlikely]] {
      activity_ = std::make_unique<Activity>(describe());
      start_ = std::chrono::steady_clock::now();
    }
  }
  ~Measurement() {
    if (activity_) [[unlikely]]
      record();
  }
  Measurement(const Measurement &) = delete;
  Measurement &operator=(const Measurement &) = delete;

private:
  void record() const;

  std::unique_ptr<Activity> activity_;
  std::chrono::steady_clock::time_point start_;
};

} // namespace cu2cpp::runtime
