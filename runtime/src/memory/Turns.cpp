// A lock that the tasks of one device hold together.
#include "memory/Turns.h"

#include "errors/Handles.h"
#include "memory/Symbols.h"

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <utility>

namespace cu2cpp::runtime {
namespace {

constexpr int kNoDevice = -1;
/// How long a kernel that may spin keeps other devices out, since it may be waiting for them.
constexpr std::chrono::seconds kPatience(10);

struct Turns {
  std::mutex mutex;
  std::condition_variable changed;
  int device = 0, holders = 0, spinners = 0;
  bool abandoned = false; ///< From then on the devices share one set of values.
};

thread_local int runningDevice = kNoDevice;

} // namespace

void setRunningDevice(int device) { runningDevice = device; }

Turn::Turn(bool maySpin)
    : device_(hasSymbolsPerDevice() ? std::exchange(runningDevice, kNoDevice) : kNoDevice),
      maySpin_(maySpin) {
  if (device_ == kNoDevice)
    return;
  auto &turns = immortal<Turns>();
  std::unique_lock lock(turns.mutex);
  const auto mayEnter = [&] {
    return turns.holders == 0 || turns.device == device_ || turns.abandoned;
  };
  while (!turns.changed.wait_for(lock, kPatience, mayEnter)) {
    if (turns.spinners == 0)
      continue;
    std::fprintf(stderr,
                 "cu2cpp: warning: a kernel on device %d may be waiting for device %d, so from now "
                 "on the devices share one copy of each variable [shared-symbol]\n",
                 turns.device, device_);
    turns.abandoned = true;
    turns.changed.notify_all();
  }
  if (!turns.abandoned && std::exchange(turns.device, device_) != device_)
    loadSymbols(device_);
  ++turns.holders;
  turns.spinners += int(maySpin_);
}

Turn::~Turn() {
  if (device_ == kNoDevice)
    return;
  runningDevice = device_;
  auto &turns = immortal<Turns>();
  const std::lock_guard lock(turns.mutex);
  turns.spinners -= int(maySpin_);
  if (--turns.holders == 0)
    turns.changed.notify_all();
}

} // namespace cu2cpp::runtime
