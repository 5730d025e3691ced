#include "Lowering/Costs.h"

#include "Plan/Analysis/CountedLoops.h"
#include "Plan/Analysis/Legality.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

constexpr unsigned kMostUnrolledRounds = 32, kMostUnrolledOperations = 1000;

std::optional<unsigned> roundsOf(const Stmt &loop) { return tripCount(loop, kMostUnrolledRounds); }

/// What a statement works out, as the user would count it: `a[i] += x` names `a[i]` once.
template <class Visit> void forEachValue(const Stmt &stmt, const Visit &visit) {
  for (const Expr &operand : stmt.operands)
    if (stmt.kind != Kind::Release &&
        !(stmt.kind == Kind::Assign && &operand == &stmt.target() && stmt.value().isBinary() &&
          isSame(stmt.value().left(), operand)))
      visit(operand);
}

/// Adds up a count for each statement's values, with constant loops written out.
template <class Count> unsigned totalOf(const Body &body, const Count &count) {
  unsigned total = 0;
  for (const Stmt &stmt : body) {
    unsigned own =
        totalOf(stmt.body, count) + totalOf(stmt.step, count) + totalOf(stmt.otherwise, count);
    forEachValue(stmt, [&](const Expr &value) { own += count(value); });
    total += std::min(own * (stmt.kind == Kind::Loop ? roundsOf(stmt).value_or(1) : 1), 1U << 20);
  }
  return total;
}

unsigned sizeOf(const Expr &node) {
  constexpr unsigned kPerCall = 4;
  const bool saturates =
      node.op == Op::Convert && node.type.isInteger() && node.inner().type.is(TypeKind::Float);
  const bool operates = node.isBinary() || node.op == Op::Select || node.isSubscript();
  return (node.op == Op::Call || node.guarded || saturates ? kPerCall : 0) +
         (operates && !node.constant);
}

bool isMemoryAccess(const Expr &node) {
  return (node.isSubscript() || node.op == Op::Deref) && !node.type.isArray() && !localOf(node);
}

/// The operations that vectors would save. A function such as expf stands for many.
unsigned laneWorkOf(const Body &body) {
  constexpr unsigned kPerFunction = 32;
  return totalOf(body, [](const Expr &value) {
    unsigned count = 0;
    forEachExpr(value, [&](const Expr &node) {
      if (sizeOf(node) > 0 && levelOf(node) == Level::Lane)
        count += node.op == Op::Call && node.type.is(TypeKind::Float) ? kPerFunction : sizeOf(node);
    });
    return count;
  });
}

/// Whether the lanes of an access lie close together.
bool isRegular(const Expr &access) {
  return std::ranges::all_of(access.operands, [](const Expr &part) {
    if (part.isSubscript() && part.type.isArray())
      return levelOf(part) != Level::Lane;
    return part.op == Op::Affine ? part.stride >= -4 && part.stride <= 4
                                 : levelOf(part) != Level::Lane;
  });
}

/// The accesses that a vector unit makes one lane at a time, each behind a branch or with a store.
unsigned awkwardAccesses(const Body &body, bool masked) {
  unsigned count = 0;
  for (const Stmt &stmt : body) {
    const bool branches = stmt.isBranch() && controlLevel(stmt) == Level::Lane;
    for (const Body *part : {&stmt.body, &stmt.step, &stmt.otherwise})
      count += awkwardAccesses(*part, masked || branches);
    const Expr *stored = stmt.kind == Kind::Assign ? &stmt.target() : nullptr;
    forEachValue(stmt, [&](const Expr &value) {
      forEachExpr(value, [&](const Expr &node) {
        count += isMemoryAccess(node) && !isRegular(node) &&
                 (masked || (stored && isSame(node, *stored)));
      });
    });
  }
  return count;
}

/// Counts the words that a body moves from or to pieces of data that each lane has for itself, and
/// that are too long for a compiler to load whole and sort into vectors.
class PieceCounter {
public:
  explicit PieceCounter(const Body &body) {
    forEachStmt(body, [&](const Stmt &stmt) {
      if (const std::optional<CountedLoop> counted = asCounted(stmt))
        counters_.insert(counted->counter);
    });
  }

  unsigned operator()(const Expr &value) const {
    if (value.isAddress())
      return 0;
    if (!value.type.isArray() && liesInPiece(value))
      return value.type.isScalar() ? 1 : std::max<unsigned>(value.type->bytes / kWordBytes, 1);
    unsigned count = 0;
    for (const Expr &operand : value.operands)
      count += (*this)(operand);
    return count;
  }

private:
  static constexpr unsigned kLongestSorted = 8, kWordBytes = 4;

