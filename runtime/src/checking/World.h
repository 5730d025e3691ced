// The one lock over all that the checker knows about memory, source lines and findings.
#pragma once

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
};

} // namespace cu2cpp::runtime::checker
