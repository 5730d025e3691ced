#include "Lowering/Splitter.h"

#include "Lowering/Rounds.h"
#include "Lowering/SharedOrder.h"

namespace cu2cpp::plan {
namespace {

Expr under(const Splitter::Guard &guard, Expr condition) {
  return guard ? both(*guard, std::move(condition)) : condition;
}

Stmt orInto(Variable &any, const Expr &active, const Place &place) {
  return evaluate(assign(read(any), active, "|="), place);
}

} // namespace

void Splitter::Output::addInner(Stmt stmt, const Guard &guard) {
  if (level_ == Level::Strip && (meetInShared(open_, stmt) || meetAtFence(open_, stmt)))
    close();
  if (guard && !guardIsOpen_)
    open_.push_back(when(*guard, {}, stmt.place));
  guardIsOpen_ = guard.has_value();
  (guard ? open_.back().body : open_).push_back(std::move(stmt));
}

void Splitter::Output::addScalar(Stmt stmt) {
  const bool loads = stmt.value && (effectsOf(*stmt.value) & effect::kReads);
  if (variablesIn(open_).contains(targetOf(stmt)) ||
      intersects(variablesIn(stmt), writtenIn(open_)) ||
      (loads && (effectsIn(open_) & effect::kSideEffects)))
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
      marker(level_ == Level::Block ? Kind::Strips : Kind::Lanes, open_.front().place));
  loop.level = level_;
  loop.body = std::exchange(open_, {});
}

Body Splitter::Output::finish() {
  close();
  return std::move(done_);
}

Body Splitter::split(Body body, const Guard &guard) {
  Output out(level_);
  for (Stmt &stmt : body)
    place(std::move(stmt), guard, out);
  return out.finish();
}

bool Splitter::isScalar(const Stmt &stmt) const {
  const Variable *target = targetOf(stmt);
  return target && target->home == Variable::Local && target->level <= level_ &&
         (!target->reduced || stmt.kind == Kind::Declare || valueAssigned(stmt));
}

bool Splitter::setsScalar(const Stmt &stmt) const {
  return std::ranges::any_of(outerTargets(stmt), [&](const Variable *one) {
    return one->level <= level_ && !one->reduced;
  });
}

void Splitter::place(Stmt stmt, const Guard &guard, Output &out) {
  const bool compound = stmt.kind == Kind::If || stmt.kind == Kind::Loop;
  if (stmt.kind == (level_ == Level::Block ? Kind::Barrier : Kind::WarpSync)) {
    out.addOuter(std::move(stmt));
  } else if (isScalar(stmt)) {
    out.addScalar(std::move(stmt));
  } else if (!compound || !movesOut(stmt, guard)) {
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
    stmt.other = split(std::move(stmt.other), guard);
    out.addOuter(std::move(stmt));
  }
}

void Splitter::placeUniformLoop(Stmt loop, const Guard &guard, Output &out) {
  const auto scalar = [&](const Stmt &one) { return isScalar(one); };
  if (!std::ranges::all_of(loop.init, scalar))
    for (Stmt &own : std::exchange(loop.init, {}))
      place(std::move(own), guard, out);
  if (loop.exits.empty() && !std::ranges::all_of(loop.other, scalar))
    append(loop.body, std::exchange(loop.other, {}));
  loop.body = split(std::move(loop.body), guard);
  loop.other = split(std::move(loop.other), guard);
  out.addOuter(std::move(loop));
}

Variable &Splitter::addMask(Expr value, Level level, const Place &place, Output &out) {
  Variable &mask = plan_.add("active", boolType());
  mask.level = std::max(level, levelOf(value));
  out.addInner(declare(mask, std::move(value), place), std::nullopt);
  return mask;
}

Variable &Splitter::addAny(const Expr &active, const Place &place, Output &out) {
  Variable &any = plan_.add("any", intType());
  any.level = level_;
  any.reduced = true;
  out.addScalar(declare(any, literal(0, intType()), place));
  out.addInner(orInto(any, active, place), std::nullopt);
  return any;
}

void Splitter::placeArm(Body arm, const Expr &active, const Place &place, Output &out) {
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
  Variable &any = addAny(active, place, out);
  out.addOuter(when(read(any), std::move(inside), place));
}

void Splitter::placeDivergentIf(Stmt branch, const Guard &guard, Output &out) {
  const Kind sync = level_ == Level::Block ? Kind::Barrier : Kind::WarpSync;
  // On a GPU the threads in one arm could meet those in the other.
  const auto meets = [&](const Body &arm) {
    bool found = false;
    forEachStmt(arm,
                [&](const Stmt &one) { found = found || (one.kind == sync && one.label == 0); });
    return found;
  };
  if (meets(branch.body) && meets(branch.other))
    throw Declined{branch.place, "threads may wait for each other in both arms of this branch"};
  Expr condition = std::move(branch.value).value_or(Expr());
  Expr taken = canRepeat(condition)
                   ? under(guard, condition)
                   : read(addMask(under(guard, condition), level_, branch.place, out));
  Guard skipped;
  if (!branch.other.empty())
    skipped = canRepeat(condition)
                  ? under(guard, negate(condition))
                  : read(addMask(under(guard, negate(taken)), level_, branch.place, out));
  placeArm(std::move(branch.body), taken, branch.place, out);
  if (skipped)
    placeArm(std::move(branch.other), *skipped, branch.place, out);
}

void Splitter::placeDivergentLoop(Stmt loop, const Guard &guard, Output &out) {
  if (!loop.exits.empty() && (effectsIn(loop.other) & effect::kReads))
    throw Declined{loop.place, "the step of this loop reads memory, and threads may skip it"};
  const bool repeats =
      level_ == Level::Strip && !plan_.disabled.contains("jam") && canRepeatInLane(loop);
  const Variables seenOutside = outerTargets(loop);
  for (Stmt &own : loop.init)
    place(std::move(own), guard, out);
  const Expr condition = loop.value.value_or(literal(1, boolType()));
  Variable &mask = addMask(under(guard, condition), controlLevel(loop), loop.place, out);
  const Guard active = read(mask);
  Variable &any = addAny(*active, loop.place, out);

  Output round(level_);
  round.addScalar(evaluate(assign(read(any), literal(0, intType())), loop.place));
  constexpr int kRoundsPerLoop = 4;
  for (int count = 1; repeats && count <= kRoundsPerLoop; ++count) {
    for (Stmt &stmt : copyOfRound(loop, plan_)) {
      const bool unmasked = needsNoMask(stmt, seenOutside);
      round.addInner(std::move(stmt), unmasked ? std::nullopt : active);
    }
    if (count < kRoundsPerLoop)
      round.addInner(evaluate(assign(read(mask), condition), loop.place), active);
    round.closeGuard();
  }
  if (repeats)
    loop.body = loop.other = {};
  for (Stmt &stmt : loop.body)
    place(std::move(stmt), active, round);
  for (Variable *exit : loop.exits) {
    round.addInner(evaluate(assign(read(mask), read(*exit)), loop.place), active);
    round.closeGuard();
  }
  for (Stmt &stmt : loop.other)
    place(std::move(stmt), active, round);
  if (loop.value)
    round.addInner(evaluate(assign(read(mask), condition), loop.place), active);
  round.addInner(orInto(any, *active, loop.place), std::nullopt);

  Stmt lockstep = marker(Kind::Loop, loop.place);
  lockstep.value = read(any);
  lockstep.body = round.finish();
  lockstep.comment = loop.comment + "// The threads go round together until the last one stops.\n";
  out.addOuter(std::move(lockstep));
}

} // namespace cu2cpp::plan
