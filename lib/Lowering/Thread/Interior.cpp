// Stencils and filters clamp, wrap or test their indices, which matters only to the few threads at
// a border. Such code gets a second version without the tests, for the run of lanes in which their
// outcome is known. Which outcome to expect is a guess; a wrong guess only leaves the run short.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Lockstep.h"
#include "Plan/Analysis/Ranges.h"

namespace cu2cpp::plan {
namespace {

constexpr size_t kMostCopiedStatements = 200;
constexpr int64_t kWidestBorder = 8;

bool isLowerBorder(const Expr &limit) { return limit.constant && *limit.constant <= kWidestBorder; }

bool isUpperBound(Op op) { return op == Op::Less || op == Op::LessEqual; }
bool isStrict(Op op) { return op == Op::Less || op == Op::Greater; }

/// The values of one `base + tx` for which the shorter version holds.
class Window {
public:
  bool admits(const Range &index) const {
    return index.lane && (!lane_ || isSame(*lane_, *index.lane));
  }
  void demandAtLeast(const Range &index, const Sum &least) {
    lane_ = index.lane;
    tighten(lows_, least.plus(index.low, -1), 1);
  }
  void demandAtMost(const Range &index, const Sum &most) {
    lane_ = index.lane;
    tighten(highs_, most.plus(index.high, -1), -1);
  }
  void demandExact(const Range &index, Type type) {
    if (index.exact)
      return;
    demandAtLeast(index, {{}, type->isSigned ? INT32_MIN : 0});
    demandAtMost(index, {{}, INT32_MAX});
  }

  /// For what all the lanes agree on: without it, none of them is in the window.
  void demandNatural(const Sum &sum) { tighten(naturals_, sum, -1); }

  /// Whether it is about a thread's place in its block, not in the data.
  bool isLocal() const {
    const auto isConstant = [](const Sum &bound) { return bound.terms.empty(); };
    return lane_ && lane_->op == Op::Builtin && std::ranges::all_of(lows_, isConstant) &&
           std::ranges::all_of(highs_, isConstant);
  }

  /// The operands of an Interior.
  std::vector<Expr> bounds() const {
    const auto all = [](Intrinsic function, const std::vector<Sum> &sums,
                        std::vector<Expr> operands = {}) {
      for (const Sum &sum : sums)
        operands.push_back(sum.written());
      return operands.size() == 1 ? operands[0] : call(function, std::move(operands), longType());
    };
    std::vector<Expr> veto;
    if (!naturals_.empty())
      veto = {call(Intrinsic::AllUnlessNegative, {all(Intrinsic::LeastOf, naturals_)}, longType())};
    return {lane_.value_or(Expr()), all(Intrinsic::GreatestOf, lows_),
            all(Intrinsic::LeastOf, highs_, std::move(veto))};
  }

private:
  static void tighten(std::vector<Sum> &bounds, const Sum &bound, int direction) {
    const auto like =
        std::ranges::find_if(bounds, [&](const Sum &one) { return one.hasSameTerms(bound); });
    if (like == bounds.end())
      bounds.push_back(bound);
    else if (direction * bound.constant > direction * like->constant)
      like->constant = bound.constant;
  }

  std::optional<Expr> lane_;
  std::vector<Sum> lows_, highs_, naturals_;
};

/// As `x = 0` is in `if (x < 0) x = 0;`.
bool onlyCorrectsIndices(const Body &arm) {
  return !arm.empty() && effectsIn(arm) == 0 && std::ranges::all_of(arm, [](const Stmt &stmt) {
    return stmt.kind == Kind::If
               ? onlyCorrectsIndices(stmt.body) &&
                     (stmt.otherwise.empty() || onlyCorrectsIndices(stmt.otherwise))
               : stmt.kind == Kind::Assign && valueAssigned(stmt) &&
                     targetOf(stmt)->type.isInteger();
  });
}

/// Takes the border's tests out of a stretch of code.
class Folder {
public:
  Folder(const Body &stretch, const Uniformity &forms) : ranges_(stretch, forms) {}

