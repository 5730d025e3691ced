#include "Lowering/Block/Splitter.h"
#include "Lowering/Passes.h"
#include "Lowering/Placement.h"
#include "Plan/Analysis/Levels.h"

#include <ranges>

namespace cu2cpp::plan {
namespace {

/// Finds the variables that must be kept once for the whole block: those that cross a barrier or
/// steer one, and what they are made from. Each strip works out the others for itself.
class BlockVariables {
public:
  explicit BlockVariables(const Body &body) {
    scan(body);
    for (size_t known = 0; known != kept.size();) {
      known = kept.size();
      keepInputs(body);
    }
  }

  Variables kept;

private:
  /// Backwards, so that a chain of values is kept in one sweep.
  void keepInputs(const Body &body) {
    for (const Stmt &stmt : body | std::views::reverse) {
      for (const Body *part : stmt.parts())
        keepInputs(*part);
      const bool sets = stmt.isCompound() ? intersects(outerTargets(stmt), kept)
                                          : targetOf(stmt) && kept.contains(targetOf(stmt));
      if (sets)
        keepOwn(stmt);
    }
  }

  void keep(Variable &variable) {
    if (variable.level == Level::Block && !variable.combined)
      kept.insert(&variable);
  }

  void keepOwn(const Stmt &stmt) {
    forEachOwnAccess(stmt, [&](Variable &variable, Access) { keep(variable); });
  }

  void scan(const Body &body) {
    for (const Stmt &stmt : body) {
      if (!contains(stmt, Kind::Barrier)) {
        for (Variable *variable : variablesIn(stmt))
          if (firstSegment_.try_emplace(variable, segment_).first->second != segment_)
            keep(*variable);
        continue;
      }
      keepOwn(stmt);
      for (const Body *part : stmt.parts()) {
        ++segment_;
        scan(*part);
      }
      ++segment_;
    }
  }

  std::map<Variable *, unsigned> firstSegment_;
  unsigned segment_ = 0;
};

class BarrierSplitter : public Splitter {
public:
  BarrierSplitter(Plan &plan, const Aliases &aliases) : Splitter(plan, Level::Block, aliases) {
    for (const auto &[variable, value] : findConstants(plan.body))
      constants_.insert(variable);
  }

private:
  void place(Stmt stmt, const Guard &guard, Output &out) override {
    if (stmt.kind == Kind::Call && servesBlock(stmt.value().intrinsic()))
      out.addOuter(std::move(stmt));
    else
      Splitter::place(std::move(stmt), guard, out);
  }

  bool movesOut(const Stmt &stmt, const Guard & /*guard*/) const override {
    return contains(stmt, Kind::Barrier) || setsScalar(stmt, Level::Block);
  }

  bool canRepeat(const Expr &condition) const override {
    return effectsOf(condition) == 0 &&
           !anyExpr(condition, [](const Expr &node) { return node.op == Op::AllLanes; }) &&
           std::ranges::all_of(variablesIn(condition),
                               [&](const Variable *one) { return constants_.contains(one); });
  }

  std::set<const Variable *> constants_;
};

/// Puts barriers around the loops that have nothing to do with warps, so that they can run on whole
/// rows. A barrier that all threads reach changes no result.
void setLoopsApart(Body &body) {
  for (size_t i = 0; i < body.size(); ++i) {
    Stmt &stmt = body[i];
    const bool apart = stmt.kind == Kind::Loop && !dependsOnWarps(stmt) &&
                       !contains(stmt, Kind::Barrier) && controlLevel(stmt) == Level::Lane &&
                       std::ranges::none_of(variablesIn(stmt), [](const Variable *one) {
                         return one->level == Level::Strip;
                       });
    if (apart) {
      const Stmt barrier = marker(Kind::Barrier, stmt.site);
      body.insert(body.begin() + long(i++), barrier);
      body.insert(body.begin() + long(++i), barrier);
    } else if (controlLevel(stmt) == Level::Block) {
      setLoopsApart(stmt.body);
      setLoopsApart(stmt.otherwise);
    }
  }
}

} // namespace

void splitAtBarriers(Plan &plan) {
  if (plan.geometry.warps && !plan.disabled.contains("hoist"))
    setLoopsApart(plan.body);
  const Variables kept = BlockVariables(plan.body).kept;
  for (Variable &variable : plan.variables)
    if (variable.isLocal() && variable.level == Level::Block && !variable.combined &&
        !kept.contains(&variable))
      variable.level = Level::Strip;
  const Aliases aliases(plan);
  BarrierSplitter splitter(plan, aliases);
  plan.body = splitter.split(std::move(plan.body), std::nullopt);
  plan.stage = Stage::Strips;
}

} // namespace cu2cpp::plan