  bool liesInPiece(const Expr &place) const {
    const bool isLong = place.type->bytes > size_t(kLongestSorted) * kWordBytes;
    if (place.op == Op::Variable)
      return isLong && place.variable->storage == Variable::InPlace;
    if (place.op == Op::Field || (place.isPart() && levelOf(place.base()) == Level::Lane))
      return liesInPiece(place.base());
    if ((!place.isSubscript() && place.op != Op::Deref) || levelOf(place) != Level::Lane)
      return false;
    const auto affine = std::ranges::find(place.operands, Op::Affine, &Expr::op);
    if (isLong || affine != place.operands.end())
      return isLong || std::abs(affine->stride) > kLongestSorted;
    return place.isSubscript() && stepsByOne(place.index());
  }

  bool stepsByOne(const Expr &index) const {
    const Expr &sum = withoutIntegerCasts(index);
    return sum.op == Op::Add ? stepsByOne(sum.left()) || stepsByOne(sum.right())
                             : sum.variable && counters_.contains(sum.variable);
  }

  std::set<const Variable *> counters_;
};

/// The accesses of a loop whose addresses differ between lanes and change as it goes round.
struct Traffic {
  explicit Traffic(const Stmt &loop) {
    const Variables changing = writtenIn(loop);
    const auto count = [&](const Expr &node) {
      if (isMemoryAccess(node) && levelOf(node) == Level::Lane &&
          intersects(variablesIn(node), changing))
        ++(isRegular(node) ? adjacent : scattered);
    };
    forEachStmt(loop, [&](const Stmt &stmt) {
      forEachValue(stmt, [&](const Expr &value) { forEachExpr(value, count); });
    });
  }

  unsigned adjacent = 0, scattered = 0;
};

/// Arithmetic hides the cost of gathering an operand once there is this much of it.
constexpr unsigned kOperationsPerGather = 12;

} // namespace

unsigned operationsOf(const Body &body) {
  return totalOf(body, [](const Expr &value) {
    unsigned count = 0;
    forEachExpr(value, [&](const Expr &node) { count += sizeOf(node); });
    return count;
  });
}

bool allowsVectors(Effects effects) {
  using namespace effect;
  return !(effects & (kAtomic | kFence | kOpaque | kVolatile | kLoop | kThreadIdx | kRecursive));
}

bool staysInLanes(const Stmt &strips, const Plan &plan) {
  return plan.explicitVectors && mayRunInStep(strips);
}

bool streams(const Stmt &loop, const Aliases &aliases) {
  if (isShortAndConstant(loop) || !hasOnlyShortLoops(loop.body))
    return false;
  const Variables changing = writtenIn(loop);
  const std::optional<CountedLoop> counted = asCounted(loop);
  const Variable *creeping = counted && counted->amount->constant == 1 ? counted->counter : nullptr;
  // A window that slides by one element stays in the cache.
  const auto jumps = [&](const Expr &part) {
    return part.op == Op::Mul
               ? intersects(variablesIn(part), changing)
               : part.variable && part.variable != creeping && changing.contains(part.variable);
  };
  return anyExpr(loop.body, [&](const Expr &node) {
    return isMemoryAccess(node) && levelOf(node) == Level::Lane && isRegular(node) &&
           anyExpr(node, jumps) && aliases.originOfPlace(node).kind != Origin::Shared;
  });
}

bool isShortAndConstant(const Stmt &loop) {
  const std::optional<unsigned> rounds = roundsOf(loop);
  return rounds && loop.exits.empty() && hasOnlyShortLoops(loop.body) &&
         *rounds * operationsOf(loop.body) <= kMostUnrolledOperations;
}

bool hasOnlyShortLoops(const Body &body) {
  return std::ranges::all_of(body, [](const Stmt &stmt) {
    return stmt.kind == Kind::Loop
               ? isShortAndConstant(stmt)
               : hasOnlyShortLoops(stmt.body) && hasOnlyShortLoops(stmt.otherwise);
  });
}

bool isShortLadder(const Stmt &loop) {
  constexpr unsigned kMostOperations = 60;
  const std::optional<CountedLoop> counted = asCounted(loop);
  if (!counted || !counted->start || !counted->amount->constant || counted->op == Op::Add ||
      counted->op == Op::Sub)
    return false;
  return variablesIn(*counted->start).empty() && variablesIn(*counted->limit).empty() &&
         hasOnlyShortLoops(loop.body) && operationsOf(loop.body) <= kMostOperations;
}

