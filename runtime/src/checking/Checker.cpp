// Installs the checker when its library is loaded, and passes on what the runtime tells it.
#include "checking/GridChecker.h"
#include "checking/HostChecks.h"
#include "checking/Inside.h"
#include "checking/Observer.h"
#include "checking/Regions.h"
#include "errors/Errors.h"
#include "errors/Handles.h"

#include <cu2cpp/checking.h>

#include <cstdio>
#include <cstdlib>
#include <ranges>

namespace cu2cpp::runtime::checker {
namespace {

/// Runs a task as an operation.
class CheckedTask final : public Task {
public:
  CheckedTask(TaskPtr task, Operation operation)
      : task_(std::move(task)), operation_(std::move(operation)) {
    operation_.isCallback = task_->callsHostCode();
  }

  void run() const override {
    // A callback and the host's threads may signal each other in ways that we do not see.
    auto &timelines = immortal<Timelines>();
    if (operation_.isCallback)
      timelines.learn(Moment::kHost, operation_.clock);
    const Operation *outer = std::exchange(runningOperation, &operation_);
    task_->run();
    runningOperation = outer;
    if (operation_.isCallback)
      timelines.learn(operation_.moment.timeline, timelines.learned(Moment::kHost));
  }
  void skip() const override { task_->skip(); }
  bool callsHostCode() const override { return operation_.isCallback; }

private:
  TaskPtr task_;
  Operation operation_;
};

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

std::byte *allocateRegion(size_t bytes, Region::Kind kind, bool mustBeFreed, bool tracksWrites) {
  const Inside inside;
  const CallStack calls;
  const WorldLock lock;
  Region *region = immortal<Regions>().allocate(bytes, kind);
  if (region == nullptr)
    return nullptr;
  region->madeAt = calls.userLine();
  region->mustBeFreed = mustBeFreed;
  if (tracksWrites && isOn(Check::Uninitialized))
    region->trackWrites();
  return reinterpret_cast<std::byte *>(region->start); // NOLINT(performance-no-int-to-ptr)
}

/// Calls a method of this OS thread's grid.
template <auto Method, class... Arguments> void tellGrid(Arguments &&...arguments) {
  const Inside inside;
  (GridChecker::active->*Method)(std::forward<Arguments>(arguments)...);
}

class Checker final : public Observer {
  void gridStarted(const Grid &grid) override {
    const Inside inside;
    GridChecker::active = new GridChecker(grid, *runningOperation);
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

  std::byte *allocate(size_t bytes, MemoryKind kind) override {
    return allocateRegion(bytes, regionKindOf(kind), kind != MemoryKind::Graph,
                          kind != MemoryKind::Pinned && kind != MemoryKind::Array);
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
  void released(const void *start) override {
    const Inside inside;
    const CallStack calls;
    const WorldLock lock;
    LineId line = calls.userLine();
    if (line == 0 && runningOperation != nullptr)
      line = runningOperation->calls.userLine();
    if (GridChecker::active != nullptr) {
      GridChecker::active->settleOverwrite();
      GridChecker::active->shortcuts().closeAll();
    }
    immortal<Regions>().release(reinterpret_cast<uintptr_t>(start), line);
  }
  void releaseQueued(const void *start) override {
    const WorldLock lock;
    immortal<Regions>().find(reinterpret_cast<uintptr_t>(start))->mustBeFreed = false;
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

  void queueMade(const Queue *queue, const Queue *legacy) override {
    immortal<Timelines>().makeQueue(queue, legacy);
  }
  void orderedWithLegacy(const Mark &end) override { immortal<Timelines>().orderWithLegacy(end); }
  TaskPtr submitting(const Mark &done, TaskPtr task) override {
    return std::make_shared<CheckedTask>(std::move(task), immortal<Timelines>().submit(done));
  }
  TaskPtr delegating(TaskPtr task) override {
    return std::make_shared<CheckedTask>(std::move(task), *runningOperation);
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

  static void printFindings() {
    if (!hasNewFindings())
      return;
    const Inside inside;
    const WorldLock lock;
    printNewFindings();
  }
};

/// Registered before the program's own start-up, so it runs after all its destructors.
void finish(int status, void *) {
  const Inside inside;
  const WorldLock lock;
  // A program that gives up, or whose device has failed, has no chance to free its memory.
  if (status == 0 && stickyError() == cudaSuccess)
    reportLeaks();
  std::fflush(nullptr);
  if (finishFindings() && status == 0)
    std::_Exit(1);
}

[[gnu::constructor]] void install() {
  loadSuppressions();
  immortal<Regions>();
  observer = &immortal<Checker>();
  on_exit(&finish, nullptr);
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
