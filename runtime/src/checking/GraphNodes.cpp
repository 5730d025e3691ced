// A graph keeps the addresses of its copies, and reads or writes them at each launch.
#include "checking/GraphNodes.h"

#include "checking/Inside.h"
#include "checking/Operations.h"
#include "checking/Regions.h"
#include "checking/World.h"
#include "system/Immortal.h"

#include <cu2cpp/checking_marks.h>

#include <optional>

namespace cu2cpp {

bool checking::watchesHostMemory = false;

namespace runtime::checker {
namespace {

struct HostAllocation {
  uintptr_t start = 0;
  size_t bytes = 0;
  NearCalls calls;
};

/// One end of a copy that lies in the host's own memory.
struct HostEnd {
  uintptr_t address;
  bool isWritten;
  NearCalls allocation;
  std::optional<NearCalls> end;
};

struct HostMemory {
  std::mutex mutex; ///< Guards the rest, and each HostEnd.
  std::array<HostAllocation, 256> recent;
  size_t allocations = 0;
  std::multimap<uintptr_t, std::weak_ptr<HostEnd>> watched;
};

std::shared_ptr<HostEnd> watch(uintptr_t address, bool isWritten) {
  auto end = std::make_shared<HostEnd>(HostEnd{address, isWritten, {}, {}});
  auto &memory = immortal<HostMemory>();
  const std::lock_guard lock(memory.mutex);
  for (size_t age = std::min(memory.allocations, memory.recent.size()); age > 0; --age)
    if (const HostAllocation &one =
            memory.recent[(memory.allocations - age) % memory.recent.size()];
        address - one.start < one.bytes)
      end->allocation = one.calls;
  const auto [first, last] = memory.watched.equal_range(address);
  for (auto entry = first; entry != last;)
    entry = entry->second.expired() ? memory.watched.erase(entry) : std::next(entry);
  memory.watched.emplace(address, end);
  __atomic_store_n(&checking::watchesHostMemory, true, __ATOMIC_RELAXED);
  return end;
}

} // namespace

struct NodeOrigin {
  CallStack calls;
  std::vector<std::shared_ptr<HostEnd>> hostEnds;
};

namespace {

class NodeTask final : public Task {
public:
  NodeTask(TaskPtr task, std::shared_ptr<const NodeOrigin> origin)
      : task_(std::move(task)), origin_(std::move(origin)) {}

  void run() const override {
    const auto isSafe = [&](const auto &end) { return check(*end); };
    if (!std::ranges::all_of(origin_->hostEnds, isSafe))
      return;
    Operation operation = *runningOperation;
    operation.calls = origin_->calls;
    operation.isCallback = callsHostCode();
    runAsOperation(*task_, operation);
  }
  bool callsHostCode() const override { return task_->callsHostCode(); }
  void forEachLaunch(const LaunchVisitor &visit) const override { task_->forEachLaunch(visit); }

private:
  /// Returns false if the copy would crash the program, or damage its heap or stack.
  bool check(const HostEnd &watched) const {
    const HostEnd end = [&] {
      const std::lock_guard lock(immortal<HostMemory>().mutex);
      return watched;
    }();
    if (!end.end)
      return true;
    const Inside inside;
    const WorldLock lock;
    Finding &finding =
        recordFinding(Check::UseAfterFree, runningOperation->order, origin_->calls.userLine());
    if (finding.needsText()) {
      finding.message = std::string("a graph repeats this copy ") +
                        (end.isWritten ? "to" : "from") + " host memory whose life has ended";
      for (const Note &note :
           {Note{runningOperation->calls.userLine(), "the graph was launched here"},
            Note{end.end->userLine(), "the memory's life ended here"},
            Note{end.allocation.userLine(), "the memory was allocated here"}})
        if (note.line != 0)
          finding.notes.push_back(note);
      finding.advise(1, "keep the host memory alive for as long as the graph is launched, since a "
                        "node holds its address and not its contents");
    }
    return !end.isWritten && isMapped(end.address);
  }

  TaskPtr task_;
  std::shared_ptr<const NodeOrigin> origin_;
};

} // namespace

std::shared_ptr<const NodeOrigin> noteNodeOrigin(const Task &task) {
  const Inside inside;
  auto origin = std::make_shared<NodeOrigin>();
  cudaGraphNodeParams node{};
  task.describe(node);
  if (node.type != cudaGraphNodeTypeMemcpy)
    return origin;
  const cudaMemcpy3DParms &copy = node.memcpy.copyParams;
  for (const cudaPitchedPtr *side : {&copy.srcPtr, &copy.dstPtr})
    if (const auto address = reinterpret_cast<uintptr_t>(side->ptr);
        address != 0 && !Regions::isInArena(address))
      origin->hostEnds.push_back(watch(address, side == &copy.dstPtr));
  return origin;
}

TaskPtr runAsNode(TaskPtr task, std::shared_ptr<const NodeOrigin> origin) {
  return std::make_shared<NodeTask>(std::move(task), std::move(origin));
}

void noteHostAllocation(const void *start, size_t bytes, Caller caller) {
  auto &memory = immortal<HostMemory>();
  // It serves only a note, which is not worth making threads wait for.
  if (const std::unique_lock lock{memory.mutex, std::try_to_lock})
    memory.recent[memory.allocations++ % memory.recent.size()] = {
        reinterpret_cast<uintptr_t>(start), bytes, NearCalls(caller)};
}

void noteHostMemoryEnded(const void *start, size_t bytes, Caller caller) {
  const auto begin = reinterpret_cast<uintptr_t>(start);
  auto &memory = immortal<HostMemory>();
  const std::lock_guard lock(memory.mutex);
  for (auto entry = memory.watched.lower_bound(begin);
       entry != memory.watched.end() && entry->first - begin < bytes;
       entry = memory.watched.erase(entry))
    if (const std::shared_ptr<HostEnd> end = entry->second.lock())
      end->end = NearCalls(caller);
}

} // namespace runtime::checker
} // namespace cu2cpp
