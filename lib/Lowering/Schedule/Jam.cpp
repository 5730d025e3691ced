// Unroll-and-jam: a loop around the lanes does several rounds in each loop over them, so that a
// lane's variables stay in registers for longer.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Lowering/Placement.h"
#include "Plan/Analysis/CountedLoops.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

constexpr unsigned kRounds = 4;

bool hasBranches(const Body &body) {
  return anyStmt(body, [](const Stmt &stmt) { return stmt.isBranch(); });
}

/// Returns the counter's declaration and a loop that does several rounds at a time. The loop itself
/// is left to do the rest.
Body jamCounted(Stmt &loop, Plan &plan) {
  constexpr unsigned kMostOperations = 200;
  const std::optional<CountedLoop> counted = asCounted(loop);
  if (!counted || !counted->countsUp() || counted->comparison != Op::Less || !counted->start ||
      loop.init.size() != 1 || loop.step.size() != 1 || !loop.exits.empty() ||
      *counted->amount->constant > kMaxThreads || hasBranches(loop.body) ||
      !onlyAccumulates(loop.body, kMostOperations))
    return {};
  Variable &counter = *counted->counter;
  // The later rounds get `counter + n` in its place, which has no address.
  const bool addressed = anyExpr(loop.body, [&](const Expr &node) {
    return (node.op == Op::Address || node.op == Op::View) && localOf(node.base()) == &counter;
  });
  if (addressed || !isInvariant(*counted->limit, writtenIn(loop), effectsIn(loop)))
    return {};

  const int64_t step = *counted->amount->constant;
  const auto later = [&](int64_t rounds) {
    return binary(Op::Add, read(counter), literal(rounds * step, counter.type));
  };
  Stmt main = marker(Kind::Loop, loop.site);
  main.outside = true;
  main.comment = std::exchange(loop.comment, "") + "// Four rounds at a time, and then the rest.\n";
  main.operands = {call(
      Intrinsic::RoomFor,
      {literal((kRounds - 1) * step, intType()), *counted->tested, *counted->limit}, boolType())};
  for (unsigned round = 0; round < kRounds; ++round) {
    Body copy = cloned(loop.body, plan);
    rewriteExprs(copy, [&](Expr &node) {
      if (round > 0 && node.reads(&counter))
        node = later(round);
    });
    append(main.body, std::move(copy));
  }
  main.step = only(assign(read(counter), later(kRounds), loop.site));
  loop.outside = true;
  Body result = std::exchange(loop.init, {});
  result.push_back(std::move(main));
  return result;
}

/// Whether lanes that have left the loop may go on running the statement: it only works out a float
/// that they never read again. Floats do not trap.
bool needsNoMask(const Stmt &stmt, const Variables &seenOutside) {
  const Expr *value = valueAssigned(stmt);
  return value && value->type.is(TypeKind::Float) && !seenOutside.contains(targetOf(stmt)) &&
         canSpeculate(*value) && !anyExpr(*value, [](const Expr &node) {
           return !node.type.is(TypeKind::Float) && !node.operands.empty();
         });
}

void jamMasked(Stmt &loop) {
  constexpr unsigned kMostOperations = 40;
  Body round = loop.body;
  append(round, loop.step);
  // All of a round must fit in one loop over lanes.
  const bool inLanes = !anyStmt(round, [](const Stmt &stmt) {
    return stmt.isCompound() || (stmt.variable && stmt.variable->level != Level::Lane);
  });
  if (!loop.hasValue() || !loop.exits.empty() || !inLanes ||
      !onlyAccumulates(round, kMostOperations))
    return;
  loop.rounds = kRounds;
  const Variables seenOutside = outerTargets(loop);
  for (Body *part : {&loop.body, &loop.step})
    for (Stmt &stmt : *part)
      stmt.speculative = needsNoMask(stmt, seenOutside);
}

} // namespace

void unrollAndJam(Plan &plan) {
  Placement placement(plan);
  placement.forEachPlaced([&](Stmt &loop, bool masked) {
    if (loop.kind != Kind::Loop || loop.narrows || !placement.goesOutside(loop, masked))
      return Body();
    if (controlLevel(loop) != Level::Lane)
      return jamCounted(loop, plan);
    jamMasked(loop);
    return Body();
  });
}

} // namespace cu2cpp::plan
