// A loop that waits sets its whole block aside, so it must not wait for a thread of that block,
// directly or by way of another block. A *signal* is a write that a wait could be looking for.
//
// A barrier ahead of the wait lets the other threads give their earlier signals. From there to the
// next barrier, only the waiting thread may give any. So may the lanes of its warp, if they all go
// round the loop together.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Legality.h"
#include "Plan/Analysis/Levels.h"
#include "Plan/Analysis/Teams.h"

#include <ranges>
#include <span>

namespace cu2cpp::plan {
namespace {

bool calls(const Stmt &stmt, Intrinsic intrinsic) {
  return stmt.kind == Kind::Call && stmt.value().intrinsic() == intrinsic;
}

bool isWait(const Stmt &loop) {
  return std::ranges::any_of(loop.step,
                             [](const Stmt &one) { return calls(one, Intrinsic::Spin); });
}

/// As `atomicAdd(flag, 0)` does.
bool onlyPolls(const Stmt &stmt) {
  return (calls(stmt, Intrinsic::AtomicAdd) || calls(stmt, Intrinsic::AtomicOr)) &&
         stmt.value().operands[1].constant == 0;
}

/// Whether all the threads of `level` meet there.
bool joins(const Stmt &stmt, Level level) {
  return stmt.kind == Kind::Barrier ||
         (level == Level::Strip && stmt.kind == Kind::WarpSync && stmt.mask == UINT32_MAX);
}

Stmt meeting(Level level, const Site &site) {
  return marker(level == Level::Block ? Kind::Barrier : Kind::WarpSync, site);
}

/// A statement by its place in a body, with what is known of the threads that come to it.
struct Position {
  std::span<Stmt> rest; ///< It, and those that follow.
  Teams::Facts facts;

  Stmt &stmt() const { return rest.front(); }
};
using Path = std::vector<Position>;

struct Signal {
  const Stmt *stmt;
  Teams::Facts facts;
};

class WaitPlacer {
public:
  explicit WaitPlacer(Plan &plan) : plan_(plan), aliases_(plan), teams_(plan) {}

  void run() {
    forEachStmt(plan_.body, [&](const Stmt &loop) {
      if (isWait(loop))
        forEachStmt(loop, [&](const Stmt &stmt) {
          for (MemoryAccess &access : accessesOf(stmt))
            if (!access.writes || stmt.kind == Kind::Call)
              polled_.push_back(std::move(access.origin));
        });
    });
    Path path;
    visit(plan_.body, {}, path);
    // From the inside out, so that no statement moves before it has been found.
    forEachBody(plan_.body, [&](Body &body) { addMeetings(body); });
  }

private:
  /// Those that another thread could see or affect.
  std::vector<MemoryAccess> accessesOf(const Stmt &stmt) const {
    if (calls(stmt, Intrinsic::Spin) || calls(stmt, Intrinsic::Sleep) ||
        calls(stmt, Intrinsic::GridSync))
      return {};
    std::vector<MemoryAccess> accesses = aliases_.accessesOf(stmt);
    std::erase_if(accesses,
                  [](const MemoryAccess &one) { return one.origin.kind == Origin::Local; });
    return accesses;
  }

  /// The proof that the statement itself gives no signal. A plain store is not promised to reach
  /// the host or another kernel, so it counts only where this kernel polls.
  Proof isSilent(const Stmt &stmt) const {
    Proof proof = Requirements();
    for (const MemoryAccess &access : accessesOf(stmt)) {
      if (!access.writes || onlyPolls(stmt))
        continue;
      const bool reachesOut = stmt.isVolatile || (ownEffectsOf(stmt) & effect::kAtomic);
      if (reachesOut && access.origin.kind != Origin::Shared)
        return std::nullopt;
      for (const Origin &polled : polled_)
        proof = together(std::move(proof), aliases_.apart(access.origin, polled));
    }
    return proof;
  }

  Teams::Facts factsIn(const Stmt &stmt, const Body &part, Teams::Facts facts) const {
    if (stmt.kind == Kind::If && !part.empty())
      teams_.learn(&part == &stmt.body ? stmt.condition() : negate(stmt.condition()), facts);
    return facts;
  }

  void visit(Body &body, const Teams::Facts &facts, Path &path) {
    for (size_t i = 0; i < body.size(); ++i) {
      path.push_back({std::span(body).subspan(i), facts});
      if (isWait(body[i]))
        place(path, Level::Block);
      for (Body *part : body[i].parts())
        visit(*part, factsIn(body[i], *part, facts), path);
      path.pop_back();
    }
  }