  void fold(Body &body) {
    Body result;
    for (Stmt &stmt : body) {
      if (stmt.isBranch()) {
        foldBranch(stmt, result);
        continue;
      }
      if (stmt.kind == Kind::Loop) {
        foldLoop(stmt);
      } else {
        for (Expr &operand : stmt.operands)
          fold(operand);
        ranges_.pass(stmt);
      }
      result.push_back(std::move(stmt));
    }
    body = std::move(result);
  }

  Window window;
  /// One guard outside a loop is not worth a copy: it can be a loop bound as it is.
  unsigned gain = 0;
  static constexpr unsigned kWorthwhile = 2;

private:
  using Outcome = std::optional<bool>;

  void foldLoop(Stmt &loop) {
    fold(loop.init);
    Variables changing = writtenIn(loop.body);
    changing.merge(writtenIn(loop.step));
    ranges_.enter(loop);
    ++depth_;
    fold(loop.body);
    --depth_;
    ranges_.forget(changing);
  }

  void foldBranch(Stmt &branch, Body &out) {
    Outcome outcome;
    if (branch.kind == Kind::If) {
      Expr &condition = branch.condition();
      fold(condition);
      const bool corrects = onlyCorrectsIndices(branch.body) &&
                            (branch.otherwise.empty() || branch.otherwise[0].kind == Kind::If);
      outcome = decide(condition, corrects ? Outcome(false) : std::nullopt,
                       corrects || depth_ > 0 ? kWorthwhile : 1);
    }
    if (outcome) {
      Body &arm = *outcome ? branch.body : branch.otherwise;
      fold(arm);
      append(out, std::move(arm));
      return;
    }
    const Ranges before = ranges_;
    for (Body *arm : {&branch.body, &branch.otherwise}) {
      fold(*arm);
      ranges_ = before;
    }
    ranges_.forget(writtenIn(branch));
    out.push_back(std::move(branch));
  }

  void fold(Expr &value) {
    rewriteExprs(value, [&](Expr &node) {
      const Intrinsic intrinsic = node.intrinsic();
      std::optional<Expr> shorter;
      if (node.op == Op::Select)
        shorter = foldChoice(node);
      else if (intrinsic == Intrinsic::Min || intrinsic == Intrinsic::Max)
        shorter = foldExtreme(node);
      else if (node.op == Op::Rem)
        shorter = foldWrap(node);
      if (shorter)
        node = std::move(*shorter);
    });
  }

  bool followsLanes(const Expr &value) const {
    const std::optional<Range> range = ranges_.of(value);
    return range ? range->lane.has_value() : (effectsOf(value) & effect::kReads) != 0;
  }

  std::optional<Expr> foldChoice(Expr &choice) {
    const bool yes = followsLanes(choice.ifTrue()), no = followsLanes(choice.ifFalse());
    if (!yes && !no)
      return std::nullopt;
    // In `x < 0 ? 0 : x >= n ? n - 1 : x`, the inner choice has become x.
    const Outcome outcome =
        decide(choice.test(), yes != no ? Outcome(yes) : std::nullopt, kWorthwhile);
    return outcome ? std::optional(*outcome ? choice.ifTrue() : choice.ifFalse()) : std::nullopt;
  }

  std::optional<Expr> foldExtreme(const Expr &extreme) {
    for (const size_t side : {0, 1}) {
      const Expr &index = extreme.operands[side], &limit = extreme.operands[1 - side];
      if (demand(index, extreme.intrinsic() == Intrinsic::Min ? Op::LessEqual : Op::GreaterEqual,
                 limit)) {
        gain += kWorthwhile;
        return index;
      }
    }
    return std::nullopt;
  }

  /// `(x + i + n) % n` is `x + i`. Outside loops, cutting into runs does as well.
  std::optional<Expr> foldWrap(const Expr &remainder) {
    const Expr &index = remainder.left(), &size = remainder.right();
    const std::optional<Range> range = ranges_.of(index), modulus = ranges_.ofLimit(size);
    if (depth_ == 0 || !range || !modulus || !window.admits(*range) ||
        !modulus->low.hasSameTerms(modulus->high) ||
        modulus->low.constant != modulus->high.constant)
      return std::nullopt;
    const Sum &period = modulus->low;
    const bool lifted = period.terms.empty() ? range->high.constant >= period.constant
                                             : range->high.factorOf(period.terms[0].value) == 1;
    const Sum start = lifted ? period : Sum();
    window.demandExact(*range, remainder.type);
    window.demandAtLeast(*range, start);
    window.demandAtMost(*range, start.plus(period).plus({{}, -1}));
    gain += kWorthwhile;
    return lifted ? binary(Op::Sub, index, size) : index;
  }

