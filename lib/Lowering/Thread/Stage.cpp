// A thread that compares its own point with many others reads that point again for each of them. A
// GPU has it in a cache; here, each of those reads would be a gather.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Plan/Analysis/CountedLoops.h"
#include "Plan/Analysis/Legality.h"
#include "Plan/Analysis/Levels.h"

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
  if (loop.kind != Kind::Loop || !loop.hasValue() || controlLevel(loop) == Level::Lane)
    return std::nullopt;
  Expr entry = loop.condition();
  for (const Stmt &own : loop.init | std::views::reverse)
    rewriteExprs(entry, [&](Expr &node) {
      if (node.reads(own.variable) && own.hasValue() && node.type.isScalar())
        node = own.value();
    });
  // What stood for a variable may have had its address taken.
  const bool lends = anyExpr(loop.condition(), [](const Expr &node) {
    return node.op == Op::Address || node.op == Op::View;
  });
  return lends || intersects(variablesIn(entry), writtenIn(loop.init)) ? std::nullopt
                                                                       : std::optional(entry);
}

/// For `for (int i = 0; i < limit; ++i)`, that loop with nothing else in it.
std::optional<Stmt> bareCount(const Stmt &loop) {
  const std::optional<CountedLoop> counted = asCounted(loop);
  if (!counted || !counted->countsUp() || counted->amount->constant != 1 || !counted->start ||
      counted->start->constant != 0 || counted->comparison != Op::Less || loop.step.size() != 1 ||
      !loop.exits.empty() || controlLevel(loop) == Level::Lane)
    return std::nullopt;
  Stmt bare = marker(Kind::Loop, loop.site);
  bare.init = only(declare(*counted->counter, *counted->start, loop.site));
  bare.operands = loop.operands;
  bare.step = loop.step;
  return bare;
}

class Stager {
public:
  Stager(Stmt loop, Plan &plan)
      : plan_(plan), loop_(std::move(loop)), changing_(writtenIn(loop_)) {}

  /// What takes the loop's place, if anything is staged.
  std::optional<Stmt> run(Expr entry) && {
    const Stmt original = loop_;
    // Every thread that enters the loop runs each of these in its first round.
    for (Stmt &stmt : loop_.body) {
      stageValues(stmt);
      stageRows(stmt);
    }
    if (ahead_.empty())
      return std::nullopt;
    for (Expr &fits : limits_)
      entry = binary(Op::And, std::move(entry), std::move(fits));
    ahead_.front().comment = "// Each thread loads once what every round needs.\n";
    ahead_.push_back(std::move(loop_));
    Stmt result = when(std::move(entry), std::move(ahead_), original.site);
    if (!limits_.empty())
      result.otherwise = cloned(only(original), plan_);
    return result;
  }

private:
  struct Staged {
    Expr load, copy;
  };

  /// Replaces each wanted load by what `copyOf` gives for the first of its like.
  template <class CopyOf>
  static void replaceLoads(Stmt &stmt, const Variables &changing, std::vector<Staged> &known,
                           size_t most, const CopyOf &copyOf) {
    const auto wanted = [&](const Expr &load) {
      return isGathered(load) && isInvariant(load, changing, 0);
    };
    forEachSureLoad(stmt, wanted, [&](Expr &load) {
      const auto same =
          std::ranges::find_if(known, [&](const Staged &one) { return isSame(one.load, load); });
      if (same != known.end())
        load = same->copy;
      else if (known.size() < most)
        load = known.emplace_back(Staged{load, copyOf(load)}).copy;
    });
  }

  void stageValues(Stmt &stmt) {
    replaceLoads(stmt, changing_, values_, kMostValues, [&](const Expr &load) {
      Variable &copy = plan_.add("staged", load.type, Variable::Value);
      ahead_.push_back(declare(copy, load, stmt.site));
      return read(copy);
    });
  }

  void stageRows(Stmt &inner) {
    std::optional<Stmt> fill = bareCount(inner);
    if (!fill)
      return;
    const Expr length = fill->condition().right();
    const int64_t known = length.constant.value_or(kLongestRow);
    if (!isInvariant(length, changing_, 0) || known <= 0 || known > kLongestRow)
      return;
    Variable &counter = *fill->init[0].variable;
    Variables others = changing_;
    others.erase(&counter);
    std::vector<Staged> rows;
    for (Stmt &stmt : inner.body)
      replaceLoads(stmt, others, rows, kMostRows - rows_, [&](const Expr &load) {
        Variable &row = plan_.add("staged", plan_.arrayOf(load.type, known), Variable::Value);
        ahead_.push_back(declare(row, std::nullopt, stmt.site));
        Expr element = subscript(read(row), read(counter));
        fill->body.push_back(assign(element, load, stmt.site));
        return element;
      });
    if (rows.empty())
      return;
    rows_ += rows.size();
    plan_.geometry.staged = true;
    append(ahead_, cloned(only(std::move(*fill)), plan_));
    if (!length.constant)
      limits_.push_back(binary(Op::LessEqual, length, literal(kLongestRow, length.type)));
  }

  Plan &plan_;
  Stmt loop_;
  Variables changing_;
  Body ahead_;
  std::vector<Staged> values_;
  size_t rows_ = 0;
  std::vector<Expr> limits_; ///< The rows fit their arrays.
};

/// Whether memory stays as it is while the loop runs, as far as its thread may rely on.
bool onlyReads(const Stmt &loop) {
  const Effects effects = effectsIn(loop);
  return allowsVectors(effects) && !(effects & effect::kSideEffects) &&
         !contains(loop, Kind::Barrier) && !contains(loop, Kind::WarpSync);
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
      stageIn(stmt.otherwise, plan);
    }
  }
}

} // namespace

void stageLoads(Plan &plan) { stageIn(plan.body, plan); }

} // namespace cu2cpp::plan
