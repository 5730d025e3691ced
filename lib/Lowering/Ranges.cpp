#include "Lowering/Ranges.h"

namespace cu2cpp::plan {
namespace {

/// With these, no sum comes near the limits of a long.
constexpr int64_t kLargestFactor = 1 << 12, kLargestConstant = int64_t(1) << 40;
constexpr size_t kMostTerms = 6;

bool isWord(const Type &type) { return type.isInteger() && type.bytes == 4; }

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
  const auto number = [](int64_t value) {
    Expr result = literal(value, longType());
    result.text = std::to_string(value) + 'L';
    return result;
  };
  std::optional<Expr> result;
  const auto add = [&](Expr part, bool negative) {
    result = !result && !negative ? std::move(part)
                                  : binary(negative ? "-" : "+", result.value_or(number(0)),
                                           std::move(part), longType());
  };
  for (const Term &term : terms) {
    Expr part = convert(explicitly(term.value), longType());
    add(std::abs(term.factor) == 1 ? part
                                   : binary("*", number(std::abs(term.factor)), part, longType()),
        term.factor < 0);
  }
  if (constant != 0)
    add(number(std::abs(constant)), constant < 0);
  return result.value_or(number(0));
}

Ranges::Ranges(const Body &stretch, const KnownForms &forms)
    : forms_(&forms), changed_(writtenIn(stretch)) {}

std::optional<Range> Ranges::ofUnchanged(const Expr &value) const {
  // Such a division has its form only under its own Cut.
  bool inRun = false;
  forEachExpr(value, [&](const Expr &node) { inRun = inRun || node.inRun; });
  if (inRun || !isWord(value.type) || effectsOf(value) != 0 || !isPure(value) ||
      std::ranges::any_of(variablesIn(value),
                          [&](Variable *one) { return one->escapes || changed_.contains(one); }))
    return std::nullopt;
  if (forms_->isUniform(value))
    return exactly({{{value, 1}}});
  return forms_->countsLanes(value) ? std::optional(Range{value, {}, {}}) : std::nullopt;
}

std::optional<Range> Ranges::ofArithmetic(const Expr &value) const {
  if (value.op == Op::Cast && !value.isLvalue) {
    std::optional<Range> result = of(value.operands[0]);
    if (result)
      result->exact = result->exact && value.type.kind == value.operands[0].type.kind;
    return result;
  }
  std::optional<Range> result;
  const auto add = [&](const Expr &operand, int64_t factor) {
    const std::optional<Range> part = result ? of(operand) : std::nullopt;
    result = result && part ? combine(*result, *part, factor) : std::nullopt;
  };
  if (value.op == Op::Prefix && value.text == "-") {
    result.emplace();
    add(value.operands[0], -1);
  } else if (value.op == Op::Binary && (value.text == "+" || value.text == "-")) {
    result = of(value.operands[0]);
    add(value.operands[1], value.text == "+" ? 1 : -1);
  } else if (value.op == Op::Binary && value.text == "*") {
    const bool first = value.operands[0].constant.has_value();
    if (const std::optional<int64_t> factor = value.operands[first ? 0 : 1].constant) {
      result.emplace();
      add(value.operands[first ? 1 : 0], *factor);
    }
  }
  if (result)
    result->exact = result->exact && value.type.kind == Type::Signed;
  return result;
}

std::optional<Range> Ranges::of(const Expr &value) const {
  if (!isWord(value.type))
    return std::nullopt;
  if (value.constant)
    return exactly({{}, *value.constant});
  if (const auto known = known_.find(value.variable); known != known_.end())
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
  const std::optional<Range> range = value && isPure(*value) ? of(*value) : std::nullopt;
  forget(writtenIn(stmt));
  if (const Variable *target = targetOf(stmt);
      range && !target->escapes && isWord(target->type) && target->type.kind == value->type.kind)
    known_.emplace(target, *range);
}

void Ranges::forget(const Variables &variables) {
  for (const Variable *variable : variables)
    known_.erase(variable);
}

void Ranges::enter(const Stmt &loop) {
  const Expr test = loop.value.value_or(Expr());
  const bool counts = test.op == Op::Binary && (test.text == "<" || test.text == "<=") &&
                      test.operands[0].op == Op::Variable && loop.other.size() == 1;
  std::optional<Range> start = counts ? of(test.operands[0]) : std::nullopt;
  forget(writtenIn(loop.body));
  forget(writtenIn(loop.other));
  if (test.op != Op::Literal)
    forEachAccess(test, [&](Variable &variable, Access access) {
      if (access != Access::Read)
        known_.erase(&variable);
    });
  if (!start || !start->exact)
    return;
  Variable *counter = test.operands[0].variable;
  const Expr *next = valueAssigned(loop.other[0]);
  if (!next || targetOf(loop.other[0]) != counter || next->op != Op::Binary || next->text != "+" ||
      next->operands[0].op != Op::Variable || next->operands[0].variable != counter ||
      counter->escapes || writtenIn(loop.body).contains(counter) || !isPure(test))
    return;
  // An unsigned counter must not be able to wrap past its limit.
  const int64_t step = next->operands[1].constant.value_or(0);
  const std::optional<Range> limit = start->lane ? of(test.operands[1]) : ofLimit(test.operands[1]);
  if (step <= 0 || (counter->type.kind == Type::Unsigned && (step > 1 || test.text != "<")) ||
      !limit || !limit->exact || limit->lane.has_value() != start->lane.has_value() ||
      (limit->lane && start->lane && !isSame(*limit->lane, *start->lane)))
    return;
  start->high = limit->high.plus({{}, test.text == "<" ? -1 : 0});
  known_.emplace(counter, *start);
}

} // namespace cu2cpp::plan
