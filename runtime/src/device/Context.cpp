// Makes and ends contexts, and keeps each thread's stack of them.
#include "device/Context.h"

#include "device/Device.h"
#include "queues/DeviceCaller.h"
#include "system/Immortal.h"
#include "system/ThreadOwned.h"

#include <array>
#include <memory>
#include <vector>

namespace cu2cpp::runtime {
namespace {

struct Primaries {
  Primaries() {
    for (int device = 0; device < deviceCount(); ++device)
      ofDevice[device] = std::make_shared<Context>(Owner{device, device});
  }
  std::array<ContextPtr, kMaxDevices> ofDevice;
};

/// How many contexts that are not primary each device has.
std::array<std::atomic<int>, kMaxDevices> madeContexts;

thread_local Context *bound = nullptr;
thread_local int selectedDevice = 0;

std::vector<ContextPtr> &stack() { return threadOwned<std::vector<ContextPtr>>(); }

auto &cleanups() { return immortal<std::vector<void (*)(Owner)>>(); }

} // namespace

Context::Context(Owner owner) : owner(owner), legacyStream(makeLegacyStream(owner)) {}

bool areContextFlags(unsigned flags) {
  const unsigned schedule = flags & cudaDeviceScheduleMask;
  return (flags & ~cudaDeviceMask) == 0 && (schedule & (schedule - 1)) == 0;
}

cudaError_t Context::setFlags(unsigned wanted) {
  return areContextFlags(wanted) ? answer(&flags, wanted) : cudaErrorInvalidValue;
}

const ContextPtr &primaryContext(int device) { return immortal<Primaries>().ofDevice[device]; }

ContextPtr makeContext(int device) {
  static std::atomic<int> nextNumber = kMaxDevices;
  auto context = std::make_shared<Context>(Owner{device, nextNumber++});
  context->active = true;
  ++madeContexts[device];
  return context;
}

ContextCleanup::ContextCleanup(void (*cleanUp)(Owner)) { cleanups().push_back(cleanUp); }

void endContext(Context &context) {
  const auto [device, number] = context.owner;
  // A failed kernel stops every device here, so all must be quiet before its error is cleared.
  for (int other = 0; other < deviceCount(); ++other)
    if (other == device || stickyError() != cudaSuccess)
      waitForDevice(other);
  for (const auto cleanUp : cleanups())
    cleanUp(context.owner);

  context.flags = 0;
  context.usedByRuntime = context.active = false;
  if (!context.isPrimary())
    --madeContexts[device];
  resetContextSettings(number);
  if (madeContexts[device] == 0 && !primaryContext(device)->active)
    resetPeerAccess(device);
  clearStickyError();
}

Context *boundContext() { return bound; }

void pushContext(ContextPtr context) { bound = stack().emplace_back(std::move(context)).get(); }

void popContext() {
  if (!stack().empty())
    stack().pop_back();
  bound = stack().empty() ? nullptr : stack().back().get();
}

Context &currentContext() {
  if (runningGrid != nullptr)
    return *primaryContext(runningGrid->owner().device);
  return bound ? *bound : *primaryContext(selectedDevice);
}

Owner currentOwner() {
  if (runningGrid != nullptr)
    return runningGrid->owner();
  return bound ? bound->owner : Owner{selectedDevice, selectedDevice};
}

int currentDevice() { return currentOwner().device; }

cudaError_t bindRuntimeContext() {
  if (bound && bound->usedByRuntime.load(std::memory_order_relaxed)) [[likely]]
    return cudaSuccess;
  if (runningGrid != nullptr)
    return cudaSuccess;
  if (!bound)
    pushContext(primaryContext(selectedDevice));
  if (!bound->active && !bound->isPrimary())
    return refuse(cudaErrorDeviceUninitialized, "the thread's context has been destroyed");
  bound->usedByRuntime = bound->active = true;
  return cudaSuccess;
}

void selectDevice(int device) {
  selectedDevice = device;
  popContext();
  pushContext(primaryContext(device));
  bindRuntimeContext();
}

} // namespace cu2cpp::runtime