  /// Makes `index op limit` hold, if it can.
  bool demand(const Expr &index, Op op, const Expr &limit) {
    const std::optional<Range> range = ranges_.of(index), bound = ranges_.ofLimit(limit);
    if (!range || !bound || !window.admits(*range))
      return false;
    const int64_t strict = isStrict(op) ? 1 : 0;
    window.demandExact(*range, index.type);
    if (isUpperBound(op))
      window.demandAtMost(*range, bound->low.plus({{}, -strict}));
    else
      window.demandAtLeast(*range, bound->high.plus({{}, strict}));
    return true;
  }

  Outcome decideComparison(const Expr &test, Outcome wanted) {
    const bool swapped = ranges_.ofLimit(test.left()).has_value();
    const Expr &index = test.operands[swapped ? 1 : 0], &limit = test.operands[swapped ? 0 : 1];
    const Op op = swapped ? mirrored(test.op) : test.op;
    // What runs through a whole loop, as in `if (j != i)`, is no border.
    const std::optional<Range> bound = ranges_.ofLimit(limit);
    if (bound && !bound->low.hasSameTerms(bound->high))
      return std::nullopt;
    if (op == Op::Equal || op == Op::NotEqual)
      return wanted != (op == Op::Equal) &&
                     demand(index, isLowerBorder(limit) ? Op::Greater : Op::Less, limit)
                 ? Outcome(op == Op::NotEqual)
                 : std::nullopt;
    const bool holds = wanted.value_or(isUpperBound(op) != isLowerBorder(limit));
    return demand(index, holds ? op : opposite(op), limit) ? Outcome(holds) : std::nullopt;
  }

  /// A test of the row, as `y + dy < height` is, would mask each load. Most rows pass it.
  Outcome decideForRow(const Expr &test, Outcome wanted) {
    const std::optional<Range> row = ranges_.ofLimit(test.left()),
                               limit = ranges_.ofLimit(test.right());
    if (!row || !limit || row->low.terms.empty() || !row->low.hasSameTerms(row->high) ||
        row->low.constant == row->high.constant ||
        row->high.constant - row->low.constant > 2 * kWidestBorder || test.op == Op::Equal ||
        test.op == Op::NotEqual)
      return std::nullopt;
    const bool holds = wanted.value_or(isUpperBound(test.op) != isLowerBorder(test.right()));
    const Op op = holds ? test.op : opposite(test.op);
    const Sum room =
        isUpperBound(op) ? limit->low.plus(row->high, -1) : row->low.plus(limit->high, -1);
    window.demandNatural(room.plus({{}, isStrict(op) ? -1 : 0}));
    return holds;
  }

  /// Settles what it can of a condition, towards `wanted` if that is given.
  Outcome decide(Expr &condition, Outcome wanted, unsigned worth) {
    if (condition.op == Op::Not) {
      const Outcome inner =
          decide(condition.operands[0], wanted ? Outcome(!*wanted) : wanted, worth);
      return inner ? Outcome(!*inner) : inner;
    }
    if (condition.isComparison()) {
      const Outcome outcome = decideComparison(condition, wanted);
      gain += outcome ? worth : 0;
      return outcome ? outcome : decideForRow(condition, wanted);
    }
    if (condition.op != Op::And && condition.op != Op::Or)
      return std::nullopt;
    // A chain of && says what is inside, and a chain of || what is outside.
    const bool neutral = condition.op == Op::And;
    const unsigned before = gain;
    const Outcome left =
        decide(condition.operands[0], wanted == neutral ? wanted : std::nullopt, worth);
    if (left == !neutral)
      return left;
    const Outcome right =
        decide(condition.operands[1], wanted == neutral ? wanted : std::nullopt, worth);
    if (worth < kWorthwhile)
      gain = std::min(gain, before + 1);
    if (right == !neutral || (left && right))
      return right;
    if (left || right)
      condition = Expr(left ? condition.right() : condition.left());
    return std::nullopt;
  }

