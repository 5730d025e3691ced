#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Lowering/Splitter.h"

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
      forEachStmt(body, [&](const Stmt &stmt) {
        const bool compound = stmt.kind == Kind::If || stmt.kind == Kind::Loop;
        if (compound ? intersects(outerTargets(stmt), kept)
                     : targetOf(stmt) && kept.contains(targetOf(stmt)))
          keepOwn(stmt);
      });
    }
  }

  Variables kept;

private:
  void keep(Variable &variable) {
    if (variable.level == Level::Block && !variable.reduced)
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
      for (const Body *part : {&stmt.init, &stmt.body, &stmt.other}) {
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
  explicit BarrierSplitter(Plan &plan) : Splitter(plan, Level::Block) {
    for (const auto &[variable, value] : findConstants(plan.body))
      constants_.insert(variable);
  }

private:
  void place(Stmt stmt, const Guard &guard, Output &out) override {
    stmt.unroll = stmt.kind == Kind::Loop && !plan_.disabled.contains("unroll") &&
                  contains(stmt, Kind::Barrier) && isShortLadder(stmt);
    Splitter::place(std::move(stmt), guard, out);
  }

  bool movesOut(const Stmt &stmt, const Guard & /*guard*/) const override {
    return contains(stmt, Kind::Barrier) || setsScalar(stmt);
  }

  bool canRepeat(const Expr &condition) const override {
    return isPure(condition) && effectsOf(condition) == 0 &&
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
      const Stmt barrier = marker(Kind::Barrier, stmt.place);
      body.insert(body.begin() + long(i++), barrier);
      body.insert(body.begin() + long(++i), barrier);
    } else if (controlLevel(stmt) == Level::Block) {
      setLoopsApart(stmt.body);
      setLoopsApart(stmt.other);
    }
  }
}

} // namespace

void splitAtBarriers(Plan &plan) {
  if (plan.geometry.warps && !plan.disabled.contains("hoist"))
    setLoopsApart(plan.body);
  const Variables kept = BlockVariables(plan.body).kept;
  for (Variable &variable : plan.variables)
    if (variable.home == Variable::Local && variable.level == Level::Block && !variable.reduced &&
        !kept.contains(&variable))
      variable.level = Level::Strip;
  plan.body = BarrierSplitter(plan).split(std::move(plan.body), std::nullopt);
}

} // namespace cu2cpp::plan