  /// Adds the statements that may run before the threads of `level` meet, if they are `together`
  /// at the start. Returns whether they are sure to meet.
  bool collect(std::span<const Stmt> body, const Teams::Facts &facts, Level level, bool together,
               std::vector<Signal> &found) const {
    for (const Stmt &stmt : body) {
      if (together && joins(stmt, level))
        return true;
      found.push_back({&stmt, facts});
      for (const Body *part : stmt.parts())
        collect(*part, factsIn(stmt, *part, facts), level, together && controlLevel(stmt) <= level,
                found);
    }
    return false;
  }

  /// What may run from `path[depth]` on, where the threads of `level` part, until they next meet.
  std::vector<Signal> reachedFrom(const Path &path, size_t depth, Level level) const {
    std::vector<Signal> found;
    if (collect(path[depth].rest, path[depth].facts, level, true, found))
      return found;
    while (depth-- > 0) {
      const auto &[rest, facts] = path[depth];
      if (const Stmt &loop = rest.front(); loop.kind == Kind::Loop) {
        found.push_back({&loop, facts});
        for (const Body *part : {&loop.step, &loop.body})
          collect(*part, facts, level, true, found);
      }
      if (collect(rest.subspan(1), facts, level, true, found))
        break;
    }
    return found;
  }

  /// Shows that the wait at the end of `path` holds up no signal of the other threads of `level`.
  void place(const Path &path, Level level) {
    const Position &wait = path.back();
    const auto parting = std::ranges::find_if(
        path, [&](const Position &one) { return controlLevel(one.stmt()) > level; });
    if (parting == path.end()) {
      ahead_[&wait.stmt()].insert(level);
      inEachRound_[&wait.stmt()] = level;
      return;
    }
    ahead_[&parting->stmt()].insert(level);
    bool involvesWarp = false;
    for (const auto &[stmt, facts] : reachedFrom(path, parting - path.begin(), level)) {
      if (teams_.areOneThread(wait.facts, facts) ||
          (level == Level::Strip && Teams::areOneLane(wait.facts, facts)))
        continue;
      const Proof silent = isSilent(*stmt);
      if (level == Level::Block && teams_.areOneWarp(wait.facts, facts))
        involvesWarp = involvesWarp || !silent || !silent->empty();
      else if (silent)
        plan_.adopt(*silent);
      else
        throw Declined{wait.stmt().site, "a thread may wait for another of its block, other than "
                                         "at a barrier"};
    }
    if (involvesWarp)
      place(path, Level::Strip);
  }

  void addMeetings(Body &body) {
    if (std::ranges::none_of(body, [&](const Stmt &one) { return ahead_.contains(&one); }))
      return;
    Body result;
    for (Stmt &stmt : body) {
      for (const Level level : ahead_[&stmt])
        if (result.empty() || result.back().kind != Kind::Barrier)
          result.push_back(meeting(level, stmt.site));
      ahead_.erase(&stmt);
      if (const auto together = inEachRound_.extract(&stmt))
        goRoundTogether(stmt, together.mapped());
      result.push_back(std::move(stmt));
    }
    body = std::move(result);
  }

  void goRoundTogether(Stmt &loop, Level level) {
    for (Stmt &stmt : loop.step)
      if (calls(stmt, Intrinsic::Spin)) {
        Callee &once = plan_.callees.emplace_back(calleeFor(Intrinsic::Spin));
        once.effects |= effect::kPerStrip;
        stmt.value().callee = &once;
      }
    loop.step.push_back(meeting(level, loop.site));
  }

  Plan &plan_;
  Aliases aliases_;
  Teams teams_;
  std::vector<Origin> polled_;
  /// Who meets ahead of a statement, and at the end of each round of a loop.
  std::map<const Stmt *, std::set<Level>> ahead_;
  std::map<const Stmt *, Level> inEachRound_;
};

/// The block comes to a grid's barrier as one, so threads may skip it only on their way out.
/// `endsKernel` says that nothing follows the body.
void checkGridSyncs(const Body &body, bool endsKernel) {
  for (const Stmt &stmt : body) {
    if (!stmt.isCompound() ||
        !anyStmt(stmt, [](const Stmt &one) { return calls(one, Intrinsic::GridSync); }))
      continue;
    const bool isLast = endsKernel && &stmt == &body.back() && stmt.kind == Kind::If;
    if (controlLevel(stmt) != Level::Block && !isLast)
      throw Declined{stmt.site, "threads may come to different barriers of the grid"};
    for (const Body *part : stmt.parts())
      checkGridSyncs(*part, isLast);
  }
}

} // namespace

void placeWaits(Plan &plan) {
  checkGridSyncs(plan.body, true);
  if (anyStmt(plan.body, isWait))
    WaitPlacer(plan).run();
}

} // namespace cu2cpp::plan