  Ranges ranges_;
  unsigned depth_ = 0;
};

/// Moves declarations such as `float sum = 0` into the stretch that changes them, where they need
/// no array.
void takeInAccumulators(Body &before, Body &stretch) {
  const Variables changed = writtenIn(stretch);
  Variables used;
  for (size_t i = before.size(); i-- > 0;) {
    Stmt &stmt = before[i];
    if (stmt.kind == Kind::Declare && !stmt.variable->isMemory() &&
        changed.contains(stmt.variable) && !used.contains(stmt.variable) &&
        variablesIn(stmt).size() == 1 && (!stmt.hasValue() || canSpeculate(stmt.value()))) {
      stretch.insert(stretch.begin(), std::move(stmt));
      before.erase(before.begin() + long(i));
    } else {
      used.merge(variablesIn(stmt));
    }
  }
}

class Versioner {
public:
  explicit Versioner(Plan &plan) : plan_(plan), forms_(plan), aliases_(plan) {}

  void run(Body &body) {
    // The rest of the body is copied from there on, and its lanes are parted.
    size_t start = body.size();
    for (size_t size = copied_; start > 0; --start)
      if (const Stmt &stmt = body[start - 1]; (size += countStmts(stmt)) > kMostCopiedStatements ||
                                              contains(stmt, Kind::Barrier) ||
                                              contains(stmt, Kind::WarpSync))
        break;
    for (size_t i = 0; i < body.size(); ++i) {
      if (i >= start && !hasShortRuns(body[i]) && mayTest(body[i]) && version(body, i))
        return;
      if (!hasShortRuns(body[i]))
        run(body[i].body);
      run(body[i].otherwise);
    }
  }

private:
  /// Parting each would cost more than the plugin's test of a whole vector does.
  bool hasShortRuns(const Stmt &stmt) const {
    constexpr int64_t kShortestParted = 64;
    return plan_.explicitVectors && stmt.kind == Kind::Runs &&
           stmt.operands[1].constant.value_or(kShortestParted) < kShortestParted;
  }

  /// Whether the statement has a test that could go. What comes before the first stays outside.
  bool mayTest(const Stmt &stmt) const {
    // A plain guard around the rest is a loop bound already.
    if (stmt.kind == Kind::If && stmt.otherwise.empty() && !onlyCorrectsIndices(stmt.body) &&
        (stmt.body.size() > 1 || contains(stmt.body, Kind::Loop)))
      return false;
    Body alone = {stmt};
    Folder folder(alone, forms_);
    folder.fold(alone);
    return folder.gain > 0;
  }

  bool version(Body &body, size_t start) {
    Body before(body.begin(), body.begin() + long(start)),
        stretch(body.begin() + long(start), body.end());
    const size_t size = countStmts(stretch);
    if (copied_ + size > kMostCopiedStatements)
      return false;
    takeInAccumulators(before, stretch);
    Stmt choice = marker(Kind::Interior, body[start].site);
    choice.body = stretch;
    if (!(effectsIn(stretch) & (effect::kReads | effect::kWrites)) ||
        reliesOnLockstep(choice, aliases_) ||
        !std::ranges::all_of(outerTargets(choice),
                             [&](const Variable *one) { return forms_.varies(*one); }))
      return false;
    Folder folder(stretch, forms_);
    folder.fold(choice.body);
    // Parting every row of a block would leave too little of it for a vector.
    if (folder.gain < Folder::kWorthwhile || folder.window.isLocal())
      return false;
    copied_ += size;
    choice.operands = folder.window.bounds();
    choice.otherwise = cloned(std::move(stretch), plan_);
    body = std::move(before);
    body.push_back(std::move(choice));
    return true;
  }

  Plan &plan_;
  Uniformity forms_;
  Aliases aliases_;
  size_t copied_ = 0;
};

} // namespace

void partitionAtBorders(Plan &plan) {
  if (!plan.disabled.contains("bounds"))
    Versioner(plan).run(plan.body);
}

} // namespace cu2cpp::plan
