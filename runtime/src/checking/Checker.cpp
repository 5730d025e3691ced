// Installs the checker when its library is loaded, and passes on what the runtime tells it.
#include "checking/Ending.h"
#include "checking/GraphNodes.h"
#include "checking/GridChecker.h"
#include "checking/HostChecks.h"
#include "checking/Inside.h"
#include "checking/Libraries.h"
#include "checking/Lifetimes.h"
#include "checking/Regions.h"
#include "device/Device.h"
#include "memory/Bytes.h"
#include "memory/Listing.h"
#include "observer/Observer.h"
#include "system/Immortal.h"

#include <cu2cpp/checking.h>

#include <ranges>

namespace cu2cpp::runtime::checker {
namespace {

Region::Kind regionKindOf(MemoryKind kind) {
  switch (kind) {
  case MemoryKind::Managed:
  case MemoryKind::ManagedSymbol:
    return Region::Kind::Managed;
  case MemoryKind::Pinned:
  case MemoryKind::Registered:
    return Region::Kind::Pinned;
  case MemoryKind::Symbol:
  case MemoryKind::SymbolWindow:
  case MemoryKind::Mapped:
    return Region::Kind::Variable;
  default:
    return Region::Kind::Device;
  }
}

std::byte *allocateRegion(size_t bytes, Region::Kind kind, bool mustBeFreed, bool tracksWrites,
                          int device = -1) {
  const Inside inside;
  const CallStack calls;
  const WorldLock lock;
  Region *region = immortal<Regions>().allocate(bytes, kind);
  if (region == nullptr)
    return nullptr;
  region->madeAt = calls.userLine();
  region->mustBeFreed = mustBeFreed;
  region->device = device;
  if (tracksWrites && isOn(Check::Uninitialized))
    region->trackWrites();
  return reinterpret_cast<std::byte *>(region->start); // NOLINT(performance-no-int-to-ptr)
}

/// Calls `change(region)` for the one that starts there, if there is one.
template <class Change> void changeRegion(const void *start, Change change) {
  const Inside inside;
  const WorldLock lock;
  if (Region *region = immortal<Regions>().find(reinterpret_cast<uintptr_t>(start)))
    change(*region);
}

/// Calls a method of this OS thread's grid.
template <auto Method, class... Arguments> void tellGrid(Arguments &&...arguments) {
  const Inside inside;
  (GridChecker::active->*Method)(std::forward<Arguments>(arguments)...);
}

class Checker final : public Observer {
  bool speculate(Grid &grid, void (*runOnAllCores)(Grid &)) override {
    return checker::speculate(grid, runOnAllCores);
  }
  void gridStarted(const Grid &grid) override {
    const Inside inside;
    reportOnSignals();
    GridChecker::active = new GridChecker(grid);
  }
  void gridEnded() override {
    const Inside inside;
    delete std::exchange(GridChecker::active, nullptr);
  }
  void gridStalled() override { tellGrid<&GridChecker::stalled>(); }
  void blockStarted(const Block &block, uint64_t linearIndex) override {
    tellGrid<&GridChecker::blockStarted>(block, linearIndex);
  }
  void blockDeadlocked(const Block &block) override {
    tellGrid<&GridChecker::blockDeadlocked>(block);
  }
  void barrierCalled(const Thread &thread, const void *frame) override {
    tellGrid<&GridChecker::barrierCalled>(thread, Caller::of(frame));
  }
  void blockMet(const Block &block, bool forGrid) override {
    tellGrid<&GridChecker::blockMet>(block, forGrid);
  }
  void groupMet(const Block &block) override { tellGrid<&GridChecker::groupMet>(block); }
  void warpCalled(const Thread &thread, WarpRequest request, const void *frame) override {
    tellGrid<&GridChecker::warpCalled>(thread, request, Caller::of(frame));
  }
  void warpMet(const Warp &warp, Lanes lanes) override {
    tellGrid<&GridChecker::warpMet>(warp, lanes);
  }

  void childQueued(const Task &task) override { tellGrid<&GridChecker::childQueued>(task); }
  void threadFailed(const Failure &failure) override {
    tellGrid<&GridChecker::threadFailed>(failure);
  }

