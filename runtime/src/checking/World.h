// The one lock over all that the checker knows about memory, source lines and findings.
#pragma once

#include <atomic>

namespace cu2cpp::runtime::checker {

/// A grid holds the lock while it runs, so its accesses need none, and reports do not depend on
/// timing. A thread may take it again while it holds it.
class WorldLock {
public:
  WorldLock();
  ~WorldLock();
  WorldLock(const WorldLock &) = delete;
  WorldLock &operator=(const WorldLock &) = delete;

  /// Lets those who wait for the lock have it, then takes it back. The caller must hold it.
  static void giveTurn();

  /// For a program that is about to die: stops every other thread that comes to the lock or to
  /// pauseIfSeized(), and lets the caller go on as its holder. A holder that does neither is given
  /// a moment, after which it can only be in the program's own code.
  static void seize();
  static void pauseIfSeized() {
    if (isSeized.load(std::memory_order_relaxed)) [[unlikely]]
      pause();
  }

private:
  static void pause();
  static inline std::atomic<bool> isSeized;
};

} // namespace cu2cpp::runtime::checker
