// Keeps a large object only while it is wanted again and again.
#pragma once

#include "system/Threads.h"

#include <memory>
#include <mutex>
#include <utility>

namespace cu2cpp::runtime {

/// For one thread's use. An object that has rested for a second is destroyed by another thread.
template <class T> class BriefCache {
public:
  /// Destroys it at once, unless the one before was given a moment ago.
  void give(std::unique_ptr<T> object) {
    const std::lock_guard lock(state_->mutex);
    const Clock::time_point now = Clock::now();
    if (takenAt_ < std::exchange(state_->givenAt, now) + kRest && watch(state_))
      state_->object = std::move(object);
  }

  /// Null if none is kept.
  std::unique_ptr<T> take() {
    const std::lock_guard lock(state_->mutex);
    takenAt_ = Clock::now();
    return std::move(state_->object);
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kRest{1000};

  struct State {
    std::mutex mutex;
    std::unique_ptr<T> object;
    Clock::time_point givenAt = Clock::time_point::min();
    bool isWatched = false;
  };

  /// Call with the state locked. False if there is no thread to watch it.
  static bool watch(const std::shared_ptr<State> &state) {
    const auto look = [state] {
      const std::lock_guard lock(state->mutex);
      state->isWatched = false;
      if (state->object && (Clock::now() >= state->givenAt + kRest || !watch(state)))
        state->object.reset();
    };
    return state->isWatched = state->isWatched || runLater(kRest / 2, look);
  }

  std::shared_ptr<State> state_ = std::make_shared<State>();
  Clock::time_point takenAt_;
};

} // namespace cu2cpp::runtime
