#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Lowering/Rounds.h"
#include "Lowering/SharedOrder.h"
#include "Lowering/Splitter.h"
#include "Lowering/UniformLoads.h"

#include <span>

namespace cu2cpp::plan {
namespace {

/// Lanes that go round together should be few, since all wait for the slowest.
constexpr unsigned kLockstepWidth = 32;
/// Lanes that each read a row of their own should be no more than a set of the cache has ways.
constexpr unsigned kInterleavedWidth = 8;

/// The condition as `Affine op limit`, if the lanes that meet it are a run. Where the value might
/// wrap, the lanes are first cut at that point, and what they guard may run twice.
std::optional<Expr> asBound(const Expr &condition, bool mayCut) {
  if (condition.op != Op::Binary || mirror(condition.text).empty() || condition.text == "!=")
    return std::nullopt;
  Expr result = condition;
  if (result.operands[1].op == Op::Affine) {
    std::swap(result.operands[0], result.operands[1]);
    result.text = mirror(result.text);
  }
  const Expr &index = result.operands[0];
  const bool usable = index.op == Op::Affine && index.type.isInteger() && index.stride > 0 &&
                      (index.exact || mayCut) && levelOf(result.operands[1]) != Level::Lane;
  return usable ? std::optional(result) : std::nullopt;
}

/// The first test of a chain of `&&`, and the rest of the chain if there is one.
std::pair<Expr, std::optional<Expr>> firstTest(const Expr &condition) {
  if (condition.op != Op::Binary || condition.text != "&&")
    return {condition, std::nullopt};
  auto [first, rest] = firstTest(condition.operands[0]);
  return {std::move(first),
          rest ? both(std::move(*rest), condition.operands[1]) : condition.operands[1]};
}

bool isInterior(const Stmt &stmt) {
  return stmt.kind == Kind::If && stmt.value && stmt.value->op == Op::Within;
}

/// Where the lanes are not parted, the general version serves them all.
void dropInterior(Stmt &stmt) {
  stmt.value = literal(1, boolType());
  stmt.body = std::exchange(stmt.other, {});
}

/// As the arm that handles a border is.
bool isCheapToCopy(const Body &arm) {
  constexpr unsigned kMostOperations = 10;
  return operationsOf(arm) <= kMostOperations && !contains(arm, Kind::Loop) &&
         !contains(arm, Kind::WarpSync);
}

/// Whether it only picks among values that lanes hold. Under a mask, a warp's can stay in
/// registers.
bool isMereChoice(const Stmt &branch) {
  return effectsIn(branch) == 0 && isCheapToCopy(branch.body) && isCheapToCopy(branch.other);
}

class LaneSplitter : public Splitter {
public:
  explicit LaneSplitter(Plan &plan) : Splitter(plan, Level::Strip) {}

private:
  bool enabled(const char *pass) const { return !plan_.disabled.contains(pass); }

  std::optional<Expr> boundOf(const Stmt &stmt, const Expr &condition, const Guard &guard) const {
    if (guard || !enabled("bounds"))
      return std::nullopt;
    std::optional<Expr> bound =
        asBound(condition,
                stmt.kind == Kind::Loop || !(contains(stmt, Kind::WarpSync) || setsScalar(stmt)));
    const bool splitsOthers =
        bound && bound->text == "==" && (stmt.kind == Kind::Loop || !stmt.other.empty());
    const bool meetsOthers = stmt.kind == Kind::If && contains(stmt.body, Kind::WarpSync) &&
                             contains(stmt.other, Kind::WarpSync);
    return splitsOthers || meetsOthers ? std::nullopt : bound;
  }

  bool narrows(const Stmt &loop, const Guard &guard) const {
    return loop.value && boundOf(loop, *loop.value, guard) &&
           std::ranges::all_of(loop.exits,
                               [](const Variable *one) { return one->level != Level::Lane; });
  }

  bool holdsLoopThatMoves(const Body &body, const Guard &guard) const {
    return std::ranges::any_of(body, [&](const Stmt &stmt) {
      return stmt.kind == Kind::Loop
                 ? movesOut(stmt, guard)
                 : (!guard && isInterior(stmt)) || holdsLoopThatMoves(stmt.body, guard) ||
                       holdsLoopThatMoves(stmt.other, guard);
    });
  }

  bool movesOut(const Stmt &stmt, const Guard &guard) const override {
    if (contains(stmt, Kind::WarpSync) || setsScalar(stmt) || reliesOnLockstep(stmt))
      return true;
    const bool uniform = controlLevel(stmt) != Level::Lane;
    if (stmt.kind == Kind::If)
      return holdsLoopThatMoves(stmt.body, guard) || holdsLoopThatMoves(stmt.other, guard) ||
             handsOnThroughShared(stmt.body) || handsOnThroughShared(stmt.other) ||
             (uniform ? (effectsIn(stmt.body) | effectsIn(stmt.other)) != 0 : sharesLoads(stmt));
    if (!enabled("hoist"))
      return false;
    if (uniform)
      return !staysUnrolled(stmt, guard) &&
             (gainsFromHoisting(stmt) || interleaves(stmt) || holdsLoopThatMoves(stmt.body, guard));
    return narrows(stmt, guard) || (enabled("lockstep") && gainsFromLockstep(stmt));
  }

