// Checks of what the host does: its loads and stores, copies, frees, and what it leaves at exit.
// Each takes the WorldLock.
#pragma once

#include "checking/Actors.h"
#include "checking/Operations.h"
#include "memory/Bytes.h"

namespace cu2cpp::runtime::checker {

/// Enters the access of an actor that is not a grid, and reports those that it races with as ones
/// of `reportedSize` bytes. Needs the WorldLock.
void checkStreamRaces(ActorRun &run, Region &region, uintptr_t address, size_t size,
                      AccessKind kind, LineId line, size_t reportedSize, bool isFromHost = false);

void checkHostAccess(uintptr_t address, size_t size, AccessKind kind, Caller caller);
void checkHostAccess(uintptr_t address, size_t size, AccessKind kind, LineId line);
void checkTransfer(const Box &to, const Box *from, const cudaExtent &extent);
void checkTransferBounds(uintptr_t start, size_t bytes);
/// For device code too.
void reportRefusedRelease(uintptr_t pointer, const char *call);
void reportLeaks();

} // namespace cu2cpp::runtime::checker
