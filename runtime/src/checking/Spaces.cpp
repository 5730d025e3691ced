// All memory is one here. This reports what a GPU's separate kinds of memory do not allow.
#include "checking/GridChecker.h"

#include "checking/Regions.h"
#include "launch/Kernels.h"
#include "system/Immortal.h"

#include <cstring>

namespace cu2cpp::runtime::checker {

void GridChecker::reportWrongSpace(LineId line, const std::string &message, const char *fix) {
  if (Finding &finding = report(Check::WrongMemorySpace, line); finding.needsText()) {
    finding.message = message;
    finding.advise(1, fix);
  }
}

const char *GridChecker::privateSpaceOf(uintptr_t address) const {
  return isOnOwnStack(address) ? "local" : isInOwnShared(address) ? "shared" : nullptr;
}

void GridChecker::requireGlobal(uintptr_t address, Caller caller) {
  if (const char *space = privateSpaceOf(address))
    reportWrongSpace(lineOf(caller),
                     std::string("an instruction for global memory is given an address in ") +
                         space + " memory",
                     "use a plain access, or pass a pointer to global memory");
}

void GridChecker::hardwareCopy(uintptr_t to, uintptr_t from, size_t bytes, Caller caller) {
  if (!isInOwnShared(to))
    reportWrongSpace(lineOf(caller), "the destination of an asynchronous copy is not shared memory",
                     "copy into a __shared__ variable, or use a plain copy");
  requireGlobal(from, caller);
  for (const uintptr_t address : {to, from})
    if (bytes != 0 && address % bytes != 0)
      misaligned(address, bytes, caller);
}

void GridChecker::atomicOnLocal(Caller caller) {
  reportWrongSpace(lineOf(caller), "atomic operation on a local variable, which faults on a GPU",
                   "use plain arithmetic, or make the variable __shared__ or global");
}

bool GridChecker::checkOthersMemory(uintptr_t address, AccessKind kind, LineId line) {
  for (const auto &[block, state] : blocks_) {
    const auto isOnStack = [&](const Thread &thread) {
      return thread.fiber != nullptr && thread.fiber->stack().contains(pointerTo(address));
    };
    const char *what =
        block->shared().memory().contains(pointerTo(address)) ? " of another block's shared memory"
        : std::ranges::any_of(block->threads(), isOnStack) ? " of another thread's local variable"
                                                           : nullptr;
    if (what != nullptr) {
      reportWrongSpace(line, verbOf(kind) + std::string(what) + ", which this thread cannot reach",
                       "pass data between threads through shared memory, and between blocks "
                       "through global memory");
      return true;
    }
  }
  return false;
}

void GridChecker::childQueued(const Task &task) {
  task.forEachLaunch([&](const Launch &child) {
    for (uint64_t left = pointerParameters(child.function()); left != 0; left &= left - 1) {
      const int index = std::countr_zero(left);
      uintptr_t address = 0;
      std::memcpy(&address, child.arguments() + child.kernel().parameters[index].offset,
                  sizeof address);
      if (const char *space = privateSpaceOf(address))
        reportWrongSpace(lineIdOf(child.site()),
                         "argument " + std::to_string(index + 1) + " of kernel '" +
                             child.kernel().name + "' points to " + space +
                             " memory of its parent, which a child cannot reach",
                         "pass the data by value, or in global memory");
    }
  });
}

void GridChecker::virtualCall(uintptr_t object, Caller caller) {
  Region *region = immortal<Regions>().find(object);
  // An object that the device has built may go to the host and come back.
  if (region == nullptr || region->wasDownloaded || !isOn(Check::StreamRace) ||
      !region->holds(object, sizeof(void *)) || !region->hasCellsFor(object, sizeof(void *)))
    return;
  Record table = {};
  region->forEachCell(object, 4, [&](Region::Cell cell, unsigned) { table = cell.write; });
  if (table.actor == 0 || table.time != 0 || table.thread != Record::kFromHost)
    return;
  Finding &finding = report(Check::HostPointerOnDevice, lineOf(caller), table.line);
  if (!finding.needsText())
    return;
  finding.message = "virtual call on an object that was built on the host, and so points to the "
                    "host's virtual table";
  finding.notes.push_back({LineId(table.line), "the host put the object there here"});
  addOrigin(finding, *region);
  finding.advise(1, "construct the object in a kernel, with new or placement new");
}

} // namespace cu2cpp::runtime::checker