  bool sharesLoads(const Stmt &branch) const {
    return enabled("loads") && (loadsUniformly(branch.body) || loadsUniformly(branch.other)) &&
           couldUseVectors(branch);
  }

  bool interleaves(const Stmt &loop) const {
    return enabled("interleave") && !plan_.geometry.warps && !plan_.geometry.staged &&
           controlLevel(loop) != Level::Lane && gainsFromInterleaving(loop);
  }

  bool staysUnrolled(const Stmt &loop, const Guard &guard) const {
    // Under a mask, a load that lanes agree on is a gather unless it is made ahead of them.
    bool gathers = guard && enabled("loads") && loadsUniformly(loop.body);
    forEachStmt(loop.body, [&](const Stmt &stmt) {
      gathers = gathers ||
                (stmt.kind == Kind::If && controlLevel(stmt) == Level::Lane && sharesLoads(stmt));
    });
    return enabled("unroll") && isShortAndConstant(loop) && allowsVectors(effectsIn(loop)) &&
           !gathers;
  }

  bool canRepeat(const Expr & /*condition*/) const override { return false; }

  void place(Stmt stmt, const Guard &guard, Output &out) override {
    if (stmt.value && stmt.value->op == Op::Active && guard) {
      stmt.value->variable = guard->variable;
      guard->variable->exchanged = true;
    }
    if (stmt.kind == Kind::Evaluate && stmt.level == Level::Strip)
      return out.addOuter(std::move(stmt));
    if (guard && enabled("loads") && !isScalar(stmt))
      for (Stmt &load : extractUniformLoads(stmt, plan_))
        out.addScalar(std::move(load));
    if (permutesShared(stmt) && stmt.value) {
      Variable &moved = plan_.add("moved", stmt.value->operands[1].type);
      moved.level = Level::Lane;
      out.addInner(declare(moved, std::exchange(stmt.value->operands[1], read(moved)), stmt.place),
                   guard);
    }
    if (placeShuffle(stmt, out) || placeRuns(stmt, guard, out) || placeInterior(stmt, guard, out) ||
        placeChoice(stmt, guard, out) || (stmt.kind == Kind::If && placeGuard(stmt, guard, out)))
      return;
    if (stmt.kind == Kind::Loop && movesOut(stmt, guard))
      placeLoop(std::move(stmt), guard, out);
    else
      Splitter::place(std::move(stmt), guard, out);
  }

  /// For a loop that moves out.
  void placeLoop(Stmt loop, const Guard &guard, Output &out) {
    loop.unroll = enabled("unroll") && contains(loop, Kind::WarpSync) && isShortLadder(loop);
    const bool uniform = controlLevel(loop) != Level::Lane;
    Body parts;
    if (narrows(loop, guard) && loop.value) {
      loop.value = adopt(boundOf(loop, *loop.value, guard), false);
      loop.narrows = true;
      // Fused blocks read long runs, which the processor foresees by itself.
      Body ahead = enabled("prefetch") && !plan_.geometry.fused ? prefetches(loop) : Body();
      append(ahead, std::move(loop.body));
      loop.body = std::move(ahead);
      if (enabled("peel") && plan_.geometry.warps)
        parts = peelWholeWarp(loop, plan_);
    } else {
      if (!uniform || interleaves(loop))
        plan_.geometry.width =
            std::min(plan_.geometry.width, uniform ? kInterleavedWidth : kLockstepWidth);
      if (uniform && enabled("jam"))
        parts = jamRounds(loop, plan_);
    }
    if (!parts.empty()) {
      out.addScalar(std::move(parts[0]));
      for (Stmt &part : std::span(parts).subspan(1))
        placeUniformLoop(std::move(part), guard, out);
    } else if (loop.narrows) {
      placeUniformLoop(std::move(loop), guard, out);
    } else {
      Splitter::place(std::move(loop), guard, out);
    }
  }

  std::optional<Expr> adopt(std::optional<Expr> bound, bool useProof) {
    if (bound && bound->operands[0].exact && (useProof || bound->operands[0].stride != 1))
      plan_.requirements.merge(Requirements(bound->operands[0].exact.value_or(Requirements())));
    else if (bound)
      bound->operands[0].exact.reset();
    return bound;
  }

  bool placeRuns(Stmt &runs, const Guard &guard, Output &out) {
    if (!runs.value || runs.value->op != Op::Cut || runs.value->operands[0].op != Op::Affine ||
        levelOf(runs.value->operands[1]) == Level::Lane)
      return false;
    runs.body = splitPart(std::move(runs.body), guard, runs.place);
    out.addOuter(std::move(runs));
    return true;
  }

