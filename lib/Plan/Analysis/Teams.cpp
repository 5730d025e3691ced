#include "Plan/Analysis/Teams.h"

#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

/// A sum of products, each with a bit for each of its factors.
using Terms = std::vector<unsigned>;

constexpr unsigned factor(Builtin::Name name, Builtin::Axis axis) {
  return 1U << (3 * unsigned(name) + unsigned(axis));
}
constexpr unsigned kFirst = 1U << 12; ///< The tx at which the strip starts.

/// Nothing unless the value is such a sum of threadIdx and blockDim, which is too small to wrap.
std::optional<Terms> termsOf(const Expr &written) {
  const Expr &value = withoutIntegerCasts(written);
  if (value.constant == 0)
    return Terms();
  if (value.op == Op::First)
    return Terms{kFirst};
  if (value.is(Builtin::ThreadIdx) || value.is(Builtin::BlockDim))
    return Terms{factor(value.builtin.name, value.builtin.axis)};
  if (value.op != Op::Add && value.op != Op::Mul)
    return std::nullopt;
  std::optional<Terms> left = termsOf(value.left());
  const std::optional<Terms> right = termsOf(value.right());
  if (!left || !right)
    return std::nullopt;
  if (value.op == Op::Add) {
    left->insert(left->end(), right->begin(), right->end());
    return left;
  }
  Terms products;
  for (const unsigned a : *left)
    for (const unsigned b : *right) {
      if (a & b)
        return std::nullopt;
      products.push_back(a | b);
    }
  return products;
}

template <class Test> bool anyCommon(const Teams::Facts &a, const Teams::Facts &b, Test test) {
  return std::ranges::any_of(a, [&](const Expr &fact) {
    return fact.isComparison() && test(fact) &&
           std::ranges::any_of(b, [&](const Expr &other) { return isSame(fact, other); });
  });
}

/// Whether both say that a value of the `wanted` kind equals one on which `level` agrees.
template <class Wanted>
bool bothFix(const Teams::Facts &a, const Teams::Facts &b, Level level, Wanted wanted) {
  return anyCommon(a, b, [&](const Expr &fact) {
    return fact.op == Op::Equal && levelOf(fact.right()) <= level &&
           wanted(withoutIntegerCasts(fact.left()));
  });
}

/// Whether no two threads of a row have the same value, and its base is the same within `level`.
bool countsAlongRow(const Expr &value, Level level) {
  return value.op == Op::Affine ? levelOf(value.base()) <= level
                                : value.op == Op::Tx || value.is(Builtin::ThreadIdx, Builtin::X);
}

} // namespace

Teams::Teams(const Plan &plan) : geometry_(plan.geometry), constants_(findConstants(plan.body)) {}

/// Replaces variables by their values. False if it may change, or is too large.
bool Teams::expand(Expr &value, unsigned &nodes) const {
  constexpr unsigned kMostNodes = 200;
  if (++nodes > kMostNodes)
    return false;
  if (value.op == Op::Variable) {
    const auto known = constants_.find(value.variable);
    if (known == constants_.end() || !known->second)
      return known != constants_.end();
    value = *known->second;
    return expand(value, nodes);
  }
  const bool isFixed = (value.op >= Op::Constant && value.op <= Op::Select) ||
                       (value.op >= Op::Affine && value.op <= Op::First);
  return isFixed &&
         std::ranges::all_of(value.operands, [&](Expr &one) { return expand(one, nodes); });
}

void Teams::learn(const Expr &condition, Facts &facts) const {
  if (condition.op == Op::And) {
    learn(condition.left(), facts);
    return learn(condition.right(), facts);
  }
  Expr fact = condition;
  if (unsigned nodes = 0; !expand(fact, nodes))
    return;
  if (fact.op == Op::And)
    return learn(fact, facts);
  if (fact.isComparison() && levelOf(fact.left()) < levelOf(fact.right()))
    fact = binary(mirrored(fact.op), fact.right(), fact.left());
  facts.push_back(std::move(fact));
}

/// Whether the sum is the linear index of the first thread of the row.
bool Teams::isRowStart(Terms terms) const {
  constexpr unsigned kWidth = factor(Builtin::BlockDim, Builtin::X);
  constexpr unsigned kRows = factor(Builtin::ThreadIdx, Builtin::Y) | kWidth,
                     kLayers = factor(Builtin::ThreadIdx, Builtin::Z) | kWidth |
                               factor(Builtin::BlockDim, Builtin::Y);
  Terms wanted = {kRows, kLayers};
  wanted.resize(geometry_.flat ? 0 : geometry_.dimensions - 1);
  std::ranges::sort(terms);
  return terms == wanted;
}

/// Whether it is the thread's linear index in the block.
bool Teams::isRank(const Expr &value) const {
  if (value.op != Op::Affine)
    return countsAlongRow(value, Level::Block) && isRowStart({});
  const std::optional<Terms> terms = termsOf(value.base());
  return value.stride == 1 && terms && isRowStart(*terms);
}

/// Whether it is that of the first lane of the thread's warp.
bool Teams::isWarpStart(const Expr &value) const {
  std::optional<Terms> terms = termsOf(value);
  return terms && std::erase(*terms, kFirst) == 1 && isRowStart(*terms);
}

bool Teams::areOneThread(const Facts &a, const Facts &b) const {
  const auto fixes = [&](auto wanted) { return bothFix(a, b, Level::Block, wanted); };
  const auto fixesAxis = [&](Builtin::Axis axis) {
    return geometry_.flat || geometry_.dimensions <= axis ||
           fixes([&](const Expr &value) { return value.is(Builtin::ThreadIdx, axis); });
  };
  return fixes([&](const Expr &value) { return isRank(value); }) ||
         (fixes([](const Expr &value) { return countsAlongRow(value, Level::Block); }) &&
          fixesAxis(Builtin::Y) && fixesAxis(Builtin::Z));
}

bool Teams::areOneLane(const Facts &a, const Facts &b) {
  return bothFix(a, b, Level::Strip,
                 [](const Expr &value) { return countsAlongRow(value, Level::Strip); });
}

bool Teams::areOneWarp(const Facts &a, const Facts &b) const {
  const auto isWarpIndex = [&](const Expr &value) {
    return ((value.op == Op::Div && value.right().constant == kWarpSize) ||
            (value.op == Op::Shr && value.right().constant == 5)) &&
           isWarpStart(value.left());
  };
  const auto isInFirstWarp = [&](const Expr &fact) {
    const int64_t limit = fact.right().constant.value_or(-1);
    const Expr &index = withoutIntegerCasts(fact.left());
    return fact.op == Op::Less && limit >= 0 && limit <= kWarpSize &&
           (isRank(index) || isWarpStart(index));
  };
  return geometry_.warps &&
         (bothFix(a, b, Level::Block, isWarpIndex) || anyCommon(a, b, isInFirstWarp));
}

} // namespace cu2cpp::plan
