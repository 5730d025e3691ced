// Runs blocks on the calling OS thread.
#pragma once

#include "execution/Failure.h"
#include "queues/DeviceCaller.h"

#include <cstdint>

namespace cu2cpp::runtime {

class Grid;

/// Runs blocks of the grid until none is left to claim or the grid fails. Returns how many.
uint64_t work(Grid &grid, unsigned seat);

/// Stops the running device code for good and fails its grid. Safe in a signal handler.
[[noreturn]] void abandonWork(const Failure &failure);

/// Whether that has happened on this OS thread, in the grid that it is running.
bool hasAbandonedWork();

/// Whether the address lies just past the end of the running device code's stack.
bool isStackOverflow(const void *address);

} // namespace cu2cpp::runtime
