// The lanes that pass `base + stride * tx < limit` are neighbours, unless the sum wraps among them.
// Such a test needs no mask: it can bound the loop over lanes.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Lowering/Placement.h"
#include "Plan/Analysis/Intervals.h"
#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

/// No strip has more lanes.
constexpr int64_t kWidestStrip = 4096;

/// The condition as `Affine op limit`, if it is of that kind.
std::optional<Expr> asBound(const Expr &condition) {
  if (!condition.isComparison() || condition.op == Op::NotEqual)
    return std::nullopt;
  const bool swapped = condition.right().op == Op::Affine;
  const Expr &index = condition.operands[swapped ? 1 : 0],
             &limit = condition.operands[swapped ? 0 : 1];
  if (index.op != Op::Affine || !index.type.isInteger() || index.stride <= 0 ||
      levelOf(limit) == Level::Lane)
    return std::nullopt;
  return binary(swapped ? mirrored(condition.op) : condition.op, index, limit);
}

/// The first test of a chain of `&&`, and the rest of the chain if there is one.
std::pair<Expr, std::optional<Expr>> firstTest(const Expr &condition) {
  if (condition.op != Op::And)
    return {condition, std::nullopt};
  auto [first, rest] = firstTest(condition.left());
  return {std::move(first),
          rest ? binary(Op::And, std::move(*rest), condition.right()) : condition.right()};
}

bool isRoutine(const Proof &proof) {
  return proof && std::ranges::all_of(*proof, &Requirement::routine);
}

/// Whether it may run once for each part of the lanes.
bool canPartLanes(const Stmt &stmt) {
  return !contains(stmt, Kind::WarpSync) && !setsScalar(stmt, Level::Strip);
}

/// Whether it only picks among values that lanes hold. Under a mask, a warp's can stay in
/// registers.
bool isMereChoice(const Stmt &branch) {
  return isCheapToCopy(branch.body) && isCheapToCopy(branch.otherwise) && effectsIn(branch) == 0;
}

/// As `x >= 0 && x < n ? in[x] : 0` does. With explicit vectors that is one masked load, where
/// bounds would make several loops with an array between them.
bool choosesLoad(const Stmt &branch) {
  const Op test = branch.condition().op;
  return (test == Op::And || test == Op::Or) && !branch.otherwise.empty() &&
         isCheapToCopy(branch.body) && isCheapToCopy(branch.otherwise) &&
         (effectsIn(branch) & ~effect::kReads) == 0;
}

class Bounder {
public:
  explicit Bounder(Plan &plan) : plan_(plan) {
    for (const Variable &variable : plan.variables)
      if (variable.kind == Variable::Parameter)
        parameters_[&variable] = nullptr;
  }

  void run() {
    // A loop that may narrow takes the statements around it outside, so these are marked first.
    forEachThreadLoop(plan_, [&](Stmt &loop) { loop.mayNarrow = waysToNarrow(loop).has_value(); });
    Placement(plan_).forEachPlaced([&](Stmt &stmt, bool masked) {
      if (std::exchange(stmt.mayNarrow, false) && !masked)
        narrowLoop(stmt);
      Body ahead = masked ? Body() : branchOnChoice(stmt);
      if (stmt.kind == Kind::If)
        narrowBranch(stmt, masked);
      return ahead;
    });
    forEachThreadLoop(plan_, [](Stmt &loop) { loop.mayNarrow = false; });
  }

private:
  /// Why the lanes that are still in a loop stay neighbours, though its counter may wrap.
  struct Narrowing {
    Expr bound;
    Requirements needs;
    bool needsGuard;
  };

  /// Lanes on both sides of a wrap can pass only if the limit is near the end of its range.
  std::optional<Narrowing> waysToNarrow(const Stmt &loop) {
    std::optional<Expr> bound = loop.hasValue() ? asBound(loop.condition()) : std::nullopt;
    if (!bound || bound->op == Op::Equal ||
        std::ranges::any_of(loop.exits,
                            [](const Variable *one) { return one->level == Level::Lane; }))
      return std::nullopt;
    Expr &index = bound->left();
    const Expr &limit = bound->right();
    const bool upwards = bound->op == Op::Less || bound->op == Op::LessEqual;
    // Unsigned counters that fall have their limits at that end as a rule.
    const bool canGuard = (upwards || index.type->isSigned) && canPartLanes(loop) &&
                          isInvariant(limit, writtenIn(loop), effectsIn(loop));
    if (const Proof exact = index.exact; isRoutine(exact) || (exact && !canGuard))
      return Narrowing{std::move(*bound), *exact, false};
    index.exact.reset();
    const Proof room =
        upwards ? IntervalProver(plan_, parameters_).leavesRoom(limit, index.stride * kWidestStrip)
                : std::nullopt;
    if (isRoutine(room) || (room && !canGuard))
      return Narrowing{std::move(*bound), *room, false};
    return canGuard ? std::optional(Narrowing{std::move(*bound), {}, true}) : std::nullopt;
  }