  std::byte *allocate(size_t bytes, MemoryKind kind, Owner owner) override {
    const bool isOfOneDevice = kind == MemoryKind::Device || kind == MemoryKind::Pooled;
    return allocateRegion(bytes, regionKindOf(kind), kind != MemoryKind::Graph,
                          kind != MemoryKind::Pinned && kind != MemoryKind::Array,
                          isOfOneDevice ? owner.device : -1);
  }
  std::byte *allocateOnDeviceHeap(size_t bytes) override {
    return allocateRegion(bytes, Region::Kind::DeviceHeap, true, true);
  }
  void adopted(const Allocation &allocation, const char *name) override {
    const Inside inside;
    const WorldLock lock;
    immortal<Regions>()
        .adopt(reinterpret_cast<uintptr_t>(allocation.start), allocation.bytes,
               regionKindOf(allocation.kind))
        .name = name != nullptr ? name : "";
  }
  void madeConstant(const void *start) override {
    changeRegion(start, [](Region &region) { region.isConstant = true; });
  }
  void pitched(const void *start, size_t rowBytes, size_t pitch) override {
    changeRegion(start, [&](Region &region) {
      region.rowBytes = rowBytes;
      region.pitch = pitch;
    });
  }
  void accessGranted(int device, int owner) override { grantPeerAccess(device, owner); }
  void allocationQueued(const void *start) override {
    changeRegion(start, [](Region &region) { noteAllocationInStream(region, lastSubmitted); });
  }
  void released(const void *start) override {
    const Inside inside;
    const CallStack calls;
    const WorldLock lock;
    // A host thread that waits for a stream may run its free.
    const bool isInStream = runningOperation != nullptr && GridChecker::active == nullptr;
    const LineId line = (isInStream ? runningOperation->calls : calls).userLine();
    if (GridChecker::active != nullptr) {
      GridChecker::active->settleOverwrite();
      GridChecker::active->shortcuts().closeAll();
    }
    auto &regions = immortal<Regions>();
    Region *region = regions.find(reinterpret_cast<uintptr_t>(start));
    if (region != nullptr && region->isFreeQueued && isInStream)
      noteFreeInStream(*region, *runningOperation, line);
    regions.release(reinterpret_cast<uintptr_t>(start), line);
  }
  void releaseQueued(const void *start) override {
    changeRegion(start, [](Region &region) { region.isFreeQueued = true; });
  }
  void releaseRefused(const void *pointer, const char *call) override {
    const Inside inside;
    reportRefusedRelease(reinterpret_cast<uintptr_t>(pointer), call);
  }
  void transferAsked(const void *start, size_t bytes) override {
    const Inside inside;
    checkTransferBounds(reinterpret_cast<uintptr_t>(start), bytes);
  }
  void transferring(const Box &to, const Box *from, const cudaExtent &extent) override {
    const Inside inside;
    checkTransfer(to, from, extent);
  }

  bool libraryAccess(const DeclaredAccess &access) override {
    const Inside inside;
    return checkLibraryAccess(access);
  }
  void libraryHostAccess(const DeclaredAccess &access) override {
    const Inside inside;
    checkLibraryHostAccess(access);
  }

  void queueMade(const Queue *queue, const Queue *legacy) override {
    immortal<Timelines>().makeQueue(queue, legacy);
  }
  void orderedWithLegacy(const Mark &end) override { immortal<Timelines>().orderWithLegacy(end); }
  TaskPtr submitting(const Mark &done, TaskPtr task) override {
    Operation operation = immortal<Timelines>().submit(done);
    lastSubmitted = operation.moment;
    noteLaunches(*task, operation);
    return runAs(std::move(task), std::move(operation));
  }
  TaskPtr delegating(TaskPtr task) override { return runAs(std::move(task), *runningOperation); }
  std::vector<TaskPtr> branching(std::span<const DependentTask> nodes) override {
    return runAsBranches(nodes);
  }
  std::shared_ptr<const void> nodeMade(const Task &task) override { return noteNodeOrigin(task); }
  TaskPtr compilingNode(TaskPtr task, std::shared_ptr<const void> origin) override {
    return runAsNode(std::move(task),
                     std::static_pointer_cast<const NodeOrigin>(std::move(origin)));
  }
  void waitSubmitted(const Mark &end, const Mark &awaited) override {
    immortal<Timelines>().submitWait(end, awaited);
  }
  void hostReached(const Mark &mark) override {
    immortal<Timelines>().hostReached(mark);
    printFindings();
  }
  void hostWaitedForDevice() override {
    immortal<Timelines>().hostReachedAll();
    printFindings();
  }

  void statusUnread(Site site, const std::string &message) override {
    postFinding(Check::UncheckedError, immortal<Timelines>().hostOrder(), site, message);
  }
  void exiting() override { runUnfinishedKernels(); }
  void dying() override { reportBeforeDying(); }

  static void printFindings() {
    if (!hasNewFindings())
      return;
    const Inside inside;
    const WorldLock lock;
    printNewFindings();
  }

  static inline thread_local Moment lastSubmitted;
};

[[gnu::constructor]] void install() {
  loadSuppressions();
  immortal<Regions>();
  // A library may bring the checker in after the program has used the device.
  for (int device = 0; device < kMaxDevices; ++device)
    std::ranges::for_each(endsOfDevice(device), waitFor);
  observer = &immortal<Checker>();
  for (const Allocation &allocation : listAllocations())
    observer->adopted(allocation, nullptr);
  reportAtExit();
}

} // namespace
} // namespace cu2cpp::runtime::checker

bool cu2cpp::v1::checking::enable(const char *names) {
  using namespace runtime::checker;
  static unsigned named = 0;
  for (const auto name : std::views::split(std::string_view(names), ','))
    for (size_t check = 0; check < kChecks.size(); ++check)
      if (std::ranges::equal(name, kChecks[check].name))
        named |= 1U << check;
  enabledChecks = named;
  return true;
}
