// Threads that take their places in a list from one counter make the cores fight over it. So the
// block adds up what they ask for, takes all of it with one atomic, and deals it out from a counter
// of its own. That is one of the orders in which the additions could have happened.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Legality.h"
#include "Plan/Analysis/Levels.h"
#include "Plan/Analysis/Teams.h"

namespace cu2cpp::plan {
namespace {

/// Whether the threads go round about equally often, so that none would wait long at a barrier.
bool keepsThreadsTogether(const Stmt &loop) {
  if (controlLevel(loop) == Level::Block)
    return true;
  if (!loop.exits.empty() || !loop.condition().isComparison())
    return false;
  const auto countsTo = [](const Expr &counter, const Expr &limit) {
    return counter.op == Op::Affine && levelOf(limit) == Level::Block;
  };
  const Expr &test = loop.condition();
  return countsTo(test.left(), test.right()) || countsTo(test.right(), test.left());
}

/// A barrier makes the block keep all its threads' locals at once.
bool hasSmallLocals(const Plan &plan) {
  constexpr size_t kMostBytes = 1024;
  size_t bytes = 0;
  for (const Variable *variable : variablesIn(plan.body))
    bytes += variable->isLocal() ? variable->type->bytes : 0;
  return bytes <= kMostBytes;
}

class Reserver {
public:
  explicit Reserver(Plan &plan) : plan_(plan), aliases_(plan), teams_(plan) {}

  void visit(Body &body, const Teams::Facts &facts) {
    Body result;
    for (Stmt &stmt : body) {
      if (takesPlace(stmt) && !teams_.areOneThread(facts, facts))
        append(result, reserveFor(stmt));
      else if (stmt.kind == Kind::Loop && keepsThreadsTogether(stmt))
        visit(stmt.body, facts);
      else if (stmt.kind == Kind::If)
        visitArms(stmt, facts);
      result.push_back(std::move(stmt));
    }
    body = std::move(result);
  }

private:
  void visitArms(Stmt &branch, const Teams::Facts &facts) {
    // Of a divergent branch, only one arm may hold barriers, and it runs last. But lanes that wait
    // for their warp in the other arm must not go on before those in this one have ended.
    const auto mayWaitBeside = [level = controlLevel(branch)](const Body &other) {
      return (level == Level::Block || !contains(other, Kind::Barrier)) &&
             (level != Level::Lane || !contains(other, Kind::WarpSync));
    };
    if (mayWaitBeside(branch.otherwise)) {
      Teams::Facts inside = facts;
      teams_.learn(branch.condition(), inside);
      visit(branch.body, inside);
    }
    if (mayWaitBeside(branch.body)) {
      Teams::Facts inside = facts;
      teams_.learn(negate(branch.condition()), inside);
      visit(branch.otherwise, inside);
    }
  }

  bool takesPlace(const Stmt &stmt) const {
    if (stmt.kind != Kind::Call || !stmt.variable ||
        stmt.value().intrinsic() != Intrinsic::AtomicAdd || !stmt.value().type.isInteger())
      return false;
    // The address of a thread's own local is written alike in all threads, but is not the same.
    const Expr &address = stmt.value().operands[0];
    const Origin::Kind memory = aliases_.originOfPointer(address).kind;
    return (memory == Origin::Argument || memory == Origin::Global) &&
           levelOf(address) == Level::Block && canSpeculate(address);
  }

  /// Makes the atomic use the block's own counter, and returns what goes ahead of it.
  Body reserveFor(Stmt &stmt) {
    Expr &atomic = stmt.value();
    const Type type = atomic.type;
    Body ahead;
    Expr amount = convert(std::move(atomic.operands[1]), type);
    // Memory may have changed by the time that the amount is needed again.
    if (!amount.constant) {
      Variable &kept = plan_.add("amount", type, Variable::Value);
      ahead.push_back(declare(kept, std::exchange(amount, read(kept)), stmt.site));
    }
    // Like the counter, the total wraps.
    Variable &total =
        plan_.add("wanted", type == intType() ? unsignedType() : type, Variable::Value);
    total.combined = true;
    Variable &next = plan_.add("next", type, Variable::Shared);
    next.inFrame = true;
    next.alignment = type->bytes;
    total.level = next.level = Level::Block;
    const Expr counter = unary(Op::Address, read(next), atomic.operands[0].type);

    ahead.push_back(declare(total, literal(0, total.type), stmt.site));
    ahead.push_back(combine(Op::Add, total, convert(amount, total.type), stmt.site));
    ahead.push_back(marker(Kind::Barrier, stmt.site));
    ahead.push_back(
        invoke(call(Intrinsic::Reserve,
                    {std::move(atomic.operands[0]), convert(read(total), type), counter}, Type()),
               nullptr, stmt.site));
    ahead.push_back(marker(Kind::Barrier, stmt.site));
    atomic = call(Intrinsic::PlainAdd, {counter, std::move(amount)}, type);
    plan_.geometry.fused = false;
    plan_.geometry.fusedAt = 0;
    return ahead;
  }

  Plan &plan_;
  Aliases aliases_;
  Teams teams_;
};

} // namespace

void reserveForBlocks(Plan &plan) {
  // A thread that waits, perhaps in a callee, might be waiting for one that a new barrier holds.
  if (anyExpr(plan.body,
              [](const Expr &node) { return node.intrinsic() == Intrinsic::AtomicAdd; }) &&
      !(effectsIn(plan.body) & (effect::kSpins | effect::kOpaque)) && hasSmallLocals(plan))
    Reserver(plan).visit(plan.body, {});
}

} // namespace cu2cpp::plan
