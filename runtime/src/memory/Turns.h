// Gives each context, and so each device, its own __device__ and __constant__ variables. A variable
// has one address, so the contexts take turns at having their values there.
#pragma once

#include <cu2cpp/qualifiers.h>

namespace cu2cpp::runtime {

/// While one lives, the variables hold the context's values. Waits until no other context needs
/// them. Does nothing while there is only one context, or inside another turn.
class Turn {
public:
  /// Code that names no variable, and has only the program's pointers, needs the windows open.
  enum class Windows { Closed, Open };

  explicit Turn(int context, Windows windows = Windows::Closed);
  ~Turn();
  Turn(const Turn &) = delete;
  Turn &operator=(const Turn &) = delete;

private:
  bool isHeld_;
};

/// For a kernel that is spinning, perhaps for another device's: if another context wants a turn,
/// lets it have one. The calling thread's own turn has begun again when this returns.
CU2CPP_API void offerTurn();

} // namespace cu2cpp::runtime
