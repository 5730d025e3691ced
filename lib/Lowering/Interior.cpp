// Stencils and filters clamp, wrap or test their indices, which matters only to the few threads at
// a border. Such code gets a second version without the tests, for the run of lanes in which their
// outcome is known. Which outcome to expect is a guess; a wrong guess only leaves the run short.
#include "Lowering/Passes.h"
#include "Lowering/Ranges.h"
#include "Lowering/SharedOrder.h"

#include <span>

namespace cu2cpp::plan {
namespace {

constexpr size_t kMostCopiedStatements = 200;
constexpr int64_t kWidestBorder = 8;

bool isLowerBorder(const Expr &limit) { return limit.constant && *limit.constant <= kWidestBorder; }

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
  void demandExact(const Range &index, const Type &type) {
    if (index.exact)
      return;
    demandAtLeast(index, {{}, type.kind == Type::Signed ? INT32_MIN : 0});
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

  Expr test() const {
    const auto all = [](const char *function, const std::vector<Sum> &sums,
                        std::vector<Expr> operands = {}) {
      for (const Sum &sum : sums)
        operands.push_back(sum.written());
      return operands.size() == 1 ? operands[0] : call(function, std::move(operands), longType());
    };
    std::vector<Expr> veto;
    if (!naturals_.empty())
      veto = {call("cu2cpp::allUnlessNegative", {all("cu2cpp::leastOf", naturals_)}, longType())};
    Expr result = leaf(Op::Within, boolType());
    result.operands = {explicitly(lane_.value_or(Expr())), all("cu2cpp::greatestOf", lows_),
                       all("cu2cpp::leastOf", highs_, std::move(veto))};
    return result;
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
    return stmt.kind == Kind::If ? onlyCorrectsIndices(stmt.body) &&
                                       (stmt.other.empty() || onlyCorrectsIndices(stmt.other))
                                 : stmt.kind == Kind::Evaluate && valueAssigned(stmt) &&
                                       targetOf(stmt)->type.isInteger();
  });
}

/// Takes the border's tests out of a stretch of code.
class Folder {
public:
  Folder(const Body &stretch, const KnownForms &forms) : ranges_(stretch, forms) {}

