// Checks each load and store of device code: where it lands, and what it reads.
#include "checking/GridChecker.h"

#include "checking/Lifetimes.h"
#include "checking/Regions.h"
#include "system/Immortal.h"

#include <cu2cpp/checking.h>

#include <link.h>

namespace cu2cpp::runtime::checker {
namespace {

/// How far from a variable an access may be and still count as running off it.
constexpr size_t kNearby = 4096;
constexpr size_t kSmallestPage = 4096;

/// Whether the loader has made the address read-only: literals, tables and virtual tables.
bool isConstant(uintptr_t address) {
  const auto search = [](dl_phdr_info *object, size_t, void *sought) {
    const uintptr_t offset = *static_cast<uintptr_t *>(sought) - object->dlpi_addr;
    for (const auto &segment : std::span(object->dlpi_phdr, object->dlpi_phnum))
      if (offset - segment.p_vaddr < segment.p_memsz &&
          (segment.p_type == PT_GNU_RELRO ||
           (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0)))
        return 1;
    return 0;
  };
  return dl_iterate_phdr(search, &address) != 0;
}

/// The nearest region, unless another is nearer to where an unsigned index that has wrapped below
/// zero was meant to point.
Region *likelyTarget(Regions &regions, uintptr_t address, size_t size) {
  const uintptr_t meant = address - (size << 32);
  Region *direct = regions.nearest(address), *wrapped = regions.nearest(meant);
  return direct != nullptr && wrapped->distanceTo(meant) < direct->distanceTo(address) ? wrapped
                                                                                       : direct;
}

/// Static locals are not registered as device memory, so those of any function but main pass.
bool isStaticLocal(const DataSymbol &symbol) {
  return (symbol.name.starts_with("_ZZ") || symbol.name.starts_with("_ZGV")) &&
         !symbol.name.starts_with("_ZZ4mainE");
}

} // namespace

void GridChecker::access(uintptr_t address, size_t size, AccessKind kind, Caller caller,
                         SiteId site) {
  WorldLock::pauseIfSeized();
  checkAccess(address, size, kind, caller, site);
  stopIfSpeculationFailed();
}

void GridChecker::checkAccess(uintptr_t address, size_t size, AccessKind kind, Caller caller,
                              SiteId site) {
  const Thread &thread = *runningThread;
  if (localArrayCount_ != 0 && isOnOwnStack(address))
    return checkLocalArrays(address, size, kind, caller);
  // A store is announced before the load that feeds it, so wait for the next sure moment.
  if (overwrite_ && (kind.writes || overwrite_->access.thread != thread.rank)) [[unlikely]]
    settleOverwrite();

  const CodePoint &point = codePoint(caller.pc);
  auto &recent = recentRegions_[site % recentRegions_.size()];
  Region *region = recent.first;
  if (recent.second != Regions::stamp || !region->holds(address, size)) [[unlikely]] {
    if ((region = locate(address, size, kind, caller, site)) == nullptr)
      return;
    recent = {region, Regions::stamp};
  }
  if (region->kind == Region::Kind::Unchecked) {
    if (!kind.writes || !failSpeculation())
      openWindow(*region, size, kind.writes, site);
    return;
  }

  const auto userLine = [&] { return point.userLine != 0 ? point.userLine : lineOf(caller); };
  const bool isShared = region->kind == Region::Kind::Shared;
  RegionView *view = nullptr;
  if (worker_ && !isShared &&
      (view = worker_->prepare(*region, address, size, kind, userLine())) == nullptr)
    return;
  const bool isOneWay = !isShared && recordsGlobal_ && staysOneWay(*region, kind);
  BlockState &block = stateOf(*thread.block);
  if (kind.reads && region->isUnwritten(address, size) && !discardsOldValue_) [[unlikely]]
    if (Finding &finding = report(Check::Uninitialized, userLine()); finding.needsText()) {
      finding.message =
          "read of " + region->describe(address, size) + ", which nothing has written";
      explainUnwritten(finding, *region, address);
    }
  if (kind.writes && region->isConstant) [[unlikely]]
    return reportWrongSpace(
        userLine(), "write of " + region->describe(address, size) + ", which is __constant__",
        "declare the variable __device__, or set it with cudaMemcpyToSymbol");
  if (kind.writes) {
    region->markWritten(address, size);
    if (block.hasAbsentReads && block.threads[thread.rank].carried.line != 0) [[unlikely]]
      reportAbsentRead(userLine());
  }

  // A block's shared memory is seen by that block alone.
  if (isShared && kind.manner == Manner::BlockAtomic)
    kind.manner = Manner::Atomic;
  signals_.noteAccess(accessor(), address, kind);
  if (kind.manner != Manner::Plain)
    kind.manner = signals_.noteStrongAccess(accessor(), address, size, kind, isShared);
  if (kind.manner != Manner::Plain && kind.reads)
    ordering_.acquire(block.order, thread.rank, address);
  if (isShared ? recordsShared_ : recordsGlobal_)
    checkRaces(*region, address, size,
               {ordering_.now(), block.order.id, userLine(), thread.rank, 0, kind.writes,
                uint32_t(kind.manner)},
               block, view);
  if (kind.manner != Manner::Plain && kind.writes)
    ordering_.release(block.order, thread.rank, address);

  // Variables may be __constant__, which goes through a cache with other rules.
  if (checking::kProfiles && kind.manner != Manner::Atomic && kind.manner != Manner::BlockAtomic &&
      region->kind != Region::Kind::Variable) [[unlikely]]
    block.profile.add(isShared ? BlockProfile::Event::Shared : BlockProfile::Event::Global, site,
                      userLine(), thread.rank, address, size);
  if (checking::kProfiles)
    return;
  if (!recordsShared_ && !recordsGlobal_ && !isOn(Check::WarpMask))
    openWindow(*region, size, kind.writes, site);
  openShortcut(point, *region, size, kind, view, isOneWay);
}

Region &GridChecker::nearestShared(uintptr_t address) {
  const SharedStorage &storage = runningThread->block->shared();
  std::deque<Region> &regions = stateOf(*runningThread->block).shared;
  while (regions.size() <= storage.placed().size()) {
    Region &region = regions.emplace_back();
    region.kind = Region::Kind::Shared;
    if (regions.size() == 1) {
      region.start = reinterpret_cast<uintptr_t>(storage.dynamicBytes());
      region.bytes = launch_.shape().sharedBytes;
    } else {
      const auto &[variable, address] = storage.placed()[regions.size() - 2];
      region.start = reinterpret_cast<uintptr_t>(address);
      region.bytes = variable->size;
      region.name = variable->name;
      region.madeAt = lineIdOf(variable->site);
    }
    if (isOn(Check::Uninitialized))
      region.trackWrites();
  }
  return *std::ranges::min_element(regions, {},
                                   [&](const Region &one) { return one.distanceTo(address); });
}

Region *GridChecker::regionHolding(uintptr_t address, size_t size) {
  Region *region =
      isInOwnShared(address) ? &nearestShared(address) : immortal<Regions>().find(address);
  return region != nullptr && region->holds(address, size) && !region->isFreed ? region : nullptr;
}

[[gnu::noinline]] Region *GridChecker::locate(uintptr_t address, size_t size, AccessKind kind,
                                              Caller caller, SiteId site) {
  auto &regions = immortal<Regions>();
  const bool isShared = isInOwnShared(address);
  Region *region = isShared ? &nearestShared(address) : regions.find(address);
  // A speculation admits its uses once it stands.
  if (region != nullptr && !worker_ && !admitUse(*region, run_, lineOf(caller)))
    return nullptr;
  if (region != nullptr && region->holds(address, size) && !region->isFreed) {
    usualRegions_[site] = {region, Regions::stamp};
    return region;
  }
  if (region != nullptr && region->kind == Region::Kind::Unchecked) {
    if (kind.writes)
      failSpeculation();
    return nullptr;
  }

  // A stray access most likely belongs to what the same site touched before.
  const auto [touched, stamp] = usualRegions_[site];
  Region *usual = stamp == Regions::stamp ? touched : nullptr;
  if (usual != nullptr && usual->kind == Region::Kind::Shared && isShared)
    region = usual;
  else if (region == nullptr && Regions::isInArena(address))
    region =
        usual != nullptr && usual->slotBytes != 0 ? usual : likelyTarget(regions, address, size);
  else if (region == nullptr && usual != nullptr && usual->kind != Region::Kind::Unchecked &&
           usual->distanceTo(address) < kNearby)
    region = usual;
  if (region == nullptr) {
    checkUnknownMemory(address, size, kind, caller);
    return nullptr;
  }

  Finding &finding =
      report(region->isFreed ? Check::UseAfterFree : Check::OutOfBounds, lineOf(caller));
  if (finding.needsText()) {
    finding.message = std::string(verbOf(kind)) + " of " + region->describe(address, size) +
                      (region->isFreed           ? ", which has been freed"
                       : address < region->start ? ", which is before its start"
                                                 : ", which is past its end");
    addOrigin(finding, *region);
  }
  return nullptr;
}

void GridChecker::checkUnknownMemory(uintptr_t address, size_t size, AccessKind kind,
                                     Caller caller) {
  const uintptr_t page = address / kSmallestPage;
  if (kind.writes ? failSpeculation() : constantPages_.contains(page))
    return;
  // A texture fetch reads its descriptor many times, and asking the system is slow.
  const bool mapped =
      mappedPages_.contains(page) || (isMapped(address) && mappedPages_.insert(page).second);
  if (mapped && codePoint(caller.pc).origin == CodePoint::Origin::Tables)
    return;
  const LineId line = lineOf(caller);
  if (mapped && line == 0)
    return;
  // The workers of a speculation cannot add regions.
  if (worker_ && isConstant(address))
    return void(constantPages_.insert(page));
  if (failSpeculation())
    return;
  if (mapped && checkOthersMemory(address, kind, line))
    return;
  auto &regions = immortal<Regions>();
  const DataSymbol symbol = dataSymbolAt(address);
  if (isStaticLocal(symbol)) {
    regions.adopt(symbol.start, symbol.bytes, Region::Kind::Unchecked);
    return;
  }
  if (!kind.writes && isConstant(address)) {
    regions.adopt(address, size, Region::Kind::Unchecked);
    return;
  }

  const Region *neighbour = regions.nearest(address);
  const bool isOverrun = neighbour != nullptr && neighbour->kind != Region::Kind::Unchecked &&
                         address == neighbour->start + neighbour->bytes && symbol.name.empty();
  Finding &finding =
      report(mapped && !isOverrun ? Check::HostPointerOnDevice : Check::OutOfBounds, line);
  if (!finding.needsText())
    return;
  constexpr uintptr_t kNearNull = uintptr_t(1) << 24;
  const std::string access = std::string(verbOf(kind)) + " of " + std::to_string(size) + " bytes";
  finding.message = isOverrun ? access + " just past the end of " + neighbour->title()
                    : mapped  ? access + " of host memory, which a kernel cannot reach"
                    : address < kNearNull
                        ? access + " at offset " + std::to_string(address) + " from a null pointer"
                        : access + " far from any allocation";
}

void GridChecker::misaligned(uintptr_t address, size_t alignment, Caller caller) {
  // A GPU keeps locals in registers, where alignment has no meaning.
  const bool isShared = isInOwnShared(address);
  const Region *region = isShared ? &nearestShared(address) : immortal<Regions>().find(address);
  if (region == nullptr || region->kind == Region::Kind::Unchecked)
    return;
  if (Finding &finding = report(Check::Misaligned, lineOf(caller)); finding.needsText()) {
    finding.message = "access at byte " + std::to_string(address - region->start) + " of " +
                      region->title() + " is not aligned to " + std::to_string(alignment) +
                      " bytes, as its type requires";
    addOrigin(finding, *region);
  }
}

} // namespace cu2cpp::runtime::checker
