#include "Lowering/Costs.h"

#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

constexpr unsigned kMostUnrolledRounds = 32, kMostUnrolledOperations = 1000;

/// A loop's counter, with the expression that gives its next value.
struct Counter {
  const Stmt *start = nullptr;
  const Expr *next = nullptr;
};

std::optional<Counter> counterOf(const Stmt &loop) {
  if (!loop.value || (loop.value->op != Op::Binary && loop.value->op != Op::Cast))
    return std::nullopt;
  Variable *variable = withoutIntegerCasts(loop.value->operands[0]).variable;
  Counter counter;
  for (const Stmt &own : loop.init)
    if (own.variable == variable && own.value)
      counter.start = &own;
  for (const Stmt &step : loop.other)
    if (targetOf(step) == variable)
      counter.next = valueAssigned(step);
  if (!counter.start || !counter.next || writtenIn(loop.body).contains(variable))
    return std::nullopt;
  counter.next = &withoutIntegerCasts(*counter.next);
  const bool simple = counter.next->op == Op::Binary && counter.next->operands[1].constant &&
                      withoutIntegerCasts(counter.next->operands[0]).variable == variable;
  return simple ? std::optional(counter) : std::nullopt;
}

std::optional<unsigned> roundsOf(const Stmt &loop) {
  const std::optional<Counter> counter = counterOf(loop);
  if (!counter || !loop.value || !counter->start->value || loop.value->op != Op::Binary)
    return std::nullopt;
  const std::optional<int64_t> start = counter->start->value->constant;
  const std::optional<int64_t> limit = loop.value->operands[1].constant;
  if (!start || !limit)
    return std::nullopt;
  // compute() takes no negative numbers.
  const bool counts = counter->next->text == "+" || counter->next->text == "-";
  const int64_t bias = counts ? 1 << 20 : 0;
  std::optional<int64_t> value = *start + bias;
  for (unsigned rounds = 0; value && rounds <= kMostUnrolledRounds; ++rounds) {
    if (compute(loop.value->text, *value, *limit + bias) == 0)
      return rounds;
    value = compute(counter->next->text, *value, counter->next->operands[1].constant.value_or(0));
  }
  return std::nullopt;
}

/// Adds up a count for each statement's value, with constant loops written out.
template <class Count> unsigned totalOf(const Body &body, const Count &count) {
  unsigned total = 0;
  for (const Stmt &stmt : body) {
    const unsigned own = (stmt.value ? count(*stmt.value) : 0) + totalOf(stmt.body, count) +
                         totalOf(stmt.other, count);
    total += std::min(own * (stmt.kind == Kind::Loop ? roundsOf(stmt).value_or(1) : 1), 1U << 20);
  }
  return total;
}

unsigned sizeOf(const Expr &node) {
  constexpr unsigned kPerCall = 4;
  const bool operates = node.op == Op::Binary || node.op == Op::Conditional || node.op == Op::Index;
  return node.op == Op::Call ? kPerCall : operates && !node.constant;
}

/// The operations that vectors would save. A function such as expf stands for many.
unsigned laneWorkOf(const Body &body) {
  constexpr unsigned kPerFunction = 32;
  return totalOf(body, [](const Expr &value) {
    unsigned count = 0;
    forEachExpr(value, [&](const Expr &node) {
      if (sizeOf(node) > 0 && levelOf(node) == Level::Lane)
        count += node.op == Op::Call && node.type.kind == Type::Float ? kPerFunction : sizeOf(node);
    });
    return count;
  });
}

/// Whether the lanes of an access lie close together.
bool isRegular(const Expr &access) {
  return std::ranges::all_of(access.operands, [](const Expr &part) {
    if (part.op == Op::Index && part.type.isArray())
      return levelOf(part) != Level::Lane;
    return part.op == Op::Affine ? part.stride >= -4 && part.stride <= 4
                                 : levelOf(part) != Level::Lane;
  });
}

