// Cuts the code of a strip into loops over its lanes. This makes no choice of its own: Placement
// says which statements go outside.
#include "Lowering/Block/Splitter.h"
#include "Lowering/Passes.h"
#include "Lowering/Placement.h"
#include "Plan/Analysis/Levels.h"
#include "Plan/Budget.h"

namespace cu2cpp::plan {
namespace {

/// Lanes that go round together should be few, since all wait for the slowest.
constexpr unsigned kLockstepWidth = 32;

class LaneSplitter : public Splitter {
public:
  LaneSplitter(Plan &plan, const Placement &placement)
      : Splitter(plan, Level::Strip, placement.aliases()), placement_(placement) {}

private:
  bool movesOut(const Stmt &stmt, const Guard &guard) const override {
    return placement_.goesOutside(stmt, guard.has_value());
  }

  bool canRepeat(const Expr & /*condition*/) const override { return false; }

  void place(Stmt stmt, const Guard &guard, Output &out) override {
    if (stmt.hasValue() && stmt.value().op == Op::Active && guard) {
      stmt.value().variable = guard->variable;
      guard->variable->exchanged = true;
    }
    if (permutesShared(stmt, aliases_)) {
      // All lanes load before any stores.
      Variable &moved = plan_.add("moved", stmt.value().type, Variable::Value);
      out.addInner(declare(moved, std::exchange(stmt.value(), read(moved)), stmt.site), guard);
    }
    if (stmt.kind == Kind::Call && (stmt.value().callee->effects & effect::kPerStrip))
      out.addOuter(std::move(stmt));
    else if (stmt.isBranch() && stmt.kind != Kind::If)
      placeParts(std::move(stmt), guard, out);
    else if (stmt.kind == Kind::Loop && movesOut(stmt, guard))
      placeLoop(std::move(stmt), guard, out);
    else
      Splitter::place(std::move(stmt), guard, out);
  }

  /// For a statement that parts the lanes. The guard may let none of a part through.
  void placeParts(Stmt stmt, const Guard &guard, Output &out) {
    for (Body *arm : {&stmt.body, &stmt.otherwise})
      if (!arm->empty())
        *arm = split(guard ? only(masked(*guard, std::move(*arm), stmt.site)) : std::move(*arm),
                     std::nullopt);
    out.addOuter(std::move(stmt));
  }

  static Stmt masked(const Expr &guard, Body body, const Site &site) {
    Stmt branch = when(guard, std::move(body), site);
    branch.outside = std::ranges::any_of(branch.body, [](const Stmt &one) {
      return one.outside && (one.kind == Kind::If || one.kind == Kind::Loop);
    });
    return branch;
  }

  void placeLoop(Stmt loop, const Guard &guard, Output &out) {
    // Around the lanes, only a ladder of shuffles gains from being written out.
    loop.unroll = loop.unroll && contains(loop, Kind::WarpSync);
    const bool isMasked = !loop.narrows && controlLevel(loop) == Level::Lane;
    if (const unsigned most = isMasked ? kLockstepWidth : loop.mostLanes)
      plan_.geometry.width = std::min(plan_.geometry.width, most);
    if (loop.narrows)
      placeUniformLoop(std::move(loop), guard, out);
    else
      Splitter::place(std::move(loop), guard, out);
  }

  const Placement &placement_;
};

} // namespace

void formLaneLoops(Plan &plan) {
  const Placement placement(plan);
  forEachStmt(plan.body, [&](Stmt &stmt) {
    if (stmt.kind == Kind::Strips)
      stmt.body = LaneSplitter(plan, placement).split(std::move(stmt.body), std::nullopt);
    else if (stmt.kind == Kind::Interior && stmt.level == Level::Lane)
      makeUnconditional(stmt); // It has stayed inside a loop over lanes.
  });
  plan.stage = Stage::Lanes;
  size_t loops = 0;
  forEachStmt(plan.body, [&](const Stmt &stmt) { loops += stmt.kind == Kind::Lanes; });
  if (loops > kMostLoops && !plan.disabled.contains("budget"))
    throw Declined{plan.site, "it would take too long to compile; --disable-pass=budget lowers it"};
}

} // namespace cu2cpp::plan
