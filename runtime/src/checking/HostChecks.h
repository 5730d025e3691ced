// Checks of what the host does: its loads and stores, copies, frees, and what it leaves at exit.
// Each takes the WorldLock.
#pragma once

#include "checking/Region.h"
#include "checking/Timelines.h"
#include "memory/Bytes.h"

namespace cu2cpp::runtime::checker {

/// The stream's task that this OS thread is running, if any.
inline __thread const Operation *runningOperation;

void checkHostAccess(uintptr_t address, size_t size, AccessKind kind, Caller caller);
void checkTransfer(const Box &to, const Box *from, const cudaExtent &extent);
void checkTransferBounds(uintptr_t start, size_t bytes);
/// For device code too.
void reportRefusedRelease(uintptr_t pointer, const char *call);
void reportLeaks();

} // namespace cu2cpp::runtime::checker