/// The accesses that a vector unit makes one lane at a time, each behind a branch or with a store.
unsigned awkwardAccesses(const Body &body, bool masked) {
  unsigned count = 0;
  for (const Stmt &stmt : body) {
    const bool branches = stmt.kind == Kind::If && controlLevel(stmt) == Level::Lane;
    count += awkwardAccesses(stmt.body, masked || branches) +
             awkwardAccesses(stmt.other, masked || branches);
    if (stmt.value)
      forEachExpr(*stmt.value, [&](const Expr &node) {
        const bool stored = stmt.value->op == Op::Assign && &node == stmt.value->operands.data();
        count += (masked || stored) && (node.op == Op::Index || node.op == Op::Deref) &&
                 !node.type.isArray() && !rootOf(node) && !isRegular(node);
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
      if (stmt.kind == Kind::Loop && stmt.value && !stmt.value->operands.empty())
        counters_.insert(withoutIntegerCasts(stmt.value->operands[0]).variable);
    });
  }

  unsigned operator()(const Expr &value) const {
    if (value.op == Op::Address || value.op == Op::Decay)
      return 0;
    if (!value.type.isArray() && liesInPiece(value))
      return value.type.isScalar() ? 1 : std::max(value.type.bytes / kWordBytes, 1U);
    unsigned count = 0;
    for (const Expr &operand : value.operands)
      count += (*this)(operand);
    return count;
  }

private:
  static constexpr unsigned kLongestSorted = 8, kWordBytes = 4;

  bool liesInPiece(const Expr &place) const {
    const bool isLong = place.type.totalBytes() > size_t(kLongestSorted) * kWordBytes;
    if (place.op == Op::Variable)
      return isLong && place.variable->storage == Variable::InPlace;
    if (place.op == Op::Member || (place.op == Op::Index && place.operands[0].type.isArray() &&
                                   levelOf(place.operands[0]) == Level::Lane))
      return liesInPiece(place.operands[0]);
    if ((place.op != Op::Index && place.op != Op::Deref) || levelOf(place) != Level::Lane)
      return false;
    const auto affine = std::ranges::find(place.operands, Op::Affine, &Expr::op);
    if (isLong || affine != place.operands.end())
      return isLong || std::abs(affine->stride) > kLongestSorted;
    return place.op == Op::Index && stepsByOne(place.operands[1]);
  }

  bool stepsByOne(const Expr &index) const {
    const Expr &sum = withoutIntegerCasts(index);
    return sum.op == Op::Binary && sum.text == "+"
               ? stepsByOne(sum.operands[0]) || stepsByOne(sum.operands[1])
               : sum.variable && counters_.contains(sum.variable);
  }

  std::set<const Variable *> counters_;
};

/// The accesses of a loop whose addresses differ between lanes and change as it goes round.
struct Traffic {
  explicit Traffic(const Stmt &loop) {
    const Variables changing = writtenIn(loop);
    forEachExpr(loop, [&](const Expr &node) {
      if ((node.op != Op::Index && node.op != Op::Deref) || node.type.isArray() || rootOf(node) ||
          levelOf(node) != Level::Lane || !intersects(variablesIn(node), changing))
        return;
      ++(isRegular(node) ? adjacent : scattered);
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
  return !(effects & (kAtomic | kFence | kOpaque | kVolatile | kLoop | kLocalMemory | kThreadIdx |
                      kRecursive));
}

bool isShortAndConstant(const Stmt &loop) {
  const std::optional<unsigned> rounds = roundsOf(loop);
  return rounds && loop.exits.empty() && hasOnlyShortLoops(loop.body) &&
         *rounds * operationsOf(loop.body) <= kMostUnrolledOperations;
}

bool hasOnlyShortLoops(const Body &body) {
  bool result = true;
  forEachStmt(body, [&](const Stmt &stmt) {
    result = result && (stmt.kind != Kind::Loop || isShortAndConstant(stmt));
  });
  return result;
}

bool isShortLadder(const Stmt &loop) {
  constexpr unsigned kMostOperations = 60;
  const std::optional<Counter> counter = counterOf(loop);
  if (!counter || !loop.value || !counter->start->value || counter->next->text == "+" ||
      counter->next->text == "-")
    return false;
  return variablesIn(*counter->start->value).empty() && variablesIn(*loop.value).size() == 1 &&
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

bool couldUseVectors(const Stmt &branch) {
  const Body body = {branch};
  return allowsVectors(effectsIn(body)) && hasOnlyShortLoops(body) &&
         operationsOf(body) >= kOperationsPerGather * awkwardAccesses(body, false);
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
           return one->type.kind == Type::Float && one->level == Level::Lane;
         });
}

bool gainsFromLockstep(const Stmt &loop) {
  constexpr unsigned kFewestOperations = 6;
  const Traffic traffic(loop);
  const Effects effects = effectsIn(loop);
  if (!allowsVectors(effects) || (effects & effect::kWrites) ||
      (!loop.exits.empty() && (effectsIn(loop.other) & effect::kReads)))
    return false;
  if (hasOnlyShortLoops(loop.body))
    return operationsOf(loop.body) >=
           kFewestOperations + 2 * kOperationsPerGather * traffic.scattered;
  // As with a ray that bounces, and meets every object in each round.
  return std::ranges::all_of(loop.body, [](const Stmt &one) {
    const Traffic inner(one);
    return hasOnlyShortLoops({one}) ||
           (one.kind == Kind::Loop && controlLevel(one) != Level::Lane &&
            inner.adjacent + inner.scattered == 0 && gainsFromHoisting(one));
  });
}

} // namespace cu2cpp::plan
