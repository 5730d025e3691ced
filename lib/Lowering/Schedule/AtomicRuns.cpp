// Where the lanes add to neighbouring addresses and use no result, one compare-and-swap of 16 bytes
// serves several. The processor keeps that atomic against every other atomic on those bytes.
// If the kernel has no other atomics that could meet these, a lock serves the whole run.
#include "Lowering/Passes.h"
#include "Lowering/Placement.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

/// The table in which "gather-atomics" holds the statement's addition, if it does.
const Accumulator *tableOf(const Stmt &stmt) {
  const Accumulator *held = stmt.kind == Kind::Call ? stmt.value().callee->accumulator : nullptr;
  return held && !held->address ? held : nullptr;
}

bool addsToRun(const Stmt &stmt, const Aliases &aliases) {
  if (stmt.kind != Kind::Call || stmt.variable ||
      (stmt.value().intrinsic() != Intrinsic::AtomicAdd && !tableOf(stmt)))
    return false;
  const Expr &address = stmt.value().operands[0];
  // Shared memory has other rules for subnormal floats.
  const Origin::Kind memory = aliases.originOfPointer(address).kind;
  return (memory == Origin::Argument || memory == Origin::Global) && address.op == Op::Affine &&
         address.stride == 1 && address.type->element() == stmt.value().operands[1].type;
}

/// A guess at whether an address ranges over the rows of a matrix, or over a whole grid. If all
/// blocks add to one row, as in `sums[i % width]`, cores would fight over it, and a table pays.
class Spread {
public:
  explicit Spread(const Body &body) {
    for (size_t known = -1; known != moving_.size() + far_.size();) {
      known = moving_.size() + far_.size();
      forEachStmt(body, [&](const Stmt &stmt) {
        const Expr *value = valueAssigned(stmt);
        if (value && (stmt.kind == Kind::Assign || moves(*value)))
          moving_.insert(targetOf(stmt));
        if (value && goesFar(*value))
          far_.insert(targetOf(stmt));
      });
    }
  }

  bool goesFar(const Expr &value) const {
    if (value.op == Op::Rem || value.op == Op::BitAnd)
      return false;
    return value.is(Builtin::BlockIdx) || far_.contains(value.variable) ||
           (value.isPlace() && !localOf(value)) || (value.op == Op::Mul && moves(value)) ||
           std::ranges::any_of(value.operands, [&](const Expr &one) { return goesFar(one); });
  }

private:
  bool moves(const Expr &value) const {
    return anyExpr(value, [&](const Expr &node) {
      return node.is(Builtin::BlockIdx) || moving_.contains(node.variable);
    });
  }

  std::set<const Variable *> moving_, far_;
};

Body addTogether(Stmt &stmt, Plan &plan) {
  std::vector<Expr> operands = std::move(stmt.value().operands);
  Variable &addend = plan.add("addend", operands[1].type, Variable::Value);
  addend.exchanged = true;
  Expr all = leaf(Op::AllLanes, Type());
  all.variable = &addend;
  stmt.value() = call(Intrinsic::AddToRun,
                      {leaf(Op::Lanes, Type()), std::move(operands[0].base()),
                       leaf(Op::First, intType()), std::move(all), literal(0, boolType())},
                      Type());
  return only(declare(addend, std::move(operands[1]), stmt.site));
}

/// Whether it may update global memory atomically, and not as part of a run.
bool bypassesLocks(const Stmt &stmt) {
  const Intrinsic kind = stmt.kind == Kind::Call ? stmt.value().intrinsic() : Intrinsic::None;
  if (kind == Intrinsic::AddToRun || atomicBehind(kind))
    return false;
  return kind == Intrinsic::Accumulate ||
         (ownEffectsOf(stmt) & (effect::kAtomic | effect::kVolatile | effect::kOpaque));
}

} // namespace

void addToRunsTogether(Plan &plan) {
  Placement placement(plan);
  const auto suits = [&](const Stmt &stmt) { return addsToRun(stmt, placement.aliases()); };
  if (!anyStmt(plan.body, suits))
    return;
  // An addition that is made at once would overtake those that a table holds, so a table loses all
  // of its additions or none.
  std::map<const Accumulator *, int> remaining;
  forEachStmt(plan.body, [&](const Stmt &stmt) { ++remaining[tableOf(stmt)]; });
  const Spread spread(plan.body);
  placement.forEachPlaced([&](const Stmt &stmt, bool masked) {
    if (!masked && suits(stmt) && spread.goesFar(stmt.value().operands[0]))
      --remaining[tableOf(stmt)];
    return Body();
  });
  placement.forEachPlaced([&](Stmt &stmt, bool masked) {
    const bool isFree = !tableOf(stmt) || remaining[tableOf(stmt)] == 0;
    return !masked && suits(stmt) && isFree ? addTogether(stmt, plan) : Body();
  });
  for (Accumulator &table : plan.accumulators)
    if (remaining[&table] == 0)
      table.slots = 0;
  if (!anyStmt(plan.body, bypassesLocks))
    forEachStmt(plan.body, [](Stmt &stmt) {
      if (stmt.kind == Kind::Call && stmt.value().intrinsic() == Intrinsic::AddToRun)
        stmt.value().operands.back() = literal(1, boolType());
    });
}

} // namespace cu2cpp::plan
