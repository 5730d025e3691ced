// Compares the clocks of an allocation, its uses and its free. The reports are the same whichever
// of them happened to run first.
#include "checking/Lifetimes.h"

#include "device/Device.h"
#include "system/Immortal.h"

#include <optional>

namespace cu2cpp::runtime::checker {

struct Lifetime {
  struct Use {
    std::shared_ptr<const Actor> actor;
    LineId line;
  };
  struct Free {
    VectorClock clock;
    uint64_t order;
    LineId line;
  };

  std::optional<Moment> allocation;
  std::optional<Free> free;
  std::vector<Use> latestUses; ///< Those that no other is known to follow.
};

namespace {

/// For each device, a bit for each whose memory it may touch.
std::array<std::atomic<unsigned>, kMaxDevices> peers;

Lifetime &lifetimeOf(Region &region) {
  if (!region.lifetime)
    region.lifetime = std::make_shared<Lifetime>();
  return *region.lifetime;
}

void checkDeviceOf(const Region &region, const Actor &actor, LineId line) {
  if (actor.device < 0 || region.device < 0 || actor.device == region.device ||
      (peers[actor.device] >> region.device & 1) != 0)
    return;
  Finding &finding = recordFinding(Check::WrongDevice, actor.order, line);
  if (!finding.needsText())
    return;
  finding.message = actor.name() + " runs on device " + std::to_string(actor.device) +
                    " and touches " + region.title() + " on device " +
                    std::to_string(region.device) + ", with no peer access to it";
  actor.addLaunch(finding);
  addOrigin(finding, region);
}

void reportEarlyUse(const Region &region, const Actor &actor, LineId line) {
  Finding &finding = recordFinding(Check::StreamRace, actor.order, line, region.madeAt);
  if (!finding.needsText())
    return;
  finding.message = actor.name() + " touches " + region.title() +
                    ", and is not ordered after its allocation in another stream";
  actor.addLaunch(finding);
  addOrigin(finding, region);
  finding.advise(1, "allocate in the stream that uses the memory, or have that stream wait for an "
                    "event that follows the allocation");
}

void checkAgainstFree(const Region &region, const Lifetime::Use &use, const Lifetime::Free &free) {
  const Actor &actor = *use.actor;
  if (actor.order > free.order) {
    Finding &finding = recordFinding(Check::UseAfterFree, actor.order, use.line);
    if (!finding.needsText())
      return;
    finding.message = actor.name() + " touches " + region.title() + ", which has been freed";
    actor.addLaunch(finding);
    addOrigin(finding, region);
  } else if (!free.clock.covers(actor.moment)) {
    Finding &finding = recordFinding(Check::StreamRace, free.order, free.line, use.line);
    if (!finding.needsText())
      return;
    finding.message =
        "the free of " + region.title() + " is not ordered after its use in another stream";
    finding.notes.push_back({use.line, "it is used here by " + actor.name()});
    actor.addLaunch(finding);
    finding.advise(1, "free in the stream that uses the memory, or have the freeing stream wait "
                      "for an event that follows the use");
  }
}

} // namespace

void grantPeerAccess(int device, int owner) { peers[device] |= 1U << owner; }

void noteAllocationInStream(Region &region, Moment moment) {
  lifetimeOf(region).allocation = moment;
}

void noteFreeInStream(Region &region, const Operation &free, LineId line) {
  Lifetime &lifetime = lifetimeOf(region);
  region.freedAt = line;
  // The stream may have learnt more since the free was queued, as from a flag that it polled.
  Lifetime::Free &made = lifetime.free.emplace(Lifetime::Free{free.clock, free.order, line});
  made.clock.join(immortal<Timelines>().learned(free.moment.timeline));
  for (const Lifetime::Use &use : lifetime.latestUses)
    checkAgainstFree(region, use, made);
}

bool admitUse(Region &region, const ActorRun &run, LineId line) {
  if (region.kind != Region::Kind::Device)
    return true;
  Lifetime &lifetime = lifetimeOf(region);
  const Actor &actor = run.actor();
  std::vector<Lifetime::Use> &uses = lifetime.latestUses;
  if (std::ranges::any_of(uses, [&](const auto &use) { return use.actor.get() == &actor; }))
    return !lifetime.free;

  checkDeviceOf(region, actor, line);
  if (lifetime.allocation && !actor.clock.covers(*lifetime.allocation))
    reportEarlyUse(region, actor, line);
  std::erase_if(uses, [&](const auto &use) { return actor.clock.covers(use.actor->moment); });
  uses.push_back({run.sharedActor(), line});
  if (lifetime.free)
    checkAgainstFree(region, uses.back(), *lifetime.free);
  return !lifetime.free;
}

} // namespace cu2cpp::runtime::checker
