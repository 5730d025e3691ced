// Gives each of several devices its own __device__ and __constant__ variables. A variable has one
// address, so the devices take turns at having their values there.
#pragma once

namespace cu2cpp::runtime {

/// Names the device whose task the calling thread is about to run.
void setRunningDevice(int device);

/// While one lives, the variables hold the running device's values. Waits until no other device
/// needs them. Does nothing with one device, or inside another turn.
class Turn {
public:
  /// `maySpin` says that the holder may be waiting for a kernel of another device.
  explicit Turn(bool maySpin = false);
  ~Turn();
  Turn(const Turn &) = delete;
  Turn &operator=(const Turn &) = delete;

private:
  int device_;
  bool maySpin_;
};

} // namespace cu2cpp::runtime
