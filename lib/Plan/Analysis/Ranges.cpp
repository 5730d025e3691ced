#include "Plan/Analysis/Ranges.h"

#include "Plan/Analysis/CountedLoops.h"
#include "Plan/Analysis/Legality.h"

namespace cu2cpp::plan {
namespace {

/// With these, no sum comes near the limits of a long.
constexpr int64_t kLargestFactor = 1 << 12, kLargestConstant = int64_t(1) << 40;
constexpr size_t kMostTerms = 6;

bool isWord(Type type) { return type.isInteger() && type->bytes == 4; }

bool isModest(const Sum &sum) {
  return sum.terms.size() <= kMostTerms && std::abs(sum.constant) <= kLargestConstant &&
         std::ranges::all_of(sum.terms, [](const Sum::Term &term) {
           return std::abs(term.factor) <= kLargestFactor;
         });
}

Range exactly(const Sum &sum) { return {std::nullopt, sum, sum}; }

/// `left + factor * right`
std::optional<Range> combine(Range left, const Range &right, int64_t factor) {
  if ((right.lane && (left.lane || factor != 1)) || std::abs(factor) > kLargestFactor)
    return std::nullopt;
  if (right.lane)
    left.lane = right.lane;
  left.low = left.low.plus(factor < 0 ? right.high : right.low, factor);
  left.high = left.high.plus(factor < 0 ? right.low : right.high, factor);
  left.exact = left.exact && right.exact;
  return isModest(left.low) && isModest(left.high) ? std::optional(left) : std::nullopt;
}

} // namespace

Sum Sum::plus(const Sum &other, int64_t factor) const {
  Sum result = *this;
  result.constant += factor * other.constant;
  for (const Term &term : other.terms) {
    const auto same = std::ranges::find_if(
        result.terms, [&](const Term &own) { return isSame(own.value, term.value); });
    if (same == result.terms.end())
      result.terms.push_back({term.value, factor * term.factor});
    else
      same->factor += factor * term.factor;
  }
  std::erase_if(result.terms, [](const Term &term) { return term.factor == 0; });
  return result;
}

int64_t Sum::factorOf(const Expr &value) const {
  const auto found =
      std::ranges::find_if(terms, [&](const Term &term) { return isSame(term.value, value); });
  return found == terms.end() ? 0 : found->factor;
}

Expr Sum::written() const {
  const auto number = [](int64_t value) { return literal(value, longType()); };
  std::optional<Expr> result;
  const auto add = [&](Expr part, bool negative) {
    result = !result && !negative ? std::move(part)
                                  : binary(negative ? Op::Sub : Op::Add, result.value_or(number(0)),
                                           std::move(part));
  };
  for (const Term &term : terms) {
    const Expr part = convert(term.value, longType());
    add(std::abs(term.factor) == 1 ? part : binary(Op::Mul, number(std::abs(term.factor)), part),
        term.factor < 0);
  }
  if (constant != 0)
    add(number(std::abs(constant)), constant < 0);
  return result.value_or(number(0));
}

Ranges::Ranges(const Body &stretch, const Uniformity &forms)
    : forms_(&forms), changed_(writtenIn(stretch)) {}

std::optional<Range> Ranges::ofUnchanged(const Expr &value) const {
  // The bounds are worked out ahead of the stretch, by threads that may never come to the value. A
  // division that a Runs serves has its form only there.
  if (!isWord(value.type) || !canSpeculate(value) || !isInvariant(value, changed_, 0) ||
      anyExpr(value, [](const Expr &node) { return node.inRun; }))
    return std::nullopt;
  if (forms_->isUniform(value))
    return exactly({{{value, 1}}});
  return forms_->countsLanes(value) ? std::optional(Range{value, {}, {}}) : std::nullopt;
}

std::optional<Range> Ranges::ofArithmetic(const Expr &value) const {
  if (value.op == Op::Convert) {
    std::optional<Range> result = of(value.inner());
    if (result)
      result->exact = result->exact && value.type->isSigned == value.inner().type->isSigned;
    return result;
  }
  std::optional<Range> result;
  const auto add = [&](const Expr &operand, int64_t factor) {
    const std::optional<Range> part = result ? of(operand) : std::nullopt;
    result = result && part ? combine(*result, *part, factor) : std::nullopt;
  };
  if (value.op == Op::Negate) {
    result.emplace();
    add(value.inner(), -1);
  } else if (value.op == Op::Add || value.op == Op::Sub) {
    result = of(value.left());
    add(value.right(), value.op == Op::Add ? 1 : -1);
  } else if (value.op == Op::Mul) {
    const bool first = value.left().constant.has_value();
    if (const std::optional<int64_t> factor = value.operands[first ? 0 : 1].constant) {
      result.emplace();
      add(value.operands[first ? 1 : 0], *factor);
    }
  }
  if (result)
    result->exact = result->exact && value.type->isSigned;
  return result;
}

std::optional<Range> Ranges::of(const Expr &value) const {
  if (!isWord(value.type))
    return std::nullopt;
  if (value.constant)
    return exactly({{}, *value.constant});
  if (const auto known = known_.find(value.variable);
      value.op == Op::Variable && known != known_.end())
    return known->second;
  const std::optional<Range> result = ofArithmetic(value);
  return result ? result : ofUnchanged(value);
}

std::optional<Range> Ranges::ofLimit(const Expr &value) const {
  std::optional<Range> result = of(value);
  if (result && !result->exact)
    result = ofUnchanged(value);
  return result && !result->lane ? result : std::nullopt;
}

void Ranges::pass(const Stmt &stmt) {
  const Expr *value = valueAssigned(stmt);
  const std::optional<Range> range = value ? of(*value) : std::nullopt;
  forget(writtenIn(stmt));
  if (range)
    known_.emplace(targetOf(stmt), *range);
}

void Ranges::forget(const Variables &variables) {
  for (const Variable *variable : variables)
    known_.erase(variable);
}

void Ranges::enter(const Stmt &loop) {
  const std::optional<CountedLoop> counted = asCounted(loop);
  const bool counts = counted && counted->countsUp() && counted->tested->op == Op::Variable &&
                      counted->amount->type == counted->counter->type &&
                      (counted->comparison == Op::Less || counted->comparison == Op::LessEqual);
  std::optional<Range> start = counts ? of(*counted->tested) : std::nullopt;
  forget(writtenIn(loop.body));
  forget(writtenIn(loop.step));
  if (!start || !start->exact)
    return;
  const bool strict = counted->comparison == Op::Less;
  // An unsigned counter must not be able to wrap past its limit.
  const bool mayWrap =
      !counted->counter->type->isSigned && (counted->amount->constant != 1 || !strict);
  const std::optional<Range> limit = start->lane ? of(*counted->limit) : ofLimit(*counted->limit);
  if (mayWrap || !limit || !limit->exact || limit->lane.has_value() != start->lane.has_value() ||
      (limit->lane && !isSame(*limit->lane, *start->lane)))
    return;
  start->high = limit->high.plus({{}, strict ? -1 : 0});
  known_.emplace(counted->counter, *start);
}

} // namespace cu2cpp::plan
