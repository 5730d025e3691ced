// From sm_70 on, the lanes of a mask may meet at different calls of one warp primitive, or in
// different rounds of a loop. Loops over lanes bring together only those at one statement at once.
// Likewise, a barrier lets its threads go when the others have ended, wherever they do.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Legality.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

/// A meeting that only some lanes of a warp may have come to.
struct Missed {
  const Stmt *meeting;
  bool inLoop; ///< The others have left a loop, rather than skipped a branch.
};
using Open = std::vector<Missed>;

bool isMeeting(const Stmt &stmt) {
  return stmt.kind == Kind::WarpSync && stmt.meeting != Meeting::Here;
}

bool couldPair(const Stmt &earlier, const Stmt &later) {
  return earlier.meeting == later.meeting && earlier.label == later.label &&
         (!earlier.mask || !later.mask || earlier.mask == later.mask);
}

[[noreturn]] void decline(const Stmt &meeting) {
  throw Declined{meeting.site, "lanes may wait here for lanes that wait at another place"};
}

void arrive(const Stmt &meeting, Open &open, bool divergent) {
  // It is common for one that whole warps happen to reach to be followed by a shuffle for all
  // lanes. Such a program would be wrong on a GPU if the two did pair.
  for (const Missed &one : open)
    if (couldPair(*one.meeting, meeting) &&
        (divergent || (meeting.meeting == Meeting::Syncwarp && !one.inLoop)))
      decline(meeting);
  std::erase_if(open,
                [&](const Missed &one) { return !divergent && couldPair(*one.meeting, meeting); });
}

bool keepsValue(const Expr &test, const Stmt &stmt) {
  return isInvariant(test, writtenIn(stmt), effectsIn(stmt));
}

/// `open` has those that lanes which are now at `body` may have gone past. Returns the meetings in
/// `body` itself.
std::vector<const Stmt *> scan(const Body &body, Open open, bool divergent) {
  std::vector<const Stmt *> own;
  const Expr *previousTest = nullptr;
  Open beforePrevious;
  for (const Stmt &stmt : body) {
    if (stmt.kind == Kind::Barrier)
      open.clear();
    if (isMeeting(stmt)) {
      arrive(stmt, open, divergent);
      own.push_back(&stmt);
    }
    if (previousTest && !keepsValue(*previousTest, stmt))
      previousTest = nullptr;
    if (!stmt.isCompound() || !contains(stmt, Kind::WarpSync))
      continue;
    const bool parts =
        (stmt.kind == Kind::If || stmt.kind == Kind::Loop) && controlLevel(stmt) == Level::Lane;
    const bool isGuard = parts && stmt.kind == Kind::If && stmt.otherwise.empty();
    // The lanes that skipped the last branch skip this one too.
    if (!isGuard || !previousTest || !isSame(*previousTest, stmt.condition()))
      beforePrevious = open;
    previousTest = isGuard && keepsValue(stmt.condition(), stmt) ? &stmt.condition() : nullptr;
    Open seen = beforePrevious;
    for (const Body *part : stmt.parts())
      for (const Stmt *meeting : scan(*part, seen, divergent || (parts && stmt.kind == Kind::If))) {
        own.push_back(meeting);
        for (Open *missed : {&seen, &open})
          if (parts)
            missed->push_back({meeting, stmt.kind == Kind::Loop});
      }
  }
  return own;
}

/// As `i < n` is. Whole warps pass or fail it where a program names them all under it.
bool isBoundsCheck(const Expr &test) {
  if (test.op == Op::And || test.op == Op::Or || test.op == Op::Not)
    return std::ranges::all_of(test.operands, isBoundsCheck);
  return levelOf(test) != Level::Lane || (test.op >= Op::Less && test.op <= Op::GreaterEqual);
}

/// Declines a loop in whose rounds lanes take turns to come to a meeting of the whole warp.
void checkTurns(const Stmt &loop) {
  forEachStmt(loop.body, [&](const Stmt &branch) {
    if (branch.kind != Kind::If || isBoundsCheck(branch.condition()) ||
        keepsValue(branch.condition(), loop))
      return;
    // A flag stands for a break or a return, which no lane comes back from.
    if (branch.condition().op == Op::Variable &&
        std::ranges::count(loop.exits, branch.condition().variable) > 0)
      return;
    forEachStmt(branch, [](const Stmt &stmt) {
      if (isMeeting(stmt) && stmt.mask == UINT32_MAX)
        decline(stmt);
    });
  });
}

bool readsWhatIsWritten(const Stmt &reader, const Stmt &writer, const Aliases &aliases) {
  return anyStmt(writer, [&](const Stmt &later) {
    return std::ranges::any_of(aliases.accessesOf(later), [&](const MemoryAccess &store) {
      return store.writes && store.origin.kind != Origin::Unknown &&
             store.origin.kind != Origin::Local && anyStmt(reader, [&](const Stmt &earlier) {
               return std::ranges::any_of(aliases.accessesOf(earlier),
                                          [&](const MemoryAccess &load) {
                                            return !load.writes && load.origin == store.origin;
                                          });
             });
    });
  });
}

bool ordersMemory(const Stmt &stmt) {
  return stmt.kind == Kind::Barrier || (isMeeting(stmt) && stmt.meeting == Meeting::Syncwarp);
}

/// Whole warps often skip a branch with a __syncwarp, and nobody waits for those.
bool letsThreadsPast(const Stmt &stmt) {
  return stmt.isCompound() &&
         ((controlLevel(stmt) != Level::Block && contains(stmt, Kind::Barrier)) ||
          (stmt.kind == Kind::Loop && controlLevel(stmt) == Level::Lane &&
           anyStmt(stmt, ordersMemory)));
}

/// A barrier waits for the threads that have gone past it until they end, so what they store on the
/// way comes first. Loops over threads would run that last.
void checkExits(const Body &body, const Aliases &aliases) {
  for (auto waiting = body.rbegin(); waiting != body.rend(); ++waiting) {
    if (anyStmt(*waiting, letsThreadsPast)) {
      for (auto later = waiting.base(); later != body.end(); ++later)
        if (readsWhatIsWritten(*waiting, *later, aliases))
          throw Declined{later->site,
                         "threads may store here what others are waiting to read at a barrier"};
      if (waiting->kind != Kind::Loop)
        for (const Body *part : waiting->parts())
          checkExits(*part, aliases);
    }
    // No thread goes past this one on its way out.
    if (contains(*waiting, Kind::Barrier) || ordersMemory(*waiting))
      return;
  }
}

} // namespace

void checkMeetings(Plan &plan) {
  checkExits(plan.body, Aliases(plan));
  scan(plan.body, {}, false);
  forEachStmt(plan.body, [](const Stmt &stmt) {
    if (stmt.kind == Kind::Loop && contains(stmt, Kind::WarpSync))
      checkTurns(stmt);
  });
}

} // namespace cu2cpp::plan
