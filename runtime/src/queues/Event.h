// Events: a named point in a stream, with the time at which it was passed.
#pragma once

#include "errors/Handles.h"
#include "queues/Stream.h"

#include <chrono>

namespace cu2cpp::runtime {

struct Event {
  using Time = std::chrono::steady_clock::time_point;

  /// What the latest cudaEventRecord left.
  struct Record {
    Mark mark;
    std::shared_ptr<const Time> time; ///< Valid once the mark is reached. Null if it is not timed.
    std::shared_ptr<Capture> capture; ///< Set, in place of the above, in a capturing stream.
    std::vector<cudaGraphNode_t> captureTail;
  };

  Record latest() const {
    const std::lock_guard lock(mutex_);
    return record_;
  }

  void setLatest(Record record) {
    const std::lock_guard lock(mutex_);
    record_ = std::move(record);
  }

  Owner owner;
  unsigned flags = cudaEventDefault;

private:
  mutable std::mutex mutex_;
  Record record_;
};

using EventPtr = std::shared_ptr<Event>;

inline auto &events() { return immortal<HandleTable<cudaEvent_t, Event>>(); }

/// Records the event in a stream that is not capturing.
void recordEvent(Event &event, Stream &stream);

/// Makes a stream that is not capturing wait for the event's latest record, if it has one.
void awaitEvent(const Event &event, Stream &stream);

} // namespace cu2cpp::runtime
