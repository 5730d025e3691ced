// Remembers the latest actors, and reports stream races among them.
#include "checking/Actors.h"

#include "execution/Failure.h"
#include "execution/Grid.h"
#include "memory/Symbols.h"
#include "system/Immortal.h"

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

Actor actorFor(const Grid &grid, const Operation &operation) {
  const Launch &launch = grid.launch();
  const LaunchShape &shape = launch.shape();
  return {.moment = operation.moment,
          .clock = operation.clock,
          .order = operation.order,
          .title = {},
          .kernel = &launch.kernel(),
          .shape = shape,
          .launchedAt = shape.site.file != nullptr && !isInLibrary(shape.site)
                            ? lineIdOf(shape.site)
                            : operation.calls.userLine(),
          .scriptLine = operation.calls.scriptLine(),
          .idCount = uint32_t(std::min<uint64_t>(shape.blockCount(), INT32_MAX)),
          .branches = operation.branches,
          .device = grid.owner().device};
}

Actor actorFor(const Operation &operation, std::string title) {
  return {.moment = operation.moment,
          .clock = operation.clock,
          .order = operation.order,
          .title = std::move(title),
          .shape = {},
          .isHostCode = operation.isCallback,
          .branches = operation.branches};
}

std::string Actor::name() const {
  return kernel == nullptr ? title : std::string("kernel '") + kernel->name + '\'';
}

std::string Actor::describe(ActorId id, unsigned thread) const {
  if (kernel == nullptr)
    return title;
  return name() + ", block " + toString(indexIn(shape.grid, id - firstId)) + ", thread " +
         toString(indexIn(shape.block, thread));
}

void Actor::addLaunch(Finding &finding) const {
  if (kernel != nullptr && launchedAt != 0)
    finding.notes.push_back({launchedAt, name() + " was launched here"});
  if (scriptLine != 0)
    finding.notes.push_back({scriptLine, "the launch came from this call"});
}

void Actor::addContext(Finding &finding, ActorId id, unsigned thread) const {
  if (kernel == nullptr)
    return;
  finding.notes.push_back({finding.line, "in " + describe(id, thread)});
  addLaunch(finding);
}

void addOrigin(Finding &finding, const Region &region) {
  if (region.freedAt != 0)
    finding.notes.push_back({region.freedAt, "the memory was freed here"});
  if (region.madeAt != 0)
    finding.notes.push_back({region.madeAt, region.name.empty()
                                                ? "the memory was allocated here"
                                                : '\'' + region.name + "' is declared here"});
}

void explainUnwritten(Finding &finding, const Region &region, uintptr_t address) {
  addOrigin(finding, region);
  if (const Region::UnsetCopy *copy = region.unsetCopyAt(address)) {
    finding.notes.push_back({copy->copiedAt, "the unset bytes were copied in here"});
    if (copy->originMadeAt != 0)
      finding.notes.push_back(
          {copy->originMadeAt, "they come from " + copy->originTitle + ", made here"});
    finding.advise(1, "write all of the memory that the bytes come from before copying it");
  } else if (region.pitch > region.rowBytes && !region.isUnwritten(region.start, 1)) {
    finding.advise(1, "the rows hold " + std::to_string(region.rowBytes) + " bytes and lie " +
                          std::to_string(region.pitch) +
                          " apart, so use that pitch in every index and copy");
  } else if (region.kind == Region::Kind::Shared) {
    finding.advise(1, "have a thread store to each element, and pass a barrier, before it is read");
  }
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

void ActorRun::withdraw() { std::erase(immortal<Actors>().recent, actor_); }

uint64_t ActorRun::count() { return immortal<Actors>().count; }

void ActorRun::refresh() {
  actor_->clock.join(immortal<Timelines>().learned(actor_->moment.timeline));
  countSeen_ = count();
  concurrent_.clear();
  // Host threads and callbacks order themselves by means that we do not see.
  for (const auto &other : immortal<Actors>().recent)
    if ((!actor_->clock.covers(other->moment) ||
         areOnParallelBranches(actor_->branches, other->branches)) &&
        !(actor_->isHostCode && other->isHostCode))
      concurrent_.push_back(other);
}

const Actor *ActorRun::findConcurrent(ActorId id) const {
  const auto after = std::ranges::upper_bound(concurrent_, id, {}, &Actor::firstId);
  return after != concurrent_.begin() && after[-1]->owns(id) ? after[-1].get() : nullptr;
}

bool ActorRun::isRepeat(const Record &record, Region::Cell cell, const Record &access) const {
  const Record &first = cell.earlier;
  const Actor *grid = &record == &cell.latest ? findConcurrent(record.actor) : nullptr;
  return grid != nullptr && grid->kernel != nullptr && grid->owns(first.actor) &&
         first.isWrite >= record.isWrite && first.manner == record.manner &&
         (first.bytes & access.bytes) != 0;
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
  // Each device has its own copy of a variable, at the same address.
  if (region.kind == Region::Kind::Variable && hasSymbolsPerContext() &&
      (actor_->device < 0 || actor_->device != them->device))
    return;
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
  if (late.actor->order == first.order)
    finding.advise(
        1,
        "add an edge between the two nodes of the graph, or an event between the captured streams");
  else if (first.isPageableUpload)
    finding.advise(1, "a copy from pageable memory may return before its data has arrived, so "
                      "synchronise its stream or make the copy in the stream that uses the data");
  // A kernel may poll with an atomic that counts as a write, such as atomicAdd(flag, 0). The read
  // in the host's `++*flag` then races first, and synchronising there would never return.
  else if (late.actor->isHostCode && !early.record->is(Manner::Plain) &&
           (late.record->isWrite != 0 ||
            (first.kernel != nullptr && first.kernel->mayWaitForBlocks)))
    finding.advise(1,
                   "if the kernel waits for this word, make the host's access volatile or atomic; "
                   "otherwise synchronise before it");
  else if (late.actor->isHostCode)
    finding.advise(
        1,
        "call cudaStreamSynchronize or cudaDeviceSynchronize before the host touches the memory");
}

} // namespace cu2cpp::runtime::checker