  void narrowLoop(Stmt &loop) {
    Narrowing how = *waysToNarrow(loop);
    plan_.adopt(how.needs);
    loop.condition() = std::move(how.bound);
    loop.narrows = true;
    if (!how.needsGuard)
      return;
    const Expr &bound = loop.condition();
    Stmt guard = marker(Kind::WrapGuard, loop.site);
    guard.op = bound.op;
    guard.operands = {bound.right(), literal(bound.left().stride * kWidestStrip, intType())};
    guard.body = only(std::move(loop));
    loop = std::move(guard);
  }

  /// `x = i < n ? in[i] : 0` as a branch, so that the load needs no mask. Returns what goes ahead.
  static Body branchOnChoice(Stmt &stmt) {
    const Variable *target = targetOf(stmt);
    if ((stmt.kind != Kind::Declare && stmt.kind != Kind::Assign) || !stmt.hasValue() ||
        (target && target->level != Level::Lane))
      return {};
    const Expr &choice = stmt.value();
    const std::optional<Expr> bound =
        choice.op == Op::Select && choice.type.isScalar() ? asBound(choice.test()) : std::nullopt;
    if (!bound || bound->op == Op::Equal || !(effectsOf(choice) & effect::kReads))
      return {};
    Body ahead;
    if (stmt.variable)
      ahead.push_back(declare(*stmt.variable, std::nullopt, stmt.site));
    const Expr place = stmt.variable ? read(*stmt.variable) : stmt.target();
    Stmt branch = when(choice.test(), only(assign(place, choice.ifTrue(), stmt.site)), stmt.site);
    branch.otherwise = only(assign(place, choice.ifFalse(), stmt.site));
    branch.comment = stmt.comment;
    stmt = std::move(branch);
    return ahead;
  }

  std::optional<Expr> boundFor(const Stmt &branch, const Expr &test) const {
    std::optional<Expr> bound = asBound(test);
    // The lanes that fail an equality lie on both sides of it. Lanes that wait need the others to
    // run first.
    if (!bound || (bound->op == Op::Equal && !branch.otherwise.empty()) ||
        (contains(branch.body, Kind::WarpSync) && !branch.otherwise.empty()))
      return std::nullopt;
    // With no proof, the lanes are first cut where the index wraps.
    Proof &exact = bound->left().exact;
    if (!isRoutine(exact) && canPartLanes(branch))
      exact.reset();
    else if (!exact)
      return std::nullopt;
    return bound;
  }

  /// Turns the leading test of a condition into a bound, or into one test for the strip.
  void narrowBranch(Stmt &branch, bool masked) {
    if (controlLevel(branch) != Level::Lane || (plan_.geometry.warps && isMereChoice(branch)) ||
        (plan_.explicitVectors && choosesLoad(branch)))
      return;
    if (branch.condition().op == Op::Or && !branch.otherwise.empty() &&
        isCheapToCopy(branch.body)) {
      branch.condition() = negate(std::move(branch.condition()));
      std::swap(branch.body, branch.otherwise);
    }
    auto [first, rest] = firstTest(branch.condition());
    const std::optional<Expr> bound = masked ? std::nullopt : boundFor(branch, first);
    if ((rest && !isCheapToCopy(branch.otherwise)) || (!bound && levelOf(first) == Level::Lane))
      return;
    if (rest) {
      branch.body = only(when(std::move(*rest), std::move(branch.body), branch.site));
      branch.body[0].otherwise = cloned(branch.otherwise, plan_);
    }
    if (bound)
      plan_.adopt(bound->left().exact.value_or(Requirements()));
    branch.condition() = bound.value_or(std::move(first));
    branch.kind = bound ? Kind::Narrow : Kind::If;
    branch.outside = true;
  }

  Plan &plan_;
  Constants parameters_;
};

} // namespace

void deriveBounds(Plan &plan) { Bounder(plan).run(); }

} // namespace cu2cpp::plan
