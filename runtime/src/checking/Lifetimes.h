// Whether an actor may use an allocation at all: whether its device reaches it, and whether streams
// order the use between cudaMallocAsync and cudaFreeAsync.
#pragma once

#include "checking/Actors.h"

namespace cu2cpp::runtime::checker {

/// Needs no lock, unlike the rest.
void grantPeerAccess(int device, int owner);

void noteAllocationInStream(Region &region, Moment moment);

/// Reports the uses so far that the free does not follow.
void noteFreeInStream(Region &region, const Operation &free, LineId line);

/// Call at least for the actor's first use of the region. Returns false if a stream has freed it,
/// which is then reported.
bool admitUse(Region &region, const ActorRun &run, LineId line);

} // namespace cu2cpp::runtime::checker
