// What the checker is told about kernels as they run.
#pragma once

#include "fibers/Warp.h"

namespace cu2cpp::runtime {

class Grid;
class SharedStorage;

/// While there is an observer, each grid runs on fibers on one OS thread, which makes these calls.
class Observer {
public:
  virtual ~Observer() = default;

  virtual void gridStarted(const Grid &grid) = 0;
  virtual void gridEnded(const Grid &grid) = 0;
  /// All the grid's blocks are waiting, perhaps for the host or for another stream.
  virtual void gridStalled() = 0;
  virtual void blockStarted(const Block &block) = 0;

  /// Every live thread is at a barrier.
  virtual void blockMet(const Block &block, bool forGrid) = 0;
  /// The named barrier is about to let its threads go.
  virtual void groupMet(const Block &block, unsigned id) = 0;
  /// These lanes are about to get the results of their requests.
  virtual void warpMet(const Warp &warp, Lanes lanes) = 0;
  virtual void callerNotInMask(const Thread &thread, Lanes mask) = 0;

  /// The storage now holds nothing but its dynamic bytes.
  virtual void sharedCleared(const SharedStorage &storage, size_t dynamicBytes) = 0;
  virtual void sharedPlaced(const SharedStorage &storage, const SharedVariable &variable,
                            void *address) = 0;
};

/// Null unless the program was built with --sanitize.
extern CU2CPP_API Observer *observer;

} // namespace cu2cpp::runtime
