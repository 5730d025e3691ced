#include "Lowering/Rounds.h"

#include "Lowering/Costs.h"

namespace cu2cpp::plan {
namespace {

/// Whether it is small, and changes nothing but each lane's variables.
bool onlyAccumulates(const Body &body, unsigned mostOperations) {
  const Effects effects = effectsIn(body);
  Variables changed = writtenIn(body);
  forEachStmt(body, [&](const Stmt &stmt) {
    if (stmt.kind == Kind::Declare)
      changed.erase(stmt.variable);
  });
  return allowsVectors(effects) && !(effects & effect::kWrites) && hasOnlyShortLoops(body) &&
         !contains(body, Kind::WarpSync) && operationsOf(body) <= mostOperations &&
         std::ranges::all_of(changed,
                             [](const Variable *one) { return one->level == Level::Lane; });
}

/// The amount of a step that is `counter = counter + amount`; else null.
const Expr *amountOf(const Stmt &loop) {
  return loop.other.size() == 1 ? amountAdded(loop.other[0]) : nullptr;
}

template <class S> void advance(S &root, Variable &counter, const Expr &amount) {
  std::vector<Expr *> uses;
  forEachExpr(root, [&](Expr &node) {
    if (node.variable == &counter)
      uses.push_back(&node);
  });
  for (Expr *use : uses)
    *use = binary("+", read(counter), convert(amount, counter.type), counter.type);
}

} // namespace

Body jamRounds(const Stmt &loop, Plan &plan) {
  constexpr int64_t kRounds = 4;
  constexpr unsigned kMostOperations = 200;
  const Expr *amount = amountOf(loop);
  if (!amount || !loop.value || !loop.exits.empty() || loop.init.size() != 1 ||
      !onlyAccumulates(loop.body, kMostOperations) || contains(loop.body, Kind::If))
    return {};
  Variable &counter = *loop.init[0].variable;
  const int64_t step = amount->constant.value_or(0);
  const Expr &test = *loop.value;
  bool addressed = false;
  forEachExpr(loop.body,
              [&](const Expr &node) { addressed = addressed || node.op == Op::Address; });
  if (step <= 0 || step > kMaxThreads || addressed || targetOf(loop.other[0]) != &counter ||
      test.op != Op::Binary || test.text != "<" ||
      withoutIntegerCasts(test.operands[0]).variable != &counter ||
      counter.type.bytes != test.operands[0].type.bytes ||
      variablesIn(test.operands[1]).contains(&counter))
    return {};

  Stmt rest = loop, main = marker(Kind::Loop, loop.place);
  Body result = std::exchange(rest.init, {});
  main.comment = std::exchange(rest.comment, "") + "// Four rounds at a time, and then the rest.\n";
  main.value = call("cu2cpp::roomFor<" + test.operands[0].type.name + '>',
                    {literal((kRounds - 1) * step, intType()), test.operands[0], test.operands[1]},
                    boolType());
  for (int64_t round = 0; round < kRounds; ++round) {
    Body copy = cloned(loop.body, plan);
    if (round > 0)
      advance(copy, counter, literal(round * step, intType()));
    append(main.body, std::move(copy));
  }
  main.other = {
      evaluate(assign(read(counter), literal(kRounds * step, intType()), "+="), loop.place)};
  append(result, {std::move(main), std::move(rest)});
  return result;
}

Body peelWholeWarp(const Stmt &loop, Plan &plan) {
  constexpr unsigned kMostOperations = 60;
  const Expr *amount = amountOf(loop);
  if (!amount || !loop.value || loop.value->text != "<" || !loop.exits.empty() ||
      loop.init.size() != 1 || loop.init[0].variable != targetOf(loop.other[0]) ||
      loop.init[0].variable->level == Level::Lane || !hasOnlyShortLoops(loop.body) ||
      operationsOf(loop.body) > kMostOperations)
    return {};
  const Expr &index = loop.value->operands[0];
  if (amount->constant != kWarpSize * index.stride)
    return {};

  Stmt rest = loop, whole = marker(Kind::Loop, loop.place);
  Body result = std::exchange(rest.init, {});
  whole.comment =
      std::exchange(rest.comment, "") + "// The whole warp's rounds, and then the rest.\n";
  whole.value = call("cu2cpp::allBelow<" + index.type.name + '>',
                     {leaf(Op::Lanes, Type()), index.operands[0], loop.value->operands[1],
                      literal(index.stride, intType())},
                     boolType());
  whole.body = cloned(loop.body, plan);
  whole.other = loop.other;
  append(result, {std::move(whole), std::move(rest)});
  return result;
}

bool canRepeatInLane(const Stmt &loop) {
  constexpr unsigned kMostOperations = 40;
  Body round = loop.body;
  append(round, loop.other);
  bool laneOnly = true;
  forEachStmt(round, [&](const Stmt &stmt) {
    laneOnly = laneOnly && (stmt.kind != Kind::Declare || stmt.variable->level == Level::Lane);
  });
  return loop.value && loop.exits.empty() && laneOnly && onlyAccumulates(round, kMostOperations) &&
         !contains(round, Kind::Loop) && !contains(round, Kind::If);
}

Body copyOfRound(const Stmt &loop, Plan &plan) {
  Body round = loop.body;
  append(round, loop.other);
  return cloned(std::move(round), plan);
}

bool needsNoMask(const Stmt &stmt, const Variables &seenOutside) {
  Variable *target = targetOf(stmt);
  bool harmless = target && stmt.value && target->type.kind == Type::Float && !target->escapes &&
                  !seenOutside.contains(target) && effectsOf(*stmt.value) == 0;
  if (harmless && stmt.value)
    forEachExpr(*stmt.value, [&](const Expr &node) {
      harmless = harmless && (node.type.kind == Type::Float || node.operands.empty()) &&
                 node.op != Op::Index && node.passing == Expr::Read &&
                 (&node == &*stmt.value || (node.op != Op::Assign && node.op != Op::Step));
    });
  return harmless;
}

Body prefetches(const Stmt &loop) {
  constexpr size_t kMost = 4;
  const Expr *amount = amountOf(loop);
  bool spansGrid = false;
  if (amount)
    forEachExpr(*amount, [&](const Expr &node) {
      spansGrid = spansGrid || node.text == "gridDim.x" || node.op == Op::Variable;
    });
  if (!spansGrid)
    return {};
  Variable *counter = targetOf(loop.other[0]);
  Variables inside = writtenIn(loop.body);
  Body result;
  forEachExpr(loop.body, [&](const Expr &node) {
    if (result.size() == kMost || node.op != Op::Index || node.operands[0].op != Op::Variable ||
        node.operands[0].variable->home != Variable::Parameter ||
        !node.operands[0].type.isPointer() || node.operands[1].op != Op::Affine ||
        node.operands[1].stride != 1 ||
        withoutIntegerCasts(node.operands[1].operands[0]).variable != counter ||
        !inside.insert(node.operands[0].variable).second)
      return;
    const Expr lanes = leaf(Op::Lanes, Type());
    result.push_back(evaluate(
        call("cu2cpp::prefetch", {lanes, node.operands[0], read(*counter), *amount}, Type()),
        loop.place));
    result.back().level = Level::Strip;
  });
  return result;
}

} // namespace cu2cpp::plan
