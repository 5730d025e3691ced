// A thread that compares its own point with many others reads that point again for each of them. A
// GPU has it in a cache; here, each of those reads would be a gather.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Lowering/SureLoads.h"

#include <ranges>

namespace cu2cpp::plan {
namespace {

constexpr unsigned kLongestRow = 128, kMostRows = 2, kMostValues = 16, kMostOperations = 2000;

bool isGathered(const Expr &load) {
  return levelOf(load) == Level::Lane && std::ranges::none_of(load.operands, [](const Expr &part) {
           return part.op == Op::Affine && part.stride == 1;
         });
}

/// For a loop that all lanes run equally often, the condition of its first round, in terms of what
/// is known before it.
std::optional<Expr> entryOf(const Stmt &loop) {
  if (loop.kind != Kind::Loop || !loop.value || controlLevel(loop) == Level::Lane)
    return std::nullopt;
  Expr entry = *loop.value;
  for (const Stmt &own : loop.init | std::views::reverse) {
    if (own.kind != Kind::Declare || (own.value && !isPure(*own.value)))
      return std::nullopt;
    if (own.value)
      forEachExpr(entry, [&](Expr &node) {
        if (node.variable == own.variable)
          node = convert(explicitly(*own.value), own.variable->type);
      });
  }
  return intersects(variablesIn(entry), writtenIn(loop.init)) ? std::nullopt : std::optional(entry);
}

/// For `for (int i = 0; i < limit; ++i)`, that loop with nothing else in it.
std::optional<Stmt> bareCount(const Stmt &loop) {
  if (!entryOf(loop) || !loop.value || !loop.exits.empty() || loop.other.size() != 1)
    return std::nullopt;
  Variable *counter = targetOf(loop.other[0]);
  const auto start = std::ranges::find(loop.init, counter, &Stmt::variable);
  const Expr *amount = amountAdded(loop.other[0]);
  if (!amount || amount->constant != 1 || start == loop.init.end() || !start->value ||
      start->value->constant != 0 || loop.value->text != "<" ||
      withoutIntegerCasts(loop.value->operands[0]).variable != counter ||
      writtenIn(loop.body).contains(counter))
    return std::nullopt;
  Stmt bare = marker(Kind::Loop, loop.place);
  bare.init = {*start};
  bare.value = loop.value;
  bare.other = loop.other;
  return bare;
}

class Stager {
public:
  Stager(Stmt loop, Plan &plan)
      : plan_(plan), loop_(std::move(loop)), changing_(writtenIn(loop_)) {}

  /// What takes the loop's place, if anything is staged.
  std::optional<Stmt> run(Expr entry) && {
    const Stmt original = loop_;
    for (Stmt &stmt : loop_.body) {
      stageValues(stmt);
      stageRows(stmt);
    }
    if (ahead_.empty())
      return std::nullopt;
    for (Expr &fits : limits_)
      entry = both(std::move(entry), std::move(fits));
    ahead_.front().comment = "// Each thread loads once what every round needs.\n";
    ahead_.push_back(std::move(loop_));
    Stmt result = when(std::move(entry), std::move(ahead_), original.place);
    if (!limits_.empty())
      result.other = cloned({original}, plan_);
    return result;
  }

private:
  struct Staged {
    Expr load, copy;
  };

  bool isFixed(const Expr &value, const Variable *apartFrom) const {
    return std::ranges::none_of(variablesIn(value), [&](Variable *one) {
      return one != apartFrom && changing_.contains(one);
    });
  }

  /// Replaces each wanted load by what `copyOf` gives for the first of its like.
  template <class Wanted, class CopyOf>
  static void replaceLoads(Stmt &stmt, std::vector<Staged> &known, size_t most,
                           const Wanted &wanted, const CopyOf &copyOf) {
    forEachSureLoad(stmt, wanted, [&](Expr &load) {
      const auto same =
          std::ranges::find_if(known, [&](const Staged &one) { return isSame(one.load, load); });
      if (same != known.end())
        load = same->copy;
      else if (known.size() < most)
        load = known.emplace_back(Staged{load, copyOf(load)}).copy;
    });
  }

  Variable &addCopy(const Type &type) {
    Variable &copy = plan_.add("staged", type);
    copy.level = Level::Lane;
    return copy;
  }

  void stageValues(Stmt &stmt) {
    replaceLoads(
        stmt, values_, kMostValues,
        [&](const Expr &load) { return isGathered(load) && isFixed(load, nullptr); },
        [&](const Expr &load) {
          Variable &copy = addCopy(load.type);
          ahead_.push_back(declare(copy, load, stmt.place));
          return read(copy);
        });
  }

  void stageRows(Stmt &inner) {
    Stmt fill = bareCount(inner).value_or(Stmt());
    if (!fill.value)
      return;
    const Expr length = fill.value->operands[1];
    if (const int64_t known = length.constant.value_or(kLongestRow);
        !isFixed(length, nullptr) || known <= 0 || known > kLongestRow)
      return;
    Variable &counter = *fill.init[0].variable;
    std::vector<Staged> rows;
    for (Stmt &stmt : inner.body)
      replaceLoads(
          stmt, rows, kMostRows - rows_,
          [&](const Expr &load) { return isGathered(load) && isFixed(load, &counter); },
          [&](const Expr &load) {
            Type type = load.type;
            type.extents = {unsigned(length.constant.value_or(kLongestRow))};
            Variable &row = addCopy(type);
            ahead_.push_back(declare(row, std::nullopt, stmt.place));
            Expr element = leaf(Op::Index, load.type);
            element.operands = {read(row), read(counter)};
            fill.body.push_back(evaluate(assign(element, load), stmt.place));
            return element;
          });
    if (rows.empty())
      return;
    rows_ += rows.size();
    plan_.geometry.staged = true;
    append(ahead_, cloned({std::move(fill)}, plan_));
    if (!length.constant)
      limits_.push_back(binary("<=", length, literal(kLongestRow, intType()), boolType()));
  }

  Plan &plan_;
  Stmt loop_;
  Variables changing_;
  Body ahead_;
  std::vector<Staged> values_;
  size_t rows_ = 0;
  std::vector<Expr> limits_; ///< The rows fit their arrays.
};

bool onlyReads(const Stmt &loop) {
  const Effects effects = effectsIn(loop);
  return allowsVectors(effects) && !(effects & effect::kSideEffects) &&
         !contains(loop, Kind::Barrier) && !contains(loop, Kind::WarpSync) &&
         std::ranges::none_of(writtenIn(loop), [](const Variable *one) { return one->escapes; });
}

void stageIn(Body &body, Plan &plan) {
  for (Stmt &stmt : body) {
    std::optional<Expr> entry = entryOf(stmt);
    std::optional<Stmt> staged;
    if (entry && onlyReads(stmt) && !isShortAndConstant(stmt) &&
        operationsOf(stmt.body) <= kMostOperations)
      staged = Stager(stmt, plan).run(std::move(*entry));
    if (staged) {
      stmt = std::move(*staged);
    } else {
      stageIn(stmt.body, plan);
      stageIn(stmt.other, plan);
    }
  }
}

} // namespace

void stageLoads(Plan &plan) { stageIn(plan.body, plan); }

} // namespace cu2cpp::plan
