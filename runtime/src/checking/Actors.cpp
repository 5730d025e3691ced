// Remembers the latest actors, and reports stream races among them.
#include "checking/Actors.h"

#include "errors/Handles.h"
#include "launch/Failure.h"

namespace cu2cpp::runtime::checker {
namespace {

/// Older actors count as ordered before everything.
constexpr size_t kRememberedActors = 512;

struct Actors {
  std::deque<std::shared_ptr<const Actor>> recent;
  ActorId nextId = 1;
  uint64_t count = 0;
};

uint3 indexIn(dim3 size, uint64_t linear) {
  return {unsigned(linear % size.x), unsigned(linear / size.x % size.y),
          unsigned(linear / size.x / size.y)};
}

} // namespace

std::string Actor::describe(ActorId id, unsigned thread) const {
  if (kernel == nullptr)
    return title;
  return std::string("kernel '") + kernel->name + "', block " +
         toString(indexIn(shape.grid, id - firstId)) + ", thread " +
         toString(indexIn(shape.block, thread));
}

void Actor::addContext(Finding &finding, ActorId id, unsigned thread) const {
  if (kernel == nullptr)
    return;
  finding.notes.push_back({finding.line, "in " + describe(id, thread)});
  if (launchedAt != 0)
    finding.notes.push_back(
        {launchedAt, std::string("kernel '") + kernel->name + "' was launched here"});
}

void addOrigin(Finding &finding, const Region &region) {
  if (region.freedAt != 0)
    finding.notes.push_back({region.freedAt, "the memory was freed here"});
  if (region.madeAt != 0)
    finding.notes.push_back({region.madeAt, region.name.empty()
                                                ? "the memory was allocated here"
                                                : '\'' + region.name + "' is declared here"});
}

ActorRun::ActorRun(Actor actor) : actor_(std::make_shared<Actor>(std::move(actor))) {
  auto &actors = immortal<Actors>();
  if (actors.nextId + actor_->idCount < actors.nextId)
    actors.nextId = 1;
  actor_->firstId = actors.nextId;
  actors.nextId += actor_->idCount;
  actors.recent.push_back(actor_);
  ++actors.count;
  if (actors.recent.size() > kRememberedActors)
    actors.recent.pop_front();
  refresh();
}

uint64_t ActorRun::count() { return immortal<Actors>().count; }

void ActorRun::refresh() {
  actor_->clock.join(immortal<Timelines>().learned(actor_->moment.timeline));
  concurrent_.clear();
  // Host threads and callbacks order themselves by means that we do not see.
  for (const auto &other : immortal<Actors>().recent)
    if (!actor_->clock.covers(other->moment) && !(actor_->isHostCode && other->isHostCode))
      concurrent_.push_back(other);
}

const Actor *ActorRun::findConcurrent(ActorId id) const {
  const auto after = std::ranges::upper_bound(concurrent_, id, {}, &Actor::firstId);
  return after != concurrent_.begin() && after[-1]->owns(id) ? after[-1].get() : nullptr;
}

void ActorRun::meet(const Record &access, const Record &other, const Region &region,
                    uintptr_t address, size_t size) {
  const Actor *them = findConcurrent(other.actor);
  if (!access.is(Manner::Plain) && !other.is(Manner::Plain)) {
    if (other.isWrite != 0) {
      immortal<Timelines>().learn(actor_->moment.timeline, them->clock);
      refresh();
    }
    return;
  }
  // Whichever ran first, the report is at the one that the program asked for last.
  struct Side {
    const Actor *actor;
    const Record *record;
  } late = {actor_.get(), &access}, early = {them, &other};
  if (late.actor->order < early.actor->order)
    std::swap(late, early);
  Finding &finding =
      recordFinding(Check::StreamRace, late.actor->order, late.record->line, early.record->line);
  if (!finding.needsText())
    return;
  const Actor &first = *early.actor;
  finding.message = nameOf(*late.record) + " of " + region.describe(address, size) +
                    (late.actor->kernel == nullptr ? " by " + late.actor->title : "") +
                    " is not ordered after an earlier " + nameOf(*early.record);
  late.actor->addContext(finding, late.record->actor, late.record->thread);
  finding.notes.push_back(
      {LineId(early.record->line), "the other " + nameOf(*early.record) + " is by " +
                                       first.describe(early.record->actor, early.record->thread)});
  if (first.kernel != nullptr && first.launchedAt != 0)
    finding.notes.push_back({first.launchedAt, "that kernel was launched here"});
  addOrigin(finding, region);
}

} // namespace cu2cpp::runtime::checker
