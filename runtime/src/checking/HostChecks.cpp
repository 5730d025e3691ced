// Follows the host, callbacks and copies as actors, and reports their misuse of memory.
#include "checking/HostChecks.h"

#include "checking/GridChecker.h"
#include "checking/Lifetimes.h"
#include "checking/Regions.h"
#include "system/Immortal.h"

namespace cu2cpp::runtime::checker {
namespace {

uint64_t hostOrder() { return immortal<Timelines>().hostOrder(); }

struct HostRun {
  std::optional<ActorRun> run;
  uint64_t version = 0;
};

ActorRun &currentHostRun() {
  if (runningOperation != nullptr)
    return runOfOperation("a host function");
  auto &[run, knownVersion] = immortal<HostRun>();
  auto &timelines = immortal<Timelines>();
  const Moment now = {Moment::kHost, timelines.hostPosition()};
  if (!run || run->actor().moment.position != now.position)
    run.emplace(Actor{.moment = now,
                      .clock = {},
                      .order = 2 * now.position,
                      .title = "the host",
                      .shape = {},
                      .isHostCode = true});
  // Work that was queued earlier may have run since.
  const uint64_t version = timelines.hostVersion() + ActorRun::count();
  if (std::exchange(knownVersion, version) != version)
    run->refresh();
  return *run;
}

void reportHostMisuse(Check check, const Region &region, LineId line, const std::string &message) {
  if (Finding &finding = recordFinding(check, hostOrder(), line); finding.needsText()) {
    finding.message = message;
    addOrigin(finding, region);
  }
}

/// The first stretch of a copy's source that nothing wrote and that cannot be padding: it is long,
/// or it is the only one. Its size is 0 if there is none.
std::pair<uintptr_t, size_t> findUnwrittenData(const Region &region, uintptr_t start, size_t size) {
  constexpr size_t kWord = 4, kLongerThanPadding = 16, kLongerThanOneStruct = 64;
  std::pair<uintptr_t, size_t> stretch;
  unsigned stretches = 0;
  for (uintptr_t at = start; at + kWord <= start + size; at += kWord) {
    if (!region.isUnwritten(at, kWord))
      continue;
    if (at != stretch.first + stretch.second) {
      if (stretch.second >= kLongerThanPadding)
        break;
      stretch = {at, 0};
      ++stretches;
    }
    stretch.second += kWord;
  }
  const bool isData = stretch.second >= std::min(kLongerThanPadding, size) ||
                      (stretches == 1 && size > kLongerThanOneStruct);
  return {stretch.first, isData ? stretch.second : 0};
}

void checkCopiedRow(ActorRun &run, LineId line, std::byte *to, const std::byte *from, size_t size) {
  auto &regions = immortal<Regions>();
  const auto regionOf = [&](const std::byte *row, AccessKind kind, bool isFromHost) -> Region * {
    const auto address = reinterpret_cast<uintptr_t>(row);
    Region *region = regions.find(address);
    if (region == nullptr || region->kind == Region::Kind::Unchecked ||
        !region->holds(address, size))
      return nullptr;
    if (!admitUse(*region, run, line))
      return nullptr;
    if (region->isFreed) {
      reportHostMisuse(Check::UseAfterFree, *region, line,
                       run.actor().title + " touches " + region->title() +
                           ", which has been freed");
      return nullptr;
    }
    if (isOn(Check::StreamRace))
      checkStreamRaces(run, *region, address, size, kind, line, 1, isFromHost);
    return region;
  };
  Region *source = regionOf(from, kRead, false);
  Region *target = regionOf(
      to, kWrite, from != nullptr && (source == nullptr || source->kind == Region::Kind::Pinned));
  if (target != nullptr && source != nullptr)
    target->markCopied(reinterpret_cast<uintptr_t>(to), *source, from, size, line);
  else if (target != nullptr)
    target->markFilled(reinterpret_cast<uintptr_t>(to), size);

  if (source == nullptr || (target != nullptr && target->kind != Region::Kind::Pinned))
    return;
  source->wasDownloaded = true;
  if (source->written() == nullptr)
    return;
  const auto [start, bytes] = findUnwrittenData(*source, reinterpret_cast<uintptr_t>(from), size);
  if (bytes == 0)
    return;
  if (Finding &finding = recordFinding(Check::Uninitialized, runningOperation->order, line);
      finding.needsText()) {
    finding.message =
        "copy to the host of " + source->describe(start, bytes) + ", which nothing has written";
    explainUnwritten(finding, *source, start);
  }
}

/// Whether the memory is the host's, and CUDA knows nothing of it.
bool isPageable(const std::byte *start) {
  const Region *region = immortal<Regions>().find(reinterpret_cast<uintptr_t>(start));
  return region == nullptr || region->kind == Region::Kind::Unchecked;
}

} // namespace

void checkStreamRaces(ActorRun &run, Region &region, uintptr_t address, size_t size,
                      AccessKind kind, LineId line, size_t reportedSize, bool isFromHost) {
  Record access = {0,           run.actor().firstId,  line, isFromHost ? Record::kFromHost : 0, 0,
                   kind.writes, uint32_t(kind.manner)};
  uintptr_t at = address;
  const auto isOrdered = [&](const Record &other) { return !run.isConcurrent(other.actor); };
  region.forEachCell(address, size, [&](Region::Cell cell, unsigned bytes) {
    access.bytes = bytes;
    forEachConflict(cell, access, isOrdered, [&](const Record &other) {
      if (!run.isRepeat(other, cell, access))
        run.meet(access, other, region, reportedSize == size ? address : at, reportedSize);
    });
    keepAccess(cell, access, isOrdered);
    at += unsigned(std::popcount(bytes));
  });
}

void checkHostAccess(uintptr_t address, size_t size, AccessKind kind, Caller caller) {
  // A library's task stands in for a kernel, and is trusted.
  if (runningOperation != nullptr && !runningOperation->isCallback)
    return;
  const WorldLock lock;
  if (Regions::isInArena(address) || immortal<Regions>().find(address) != nullptr)
    checkHostAccess(address, size, kind, userLineOf(caller));
}

void checkHostAccess(uintptr_t address, size_t size, AccessKind kind, LineId line) {
  const WorldLock lock;
  auto &regions = immortal<Regions>();
  Region *region = Regions::isInArena(address) ? regions.nearest(address) : regions.find(address);
  if (region == nullptr || region->kind == Region::Kind::Unchecked)
    return;
  const auto report = [&](Check check, const char *why) {
    if (Finding &finding = recordFinding(check, hostOrder(), line); finding.needsText()) {
      finding.message =
          std::string("host ") + verbOf(kind) + " of " + region->describe(address, size) + why;
      addOrigin(finding, *region);
    }
  };
  if (region->isFreed)
    return report(Check::UseAfterFree, ", which has been freed");
  if (!region->hostMayTouch())
    report(Check::DevicePointerOnHost, ", which only the device can reach");
  if (!region->holds(address, size))
    return report(Check::OutOfBounds, ", which is outside it");
  if (kind.reads && region->hostMayTouch() && region->isUnwritten(address, size))
    report(Check::Uninitialized, ", which nothing has written");
  if (kind.writes)
    region->markWritten(address, size);
  if (isOn(Check::StreamRace) && region->hostMayTouch())
    checkStreamRaces(currentHostRun(), *region, address, size, kind, line, size, true);
}

void checkTransfer(const Box &to, const Box *from, const cudaExtent &extent) {
  const WorldLock lock;
  Actor actor = actorFor(*runningOperation, from != nullptr ? "a copy" : "a fill");
  actor.isPageableUpload = from != nullptr && isPageable(from->start) && !isPageable(to.start);
  ActorRun run(std::move(actor));
  const LineId line = runningOperation->calls.userLine();
  const auto rowOf = [](const Box &box, size_t row, size_t slice) {
    return box.start + row * box.rowPitch + slice * box.slicePitch;
  };
  for (size_t slice = 0; slice < extent.depth && extent.width != 0; ++slice)
    for (size_t row = 0; row < extent.height; ++row)
      checkCopiedRow(run, line, rowOf(to, row, slice),
                     from != nullptr ? rowOf(*from, row, slice) : nullptr, extent.width);
}

void checkTransferBounds(uintptr_t start, size_t bytes) {
  if (!Regions::mayHold(start))
    return;
  const WorldLock lock;
  auto &regions = immortal<Regions>();
  const Region *region = Regions::isInArena(start) ? regions.nearest(start) : regions.find(start);
  if (region == nullptr || region->kind == Region::Kind::Unchecked ||
      (!region->isFreed && region->holds(start, bytes)))
    return;
  reportHostMisuse(region->isFreed ? Check::UseAfterFree : Check::OutOfBounds, *region,
                   CallStack().userLine(),
                   "copy or fill of " + region->describe(start, bytes) +
                       (region->isFreed ? ", which has been freed" : ", which is outside it"));
}

void reportRefusedRelease(uintptr_t pointer, const char *call) {
  const CallStack calls;
  const WorldLock lock;
  const Region *region = immortal<Regions>().find(pointer);
  Finding &finding = GridChecker::active != nullptr
                         ? GridChecker::active->report(Check::UseAfterFree, calls.userLine())
                         : recordFinding(Check::UseAfterFree, hostOrder(), calls.userLine());
  if (!finding.needsText())
    return;
  finding.message = std::string(call) + " of ";
  if (region == nullptr || region->kind == Region::Kind::Unchecked) {
    finding.message += "memory that CUDA did not allocate";
    return;
  }
  finding.message += region->start != pointer ? "an address inside " + region->title()
                     : region->isFreed        ? region->title() + ", which has been freed already"
                                              : region->title() + ", which another call must free";
  addOrigin(finding, *region);
}

void reportLeaks() {
  struct Leak {
    size_t count = 0, bytes = 0;
    const Region *first = nullptr;
  };
  const WorldLock lock;
  std::map<LineId, Leak> leaks;
  for (const auto &[start, region] : immortal<Regions>().all()) {
    if (!region.mustBeFreed || region.isFreed || region.isFreeQueued || region.madeAt == 0)
      continue;
    Leak &leak = leaks[region.madeAt];
    ++leak.count;
    leak.bytes += region.bytes;
    if (leak.first == nullptr || region.serial < leak.first->serial)
      leak.first = &region;
  }
  for (const auto &[line, leak] : leaks)
    recordFinding(Check::Leak, hostOrder() + leak.first->serial, line).message =
        leak.count == 1 ? leak.first->title() + " made here was never freed"
                        : std::to_string(leak.count) + " allocations made here, " +
                              std::to_string(leak.bytes) + " bytes in all, were never freed";
}

} // namespace cu2cpp::runtime::checker
