// The __shared__ memory of one block.
#pragma once

#include "fibers/GuardedMemory.h"

#include <cu2cpp/abi.h>

#include <vector>

namespace cu2cpp::runtime {

class Grid;

/// The dynamic bytes come first; static variables are placed as the block first uses them. There
/// is unused room around each, so that a small overrun is as harmless as it often is on a GPU.
class SharedStorage {
public:
  static constexpr size_t kBytes = size_t(1) << 20;

  struct Placed {
    const SharedVariable *variable;
    const void *address;
  };

  SharedStorage() : memory_(kBytes) {}

  /// Forgets where variables were, unless they were placed for a launch like this one.
  void prepare(const Grid &grid);
  /// Makes this the storage that device code on this OS thread gets.
  void makeCurrent();
  static SharedStorage &current();

  void *dynamicBytes() const { return memory_.begin() + kLeadBytes; }
  void *addressOf(SharedVariable &variable);
  /// In the order of their placing.
  const std::vector<Placed> &placed() const { return placed_; }
  const GuardedMemory &memory() const { return memory_; }

private:
  static constexpr size_t kLeadBytes = size_t(64) << 10;

  void *place(SharedVariable &variable);

  GuardedMemory memory_;
  const Kernel *kernel_ = nullptr;
  size_t dynamicSize_ = 0;
  size_t used_ = 0;
  std::vector<Placed> placed_;
  std::vector<void *> addresses_; ///< By the number in SharedVariable::state.
};

} // namespace cu2cpp::runtime
