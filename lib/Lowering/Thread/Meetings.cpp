// From sm_70 on, the lanes of a mask may meet at different calls of one warp primitive. Loops over
// lanes bring together only those that are at the same statement.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Legality.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

/// The meetings that only some lanes of a warp may have come to.
using Open = std::vector<const Stmt *>;

bool couldPair(const Stmt &earlier, const Stmt &later) {
  return earlier.meeting == later.meeting && earlier.label == later.label &&
         (!earlier.mask || !later.mask || earlier.mask == later.mask);
}

/// `open` has those that lanes which are now at `body` may have gone past. Returns the meetings in
/// `body` itself.
Open scan(const Body &body, Open open, bool divergent) {
  Open own;
  const Expr *previousTest = nullptr;
  Open beforePrevious;
  for (const Stmt &stmt : body) {
    if (stmt.kind == Kind::Barrier)
      open.clear();
    if (stmt.kind == Kind::WarpSync && stmt.meeting != Meeting::Here) {
      // A shuffle under a guard that whole warps happen to pass, followed by one for all lanes, is
      // common. It would be wrong on a GPU if they did pair.
      const bool suspect = divergent || stmt.meeting == Meeting::Syncwarp;
      if (suspect &&
          std::ranges::any_of(open, [&](const Stmt *one) { return couldPair(*one, stmt); }))
        throw Declined{stmt.site, "lanes may wait here for lanes that wait at another place"};
      std::erase_if(open, [&](const Stmt *one) { return !divergent && couldPair(*one, stmt); });
      own.push_back(&stmt);
    }
    if (previousTest && !isInvariant(*previousTest, writtenIn(stmt), effectsIn(stmt)))
      previousTest = nullptr;
    if (!stmt.isCompound() || !contains(stmt, Kind::WarpSync))
      continue;
    const bool parts = stmt.kind == Kind::If && controlLevel(stmt) == Level::Lane;
    // The lanes that skipped the last branch skip this one too.
    const bool repeats =
        parts && previousTest && isSame(*previousTest, stmt.condition()) && stmt.otherwise.empty();
    if (!repeats)
      beforePrevious = open;
    previousTest = parts && stmt.otherwise.empty() &&
                           isInvariant(stmt.condition(), writtenIn(stmt), effectsIn(stmt))
                       ? &stmt.condition()
                       : nullptr;
    Open seen = beforePrevious;
    for (const Body *part : stmt.parts()) {
      const Open inner = scan(*part, seen, divergent || parts);
      own.insert(own.end(), inner.begin(), inner.end());
      if (parts) {
        seen.insert(seen.end(), inner.begin(), inner.end());
        open.insert(open.end(), inner.begin(), inner.end());
      }
    }
  }
  return own;
}

} // namespace

void checkMeetings(Plan &plan) { scan(plan.body, {}, false); }

} // namespace cu2cpp::plan
