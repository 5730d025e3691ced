#include "Lowering/Placement.h"

#include "Plan/Analysis/Levels.h"
#include "Plan/Analysis/Lockstep.h"

namespace cu2cpp::plan {

bool setsScalar(const Stmt &stmt, Level level) {
  return std::ranges::any_of(outerTargets(stmt), [&](const Variable *one) {
    return one->level <= level && !one->combined;
  });
}

bool Placement::holdsLoopOutside(const Body &body, bool masked) const {
  return std::ranges::any_of(body, [&](const Stmt &stmt) {
    if (stmt.kind == Kind::Loop)
      return goesOutside(stmt, masked);
    return (!masked && stmt.kind == Kind::Interior) || holdsLoopOutside(stmt.body, masked) ||
           holdsLoopOutside(stmt.otherwise, masked);
  });
}

bool Placement::goesOutside(const Stmt &stmt, bool masked) const {
  if (stmt.outside || stmt.narrows || (stmt.mayNarrow && !masked) ||
      (stmt.isBranch() && stmt.kind != Kind::If))
    return true;
  if (contains(stmt, Kind::WarpSync) || setsScalar(stmt, Level::Strip) ||
      reliesOnLockstep(stmt, aliases_))
    return true;
  const bool uniform = controlLevel(stmt) != Level::Lane;
  if (stmt.kind == Kind::Loop)
    return uniform && !stmt.unroll && holdsLoopOutside(stmt.body, masked);
  return (uniform && (effectsIn(stmt.body) | effectsIn(stmt.otherwise)) != 0) ||
         holdsLoopOutside(stmt.body, masked) || holdsLoopOutside(stmt.otherwise, masked) ||
         handsOnThroughShared(stmt.body, aliases_) ||
         handsOnThroughShared(stmt.otherwise, aliases_);
}

void Placement::walk(Body &body, bool masked, const Visitor &visit) {
  Body result;
  for (Stmt &stmt : body) {
    append(result, visit(stmt, masked));
    if (stmt.isCompound() && goesOutside(stmt, masked)) {
      // The visitor may come to rely on this, whatever later passes do to the statement.
      stmt.outside = true;
      const bool masks = (stmt.kind == Kind::If || (stmt.kind == Kind::Loop && !stmt.narrows)) &&
                         controlLevel(stmt) == Level::Lane;
      // Jammed rounds share one loop over lanes, with no place between their statements.
      for (Body *part : {&stmt.body, &stmt.step, &stmt.otherwise})
        if (stmt.rounds == 1)
          walk(*part, masked || masks, visit);
    }
    result.push_back(std::move(stmt));
  }
  body = std::move(result);
}

void Placement::forEachPlaced(const Visitor &visit) {
  forEachStmt(plan_.body, [&](Stmt &stmt) {
    if (stmt.kind == Kind::Strips)
      walk(stmt.body, false, visit);
  });
}

} // namespace cu2cpp::plan