  bool placeInterior(Stmt &choice, const Guard &guard, Output &out) {
    if (!isInterior(choice) || !choice.value)
      return false;
    const std::vector<Expr> &operands = choice.value->operands;
    if (operands[0].op != Op::Affine || operands[0].stride != 1 ||
        levelOf(operands[1]) == Level::Lane || levelOf(operands[2]) == Level::Lane) {
      dropInterior(choice);
      return false;
    }
    choice.kind = Kind::Narrow;
    for (Body *arm : {&choice.body, &choice.other})
      *arm = splitPart(std::move(*arm), guard, choice.place);
    out.addOuter(std::move(choice));
    return true;
  }

  /// For some of the lanes, among which the guard may let none through.
  Body splitPart(Body body, const Guard &guard, const Place &place) {
    return split(guard ? Body{when(*guard, std::move(body), place)} : std::move(body),
                 std::nullopt);
  }

  /// Turns the leading tests of a condition into loop bounds, or into one test for the strip.
  bool placeGuard(Stmt &branch, const Guard &guard, Output &out) {
    if (!branch.value || controlLevel(branch) != Level::Lane ||
        (plan_.geometry.warps && isMereChoice(branch)))
      return false;
    if (branch.value->text == "||" && !branch.other.empty() && isCheapToCopy(branch.body)) {
      branch.value = negate(std::move(*branch.value));
      std::swap(branch.body, branch.other);
    }
    auto [first, rest] = firstTest(*branch.value);
    const std::optional<Expr> bound = boundOf(branch, first, guard);
    if ((rest && !isCheapToCopy(branch.other)) || (!bound && levelOf(first) == Level::Lane))
      return false;
    if (rest) {
      branch.body = {when(std::move(*rest), std::move(branch.body), branch.place)};
      branch.body[0].other = cloned(branch.other, plan_);
    }
    branch.value = bound ? adopt(bound, true) : std::move(first);
    branch.kind = bound ? Kind::Narrow : Kind::If;
    branch.body = split(std::move(branch.body), guard);
    branch.other = split(std::move(branch.other), guard);
    out.addOuter(std::move(branch));
    return true;
  }

  /// `x = i < n ? in[i] : 0` as a branch, so that the load needs no mask.
  bool placeChoice(Stmt &stmt, const Guard &guard, Output &out) {
    if (!stmt.value || (stmt.kind != Kind::Declare && stmt.value->op != Op::Assign))
      return false;
    Expr &choice = stmt.kind == Kind::Declare ? *stmt.value : stmt.value->operands[1];
    Stmt branch = marker(Kind::If, stmt.place);
    branch.other.emplace_back();
    if (choice.op != Op::Conditional || !choice.type.isScalar() ||
        !(effectsOf(choice) & effect::kReads) || !boundOf(branch, choice.operands[0], guard) ||
        (stmt.kind != Kind::Declare && !isPure(stmt.value->operands[0])))
      return false;
    const auto arm = [&](Expr value) {
      return Body{evaluate(
          stmt.kind == Kind::Declare
              ? assign(read(*stmt.variable), explicitly(std::move(value)))
              : assign(stmt.value->operands[0], explicitly(std::move(value)), stmt.value->text),
          stmt.place)};
    };
    branch.value = choice.operands[0];
    branch.body = arm(choice.operands[1]);
    branch.other = arm(choice.operands[2]);
    branch.comment = stmt.comment;
    if (stmt.kind == Kind::Declare)
      out.addInner(declare(*stmt.variable, std::nullopt, stmt.place), guard);
    return placeGuard(branch, guard, out);
  }

  /// A shuffle by the same distance in every lane is one permutation of the warp's values.
  static bool placeShuffle(Stmt &stmt, Output &out) {
    const std::string name = "cu2cpp::shuffle";
    if (stmt.kind != Kind::Declare || !stmt.value || stmt.value->role != Expr::Shuffle ||
        stmt.variable->level != Level::Lane)
      return false;
    std::vector<Expr> operands(stmt.value->operands.begin(), stmt.value->operands.end() - 1);
    if (std::ranges::any_of(operands, [](const Expr &one) { return levelOf(one) == Level::Lane; }))
      return false;
    Expr &result = operands.emplace_back(read(*stmt.variable));
    result.op = Op::AllLanes;
    stmt.variable->exchanged = true;
    const std::string &text = stmt.value->text;
    out.addOuter(
        evaluate(call(name + "All" + text.substr(name.size(), text.find('(') - name.size()),
                      std::move(operands), Type()),
                 stmt.place));
    return true;
  }
};

} // namespace

void formLaneLoops(Plan &plan) {
  forEachStmt(plan.body, [&](Stmt &stmt) {
    if (stmt.kind == Kind::Strips)
      stmt.body = LaneSplitter(plan).split(std::move(stmt.body), std::nullopt);
    else if (isInterior(stmt))
      dropInterior(stmt);
    else if (stmt.kind == Kind::Lanes && !plan.disabled.contains("unroll"))
      forEachStmt(stmt.body, [](Stmt &inner) {
        inner.unroll = inner.kind == Kind::Loop && isShortAndConstant(inner) &&
                       allowsVectors(effectsIn(inner));
      });
  });
}

} // namespace cu2cpp::plan
