#include "Lowering/Block/Splitter.h"

#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

Expr under(const Splitter::Guard &guard, Expr condition) {
  return guard ? binary(Op::And, *guard, std::move(condition)) : std::move(condition);
}

} // namespace

/// Whether the other lanes should finish the open loop first: they meet in a shared array, or a
/// fence may hand on what they wrote.
bool Splitter::Output::mustWaitForLanes(const Stmt &stmt) const {
  const Effects before = footprint_.effects();
  return ((before & effect::kWrites) && ((before | effectsIn(stmt)) & effect::kFence)) ||
         shared_.meet({aliases_, stmt});
}

void Splitter::Output::addInner(Stmt stmt, const Guard &guard) {
  if (level_ == Level::Strip) {
    if (mustWaitForLanes(stmt))
      close();
    shared_.add(stmt);
  }
  footprint_.add(stmt);
  if (guard && !guardIsOpen_)
    footprint_.add(open_.emplace_back(when(*guard, {}, stmt.site)));
  guardIsOpen_ = guard.has_value();
  (guard ? open_.back().body : open_).push_back(std::move(stmt));
}

void Splitter::Output::addScalar(Stmt stmt) {
  if (!footprint_.canReorder(stmt))
    close();
  stmt.level = level_;
  done_.push_back(std::move(stmt));
}

void Splitter::Output::addOuter(Stmt stmt) {
  close();
  stmt.level = level_;
  done_.push_back(std::move(stmt));
}

void Splitter::Output::close() {
  guardIsOpen_ = false;
  if (open_.empty())
    return;
  Stmt &loop = done_.emplace_back(
      marker(level_ == Level::Block ? Kind::Strips : Kind::Lanes, open_.front().site));
  loop.level = level_;
  loop.body = std::exchange(open_, {});
  footprint_ = {};
  shared_ = SharedElements(aliases_);
}

Body Splitter::Output::finish() {
  close();
  return std::move(done_);
}

Body Splitter::split(Body body, const Guard &guard) {
  Output out(level_, aliases_);
  for (Stmt &stmt : body)
    place(std::move(stmt), guard, out);
  return out.finish();
}

bool Splitter::isScalar(const Stmt &stmt) const {
  const Variable *target = targetOf(stmt);
  return target && target->level <= level_;
}

void Splitter::place(Stmt stmt, const Guard &guard, Output &out) {
  if (stmt.kind == (level_ == Level::Block ? Kind::Barrier : Kind::WarpSync)) {
    out.addOuter(std::move(stmt));
  } else if (isScalar(stmt)) {
    out.addScalar(std::move(stmt));
  } else if (!stmt.isCompound() || !movesOut(stmt, guard)) {
    out.addInner(std::move(stmt), guard);
  } else if (controlLevel(stmt) > level_) {
    if (stmt.kind == Kind::If)
      placeDivergentIf(std::move(stmt), guard, out);
    else
      placeDivergentLoop(std::move(stmt), guard, out);
  } else if (stmt.kind == Kind::Loop) {
    placeUniformLoop(std::move(stmt), guard, out);
  } else {
    stmt.body = split(std::move(stmt.body), guard);
    stmt.otherwise = split(std::move(stmt.otherwise), guard);
    out.addOuter(std::move(stmt));
  }
}

void Splitter::placeUniformLoop(Stmt loop, const Guard &guard, Output &out) {
  const auto scalar = [&](const Stmt &one) { return isScalar(one); };
  if (!std::ranges::all_of(loop.init, scalar))
    for (Stmt &own : std::exchange(loop.init, {}))
      place(std::move(own), guard, out);
  for (Stmt &own : loop.init)
    own.level = level_;
  if (loop.exits.empty() && !std::ranges::all_of(loop.step, scalar))
    append(loop.body, std::exchange(loop.step, {}));
  loop.body = split(std::move(loop.body), guard);
  loop.step = split(std::move(loop.step), guard);
  out.addOuter(std::move(loop));
}

Variable &Splitter::addMask(Expr value, Level level, const Site &site, Output &out) {
  Variable &mask = plan_.add("active", boolType(), Variable::Value);
  mask.level = std::max(level, levelOf(value));
  out.addInner(declare(mask, std::move(value), site), std::nullopt);
  return mask;
}

Variable &Splitter::addAny(const Expr &active, const Site &site, Output &out) {
  Variable &any = plan_.add("any", intType(), Variable::Value);
  any.level = level_;
  any.combined = true;
  out.addScalar(declare(any, literal(0, intType()), site));
  out.addInner(combine(Op::BitOr, any, active, site), std::nullopt);
  return any;
}

