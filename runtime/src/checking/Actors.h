// Who made an access, and races between the host, copies and grids. Needs the WorldLock.
#pragma once

#include "checking/Findings.h"
#include "checking/Region.h"
#include "checking/Timelines.h"
#include "execution/Launch.h"

namespace cu2cpp::runtime {
class Grid;
} // namespace cu2cpp::runtime

namespace cu2cpp::runtime::checker {

/// A grid, a copy, a callback, or the host between two calls. A grid has an id for each block.
struct Actor {
  Moment moment;
  VectorClock clock;
  uint64_t order = 0;
  std::string title; ///< Unless it is a grid.
  const Kernel *kernel = nullptr;
  LaunchShape shape;
  LineId launchedAt = 0;
  LineId scriptLine = 0; ///< That led to the launch.
  bool isHostCode = false;
  ActorId firstId = 0;
  uint32_t idCount = 1;
  std::vector<Branch> branches = {};
  int device = -1; ///< That runs it. Copies and the host have none.
  bool isPageableUpload = false;

  bool owns(ActorId id) const { return id - firstId < idCount; }
  /// "kernel 'k', block (1,0,0), thread (2,0,0)", or the title.
  std::string describe(ActorId id, unsigned thread) const;
  /// "kernel 'k'", or the title.
  std::string name() const;
  /// Adds a note of where it was launched, if it is a grid.
  void addLaunch(Finding &finding) const;
  /// Adds the notes that say who is at `line`, and where it was launched.
  void addContext(Finding &finding, ActorId id, unsigned thread) const;
};

Actor actorFor(const Grid &grid, const Operation &operation);
/// An actor that is not a grid.
Actor actorFor(const Operation &operation, std::string title);

/// Adds the notes that say where a region comes from.
void addOrigin(Finding &finding, const Region &region);
/// The same for a read of unwritten bytes, with the way that they came and the fix that suits them.
void explainUnwritten(Finding &finding, const Region &region, uintptr_t address);

/// An actor at work, with its view of which recent others are not ordered before it.
class ActorRun {
public:
  /// Gives the actor its ids.
  explicit ActorRun(Actor actor);

  /// Makes its records count as ordered before everything. No later actor may have started.
  void withdraw();

  /// How many there have been.
  static uint64_t count();

  const Actor &actor() const { return *actor_; }
  std::shared_ptr<const Actor> sharedActor() const { return actor_; }

  /// Takes in the actors that have started, and the order that has been learnt, since last time.
  void refresh();
  /// The same, if any actor has started since.
  void catchUp() {
    if (countSeen_ != count())
      refresh();
  }

  bool isAlone() const { return concurrent_.empty(); }

  /// Whether another actor's record may have been made at the same time as this one's accesses.
  bool isConcurrent(ActorId other) const { return !isAlone() && findConcurrent(other) != nullptr; }

  /// Deals with a concurrent record that overlaps `access`. Unless both are reads, that is a race
  /// or, between volatile or atomic accesses, a signal that orders the two actors.
  void meet(const Record &access, const Record &other, const Region &region, uintptr_t address,
            size_t size);

  /// Whether the record is a concurrent grid's later read or atomic, beside its first. Only the
  /// first is the same however the blocks were spread over cores, so it stands for both.
  bool isRepeat(const Record &record, Region::Cell cell, const Record &access) const;

private:
  const Actor *findConcurrent(ActorId id) const;

  std::shared_ptr<Actor> actor_;
  uint64_t countSeen_ = 0;
  std::vector<std::shared_ptr<const Actor>> concurrent_;
};

/// Calls `visit(record)` for each record of the cell that touches the same bytes as `access`, if
/// either is a write. `isOrdered(record)` says whether a record comes before the access, and is
/// left out.
template <class IsOrdered, class Visit>
[[gnu::always_inline]] inline void forEachConflict(Region::Cell cell, Record access,
                                                   IsOrdered isOrdered, Visit visit) {
  const auto meet = [&](const Record &other) __attribute__((always_inline)) {
    if ((other.isWrite | access.isWrite) != 0 && (other.bytes & access.bytes) != 0 &&
        !isOrdered(other))
      visit(other);
  };
  meet(cell.write);
  meet(cell.latest);
  meet(cell.earlier);
}

/// Enters `access` among the cell's records.
template <class IsOrdered>
[[gnu::always_inline]] inline void keepAccess(Region::Cell cell, Record access,
                                              IsOrdered isOrdered) {
  const bool isPlainWrite = access.isWrite != 0 && access.is(Manner::Plain);
  Record &slot = isPlainWrite ? cell.write : cell.latest;
  const bool isAlike = slot.isWrite == access.isWrite && slot.manner == access.manner;
  if (isAlike && slot.actor == access.actor && slot.thread == access.thread &&
      slot.time == access.time)
    access.bytes |= slot.bytes;
  // The access stands for a like one that came before it. Any other is kept if there is room,
  // and a write sooner than a read.
  else if (!isPlainWrite && slot.actor != 0 && !(isAlike && isOrdered(slot)) &&
           (cell.earlier.actor == 0 || slot.isWrite > cell.earlier.isWrite ||
            isOrdered(cell.earlier)))
    cell.earlier = slot;
  slot = access;
}

} // namespace cu2cpp::runtime::checker