bool gainsFromVectors(const Stmt &lanes, const Geometry &geometry) {
  // A few interleaved lanes are too few to pay for any gather.
  return laneWorkOf(lanes.body) >=
         kOperationsPerGather * awkwardAccesses(lanes.body, geometry.width < kWarpSize);
}

bool losesByGathers(const Stmt &lanes) {
  return laneWorkOf(lanes.body) <
         kOperationsPerGather * totalOf(lanes.body, PieceCounter(lanes.body));
}

bool fitsRegistersAsWarp(const Stmt &lanes) {
  constexpr unsigned kMostOperations = 16;
  return operationsOf(lanes.body) <= kMostOperations && awkwardAccesses(lanes.body, true) == 0;
}

bool gainsFromHoisting(const Stmt &loop) {
  const Traffic traffic(loop);
  if (traffic.adjacent > 0 && traffic.adjacent >= traffic.scattered)
    return true;
  return allowsVectors(effectsIn(loop)) && hasOnlyShortLoops(loop.body) &&
         operationsOf(loop.body) >= kOperationsPerGather * traffic.scattered;
}

bool gainsFromInterleaving(const Stmt &loop) {
  const Effects effects = effectsIn(loop);
  return allowsVectors(effects) && !(effects & effect::kWrites) && !roundsOf(loop) &&
         !contains(loop.body, Kind::Loop) && !contains(loop.body, Kind::If) &&
         !gainsFromHoisting(loop) &&
         std::ranges::any_of(outerTargets(loop), [](const Variable *one) {
           return one->type.is(TypeKind::Float) && one->level == Level::Lane;
         });
}

bool gainsFromLockstep(const Stmt &loop) {
  constexpr unsigned kFewestOperations = 6;
  const Traffic traffic(loop);
  const Effects effects = effectsIn(loop);
  if (!allowsVectors(effects) || (effects & effect::kWrites) ||
      (!loop.exits.empty() && (effectsIn(loop.step) & effect::kReads)))
    return false;
  if (hasOnlyShortLoops(loop.body))
    return operationsOf(loop.body) >=
           kFewestOperations + 2 * kOperationsPerGather * traffic.scattered;
  // As with a ray that bounces, and meets every object in each round.
  return std::ranges::all_of(loop.body, [](const Stmt &one) {
    if (one.kind != Kind::Loop)
      return hasOnlyShortLoops(one.body) && hasOnlyShortLoops(one.otherwise);
    const Traffic inner(one);
    return isShortAndConstant(one) ||
           (controlLevel(one) != Level::Lane && inner.adjacent + inner.scattered == 0 &&
            gainsFromHoisting(one));
  });
}

bool loadsUniformly(const Body &arm) {
  return anyStmt(arm, [](const Stmt &stmt) {
    bool found = stmt.kind == Kind::Declare && stmt.variable->level != Level::Lane &&
                 (ownEffectsOf(stmt) & effect::kReads);
    forEachSureLoad(
        stmt, [](const Expr &load) { return levelOf(load) != Level::Lane; },
        [&](const Expr &) { found = true; });
    return found;
  });
}

bool sharesLoads(const Stmt &branch) {
  if (!loadsUniformly(branch.body) && !loadsUniformly(branch.otherwise))
    return false;
  const Body body = {branch};
  return allowsVectors(effectsIn(body)) && hasOnlyShortLoops(body) &&
         operationsOf(body) >= kOperationsPerGather * awkwardAccesses(body, false);
}

bool isCheapToCopy(const Body &arm) {
  constexpr unsigned kMostOperations = 10;
  return !contains(arm, Kind::Loop) && !contains(arm, Kind::WarpSync) &&
         operationsOf(arm) <= kMostOperations;
}

bool onlyAccumulates(const Body &body, unsigned mostOperations) {
  const Effects effects = effectsIn(body);
  return allowsVectors(effects) && !(effects & effect::kWrites) && hasOnlyShortLoops(body) &&
         !contains(body, Kind::WarpSync) && operationsOf(body) <= mostOperations &&
         std::ranges::all_of(outerTargets(body),
                             [](const Variable *one) { return one->level == Level::Lane; });
}

} // namespace cu2cpp::plan