void Splitter::placeArm(Body arm, const Expr &active, const Site &site, Output &out) {
  if (arm.empty())
    return;
  Body inside = split(std::move(arm), active);
  const bool harmless = std::ranges::all_of(inside, [](const Stmt &one) {
    return one.kind == Kind::Strips || one.kind == Kind::Barrier;
  });
  if (harmless) {
    for (Stmt &one : inside)
      out.addOuter(std::move(one));
    return;
  }
  Variable &any = addAny(active, site, out);
  out.addOuter(when(convert(read(any), boolType()), std::move(inside), site));
}

void Splitter::placeDivergentIf(Stmt branch, const Guard &guard, Output &out) {
  // On a GPU the threads in one arm could meet those in the other.
  if (contains(branch.body, Kind::Barrier) && contains(branch.otherwise, Kind::Barrier))
    throw Declined{branch.site, "threads may wait for each other in both arms of this branch"};
  const Expr &condition = branch.condition();
  const bool repeats = canRepeat(condition);
  const Expr taken = repeats ? under(guard, condition)
                             : read(addMask(under(guard, condition), level_, branch.site, out));
  Guard skipped;
  if (!branch.otherwise.empty())
    skipped = repeats ? under(guard, negate(condition))
                      : read(addMask(under(guard, negate(taken)), level_, branch.site, out));
  // Threads that wait are let go only when the others have finished, and so those run first.
  const Kind sync = level_ == Level::Block ? Kind::Barrier : Kind::WarpSync;
  if (skipped && contains(branch.body, sync) && !contains(branch.otherwise, sync))
    placeArm(std::exchange(branch.otherwise, {}), *skipped, branch.site, out);
  placeArm(std::move(branch.body), taken, branch.site, out);
  if (skipped)
    placeArm(std::move(branch.otherwise), *skipped, branch.site, out);
}

/// The caller tests the condition after the last of them.
void Splitter::placeJammedRounds(const Stmt &loop, Variable &mask, Output &out) {
  Body round = loop.body;
  append(round, loop.step);
  for (unsigned count = 1; count <= loop.rounds; ++count) {
    for (Stmt &stmt : cloned(round, plan_)) {
      const Guard guard = stmt.speculative ? Guard() : read(mask);
      out.addInner(std::move(stmt), guard);
    }
    if (count < loop.rounds)
      out.addInner(assign(read(mask), loop.condition(), loop.site), read(mask));
    out.closeGuard();
  }
}

void Splitter::placeDivergentLoop(Stmt loop, const Guard &guard, Output &out) {
  // A part of the step that runs once for all would run though every thread has just left.
  if (!loop.exits.empty() && anyStmt(loop.step, [&](const Stmt &one) {
        return (isScalar(one) || one.isCompound()) &&
               !std::ranges::all_of(one.operands, canSpeculate);
      }))
    throw Declined{loop.site, "the step of this loop reads memory, and threads may skip it"};
  for (Stmt &own : loop.init)
    place(std::move(own), guard, out);
  const Expr condition = loop.hasValue() ? loop.condition() : literal(1, boolType());
  Variable &mask = addMask(under(guard, condition), controlLevel(loop), loop.site, out);
  const Guard active = read(mask);
  Variable &any = addAny(*active, loop.site, out);

  Output round(level_, aliases_);
  round.addScalar(assign(read(any), literal(0, intType()), loop.site));
  if (loop.rounds > 1) {
    placeJammedRounds(loop, mask, round);
    loop.body = loop.step = {};
  }
  for (Stmt &stmt : loop.body)
    place(std::move(stmt), active, round);
  for (Variable *exit : loop.exits) {
    round.addInner(assign(read(mask), read(*exit), loop.site), active);
    round.closeGuard();
  }
  for (Stmt &stmt : loop.step)
    place(std::move(stmt), active, round);
  if (loop.hasValue())
    round.addInner(assign(read(mask), condition, loop.site), active);
  round.addInner(combine(Op::BitOr, any, *active, loop.site), std::nullopt);

  Stmt lockstep = marker(Kind::Loop, loop.site);
  lockstep.operands = {convert(read(any), boolType())};
  lockstep.body = round.finish();
  lockstep.comment = loop.comment + "// The threads go round together until the last one stops.\n";
  out.addOuter(std::move(lockstep));
}

} // namespace cu2cpp::plan