  void fold(Body &body) {
    Body result;
    for (Stmt &stmt : body) {
      if (stmt.kind == Kind::If && stmt.value) {
        foldBranch(stmt, *stmt.value, result);
        continue;
      }
      if (stmt.kind == Kind::Loop)
        foldLoop(stmt);
      else
        foldSimple(stmt);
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

  void foldSimple(Stmt &stmt) {
    const Expr *assigned = valueAssigned(stmt);
    if (stmt.value && !isPure(assigned ? *assigned : *stmt.value))
      forgetNestedWrites(*stmt.value);
    if (stmt.value)
      fold(*stmt.value);
    ranges_.pass(stmt);
  }

  void forgetNestedWrites(const Expr &value) {
    for (const Expr &operand : value.operands)
      ranges_.forget(writtenIn(evaluate(operand, {})));
    if (value.op != Op::Assign)
      ranges_.forget(writtenIn(evaluate(value, {})));
  }

  void foldLoop(Stmt &loop) {
    fold(loop.init);
    Variables changing = writtenIn(loop.body);
    changing.merge(writtenIn(loop.other));
    ranges_.enter(loop);
    ++depth_;
    fold(loop.body);
    --depth_;
    ranges_.forget(changing);
  }

  void foldBranch(Stmt &branch, Expr &condition, Body &out) {
    Outcome outcome;
    if (isPure(condition)) {
      fold(condition);
      const bool corrects = onlyCorrectsIndices(branch.body) &&
                            (branch.other.empty() || branch.other[0].kind == Kind::If);
      outcome = decide(condition, corrects ? Outcome(false) : std::nullopt,
                       corrects || depth_ > 0 ? kWorthwhile : 1);
    } else {
      ranges_.forget(writtenIn(evaluate(condition, {})));
    }
    if (outcome) {
      Body &arm = *outcome ? branch.body : branch.other;
      fold(arm);
      append(out, std::move(arm));
      return;
    }
    const Ranges before = ranges_;
    for (Body *arm : {&branch.body, &branch.other}) {
      fold(*arm);
      ranges_ = before;
    }
    ranges_.forget(writtenIn(branch));
    out.push_back(std::move(branch));
  }

  void fold(Expr &value) {
    if (value.op == Op::Address || value.op == Op::Cut || value.op == Op::Within)
      return;
    for (Expr &operand : value.operands)
      fold(operand);
    if (value.passing != Expr::Read || !isPure(value))
      return;
    std::optional<Expr> shorter;
    if (value.op == Op::Conditional)
      shorter = foldChoice(value);
    else if (value.role == Expr::Least || value.role == Expr::Most)
      shorter = foldExtreme(value);
    else if (value.op == Op::Binary && value.text == "%")
      shorter = foldWrap(value);
    if (shorter)
      value = value.type.isScalar() ? convert(explicitly(*shorter), value.type) : *shorter;
  }

  bool followsLanes(const Expr &value) const {
    const std::optional<Range> range = ranges_.of(value);
    return range ? range->lane.has_value() : (effectsOf(value) & effect::kReads) != 0;
  }

  std::optional<Expr> foldChoice(Expr &choice) {
    const bool yes = followsLanes(choice.operands[1]), no = followsLanes(choice.operands[2]);
    if (!yes && !no)
      return std::nullopt;
    // In `x < 0 ? 0 : x >= n ? n - 1 : x`, the inner choice has become x.
    const Outcome outcome =
        decide(choice.operands[0], yes != no ? Outcome(yes) : std::nullopt, kWorthwhile);
    return outcome ? std::optional(choice.operands[*outcome ? 1 : 2]) : std::nullopt;
  }

  std::optional<Expr> foldExtreme(const Expr &extreme) {
    const Type &type = extreme.type;
    for (const size_t side : {0, 1}) {
      const Expr &index = extreme.operands[side], &limit = extreme.operands[1 - side];
      if (demand(convert(index, type),
                 extreme.role == Expr::Least ? "<=" : ">=", convert(limit, type))) {
        gain += kWorthwhile;
        return index;
      }
    }
    return std::nullopt;
  }

  /// `(x + i + n) % n` is `x + i`. Outside loops, cutting into runs does as well.
  std::optional<Expr> foldWrap(const Expr &remainder) {
    const Expr &index = remainder.operands[0], &size = withoutGuard(remainder.operands[1]);
    const std::optional<Range> range = ranges_.of(index), modulus = ranges_.ofLimit(size);
    if (depth_ == 0 || !range || !modulus || !window.admits(*range) ||
        size.type.kind != remainder.type.kind || !modulus->low.hasSameTerms(modulus->high) ||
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
    return lifted ? binary("-", index, size, remainder.type) : index;
  }

  /// Makes `index op limit` hold, if it can.
  bool demand(const Expr &index, const std::string &op, const Expr &limit) {
    const std::optional<Range> range = ranges_.of(index), bound = ranges_.ofLimit(limit);
    if (!range || !bound || !window.admits(*range))
      return false;
    const int64_t strict = op.size() == 1 ? 1 : 0;
    window.demandExact(*range, index.type);
    if (op[0] == '<')
      window.demandAtMost(*range, bound->low.plus({{}, -strict}));
    else
      window.demandAtLeast(*range, bound->high.plus({{}, strict}));
    return true;
  }

  Outcome decideComparison(const Expr &test, Outcome wanted) {
    const bool mirrored = ranges_.ofLimit(test.operands[0]).has_value();
    const Expr &index = test.operands[mirrored ? 1 : 0], &limit = test.operands[mirrored ? 0 : 1];
    const std::string op = mirrored ? mirror(test.text) : test.text;
    // What runs through a whole loop, as in `if (j != i)`, is no border.
    const std::optional<Range> bound = ranges_.ofLimit(limit);
    if (bound && !bound->low.hasSameTerms(bound->high))
      return std::nullopt;
    if (op == "==" || op == "!=")
      return wanted != (op == "==") && demand(index, isLowerBorder(limit) ? ">" : "<", limit)
                 ? Outcome(op == "!=")
                 : std::nullopt;
    const bool holds = wanted.value_or((op[0] == '>') == isLowerBorder(limit));
    return demand(index, holds ? op : negate(binary(op, index, limit, boolType())).text, limit)
               ? Outcome(holds)
               : std::nullopt;
  }

  /// A test of the row, as `y + dy < height` is, would mask each load. Most rows pass it.
  Outcome decideForRow(const Expr &test, Outcome wanted) {
    const std::optional<Range> row = ranges_.ofLimit(test.operands[0]),
                               limit = ranges_.ofLimit(test.operands[1]);
    if (!row || !limit || row->low.terms.empty() || !row->low.hasSameTerms(row->high) ||
        row->low.constant == row->high.constant ||
        row->high.constant - row->low.constant > 2 * kWidestBorder || test.text == "==" ||
        test.text == "!=")
      return std::nullopt;
    const bool holds = wanted.value_or((test.text[0] == '>') == isLowerBorder(test.operands[1]));
    const std::string op = holds ? test.text : negate(test).text;
    const Sum room = op[0] == '<' ? limit->low.plus(row->high, -1) : row->low.plus(limit->high, -1);
    window.demandNatural(room.plus({{}, op.size() == 1 ? -1 : 0}));
    return holds;
  }

  /// Settles what it can of a pure condition, towards `wanted` if that is given.
  Outcome decide(Expr &condition, Outcome wanted, unsigned worth) {
    if (condition.op == Op::Prefix && condition.text == "!") {
      const Outcome inner =
          decide(condition.operands[0], wanted ? Outcome(!*wanted) : wanted, worth);
      return inner ? Outcome(!*inner) : inner;
    }
    if (condition.op != Op::Binary)
      return std::nullopt;
    if (condition.text != "&&" && condition.text != "||") {
      if (mirror(condition.text).empty())
        return std::nullopt;
      const Outcome outcome = decideComparison(condition, wanted);
      gain += outcome ? worth : 0;
      return outcome ? outcome : decideForRow(condition, wanted);
    }
    // A chain of && says what is inside, and a chain of || what is outside.
    const bool neutral = condition.text == "&&";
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
      condition = explicitly(Expr(condition.operands[left ? 1 : 0]));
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
    if (stmt.kind == Kind::Declare && changed.contains(stmt.variable) &&
        !used.contains(stmt.variable) && variablesIn(stmt).size() == 1 && effectsIn(stmt) == 0) {
      stretch.insert(stretch.begin(), std::move(stmt));
      before.erase(before.begin() + long(i));
    } else {
      used.merge(variablesIn(stmt));
    }
  }
}

class Versioner {
public:
  explicit Versioner(Plan &plan) : plan_(plan), forms_(findForms(plan)) {}

  void run(Body &body) {
    size_t start = body.size();
    while (start > 0 && !contains(body[start - 1], Kind::Barrier) &&
           !contains(body[start - 1], Kind::WarpSync))
      --start;
    for (size_t i = 0; i < body.size(); ++i) {
      if (i >= start && mayTest(body[i]) && version(body, i))
        return;
      run(body[i].body);
      if (body[i].kind == Kind::If)
        run(body[i].other);
    }
  }

private:
  /// Whether the statement has a test that could go. What comes before the first stays outside.
  bool mayTest(const Stmt &stmt) const {
    // A plain guard around the rest is a loop bound already.
    if (stmt.kind == Kind::If && stmt.other.empty() && !onlyCorrectsIndices(stmt.body) &&
        (stmt.body.size() > 1 || contains(stmt.body, Kind::Loop)))
      return false;
    Body alone = {stmt};
    Folder folder(alone, forms_);
    folder.fold(alone);
    return folder.gain > 0;
  }

  bool version(Body &body, size_t start) {
    size_t size = 0;
    for (const Stmt &stmt : std::span(body).subspan(start)) {
      forEachStmt(stmt, [&](const Stmt &) { ++size; });
      if (copied_ + size > kMostCopiedStatements)
        return false;
    }
    Body before(body.begin(), body.begin() + long(start)),
        stretch(body.begin() + long(start), body.end());
    takeInAccumulators(before, stretch);
    Stmt choice = when(Expr(), stretch, body[start].place);
    if (!(effectsIn(stretch) & (effect::kReads | effect::kWrites)) || reliesOnLockstep(choice) ||
        !std::ranges::all_of(outerTargets(choice),
                             [&](const Variable *one) { return forms_.varies(*one); }))
      return false;
    Folder folder(stretch, forms_);
    folder.fold(choice.body);
    // Parting every row of a block would leave too little of it for a vector.
    if (folder.gain < Folder::kWorthwhile || folder.window.isLocal())
      return false;
    copied_ += size;
    choice.value = folder.window.test();
    choice.other = cloned(stretch, plan_);
    body = std::move(before);
    body.push_back(std::move(choice));
    return true;
  }

  Plan &plan_;
  KnownForms forms_;
  size_t copied_ = 0;
};

} // namespace

void separateInterior(Plan &plan) {
  if (!plan.disabled.contains("bounds"))
    Versioner(plan).run(plan.body);
}

} // namespace cu2cpp::plan
