// The last decisions about each loop over strips or lanes, so that the printer has none to make.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {
namespace {

/// The variable that the statement sets, if that is all that it does.
Variable *onlyTargetOf(const Stmt &stmt) {
  constexpr Effects kHarmless = effect::kReads | effect::kThreadIdx | effect::kBlockIdx;
  Variable *target = targetOf(stmt);
  const bool onlySets = (stmt.kind == Kind::Declare || stmt.kind == Kind::Assign) && target &&
                        !target->isMemory() && !(ownEffectsOf(stmt) & ~kHarmless);
  return onlySets ? target : nullptr;
}

/// The variables that serve for nothing but their own next value. A pass that copies or moves code
/// may leave such a variable behind, long after `simplify` has run.
Variables findUnread(const Body &body) {
  Variables set, read;
  forEachStmt(body, [&](const Stmt &stmt) {
    Variable *own = onlyTargetOf(stmt);
    if (own)
      set.insert(own);
    forEachOwnAccess(stmt, [&](Variable &variable, Access) {
      if (&variable != own)
        read.insert(&variable);
    });
  });
  std::erase_if(set, [&](Variable *one) { return read.contains(one); });
  return set;
}

bool isIdle(const Stmt &stmt, const Variables &unread) {
  if (Variable *target = onlyTargetOf(stmt); target && unread.contains(target))
    return true;
  if (stmt.kind == Kind::Declare)
    return !stmt.hasValue() && stmt.variable->storage != Variable::None;
  const bool holder = stmt.kind == Kind::Lanes || stmt.kind == Kind::Strips || stmt.isBranch();
  return stmt.kind == Kind::Release || (holder && stmt.body.empty() && stmt.otherwise.empty());
}

void dropIdle(Body &body, const Variables &unread) {
  Body kept;
  Stmt dropped; // What the next statement takes over.
  for (Stmt &stmt : body) {
    stmt.storage.insert(stmt.storage.begin(), dropped.storage.begin(), dropped.storage.end());
    std::erase_if(stmt.storage, [&](Variable *one) { return unread.contains(one); });
    stmt.comment.insert(0, dropped.comment);
    dropped = {};
    (isIdle(stmt, unread) ? dropped : kept.emplace_back()) = std::move(stmt);
  }
  body = std::move(kept);
}

/// `level` is that of the statements in the loop.
void listCopies(Stmt &loop, Level level) {
  Variables used, written, startsHere;
  forEachStmt(loop.body, [&](const Stmt &stmt) {
    if (stmt.variable) {
      used.insert(stmt.variable);
      written.insert(stmt.variable);
    }
    used.insert(stmt.exits.begin(), stmt.exits.end());
    forEachOwnPlace(stmt, [&](const Expr &place, Use use) {
      if (Variable *local = localOf(place)) {
        used.insert(local);
        if (mayChange(use))
          written.insert(local);
      }
    });
  });
  for (const Stmt &stmt : loop.body)
    if (stmt.variable && stmt.variable->storage != Variable::InPlace)
      startsHere.insert(stmt.variable);
  for (Variable *variable : used) {
    if (variable->level != level || variable->storage == Variable::None ||
        variable->storage == Variable::Columns)
      continue;
    if (!startsHere.contains(variable))
      loop.loads.push_back(variable);
    if (written.contains(variable) && variable->storage != Variable::InPlace)
      loop.stores.push_back(variable);
  }
}

/// `whole` says that the statements serve all the lanes of their strip.
void chooseSpans(Body &body, const Geometry &geometry, unsigned width, bool whole) {
  for (Stmt &stmt : body) {
    if (stmt.kind == Kind::Lanes && width != kWarpSize)
      stmt.span = geometry.dimensions > 1 && whole ? Span::Row : Span::Any;
    else if (stmt.kind == Kind::Lanes)
      stmt.span = whole && geometry.warps && !geometry.flat && fitsRegistersAsWarp(stmt)
                      ? Span::WarpAtOnce
                      : Span::Warp;
    const bool parts = stmt.narrows || (stmt.isBranch() && stmt.kind != Kind::If);
    for (Body *part : stmt.parts())
      chooseSpans(*part, geometry, stmt.wide ? kMaxThreads : width, whole && !parts);
  }
}

} // namespace

void placeCopies(Plan &plan) {
  // What goes may have been the last reader of another variable.
  Variables unread = findUnread(plan.body);
  do {
    forEachBody(plan.body, [&](Body &body) { dropIdle(body, unread); });
    unread = findUnread(plan.body);
  } while (!unread.empty());
  forEachStmt(plan.body, [](Stmt &stmt) {
    if (stmt.kind == Kind::Strips || stmt.kind == Kind::Lanes)
      listCopies(stmt, stmt.kind == Kind::Strips ? Level::Strip : Level::Lane);
  });
  chooseSpans(plan.body, plan.geometry, plan.geometry.width, true);
}

} // namespace cu2cpp::plan
