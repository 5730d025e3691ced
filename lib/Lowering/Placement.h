// Which statements of a Strips go outside the loops over its lanes. Some must; for the others, this
// only reads the choices that the passes in Schedule/ have made so far.
#pragma once

#include "Plan/Analysis/Legality.h"

#include <functional>

namespace cu2cpp::plan {

/// Whether it changes a variable that lives on at this level or a wider one.
bool setsScalar(const Stmt &stmt, Level level);

class Placement {
public:
  explicit Placement(Plan &plan) : plan_(plan), aliases_(plan) {}

  /// For a compound statement whose parents are outside. `masked` says that it runs under a mask,
  /// because lanes go different ways through one of those.
  bool goesOutside(const Stmt &stmt, bool masked) const;

  /// Is given each statement whose parents are outside, parents first. What it returns goes ahead
  /// of the statement, and is not visited.
  using Visitor = std::function<Body(Stmt &, bool masked)>;
  void forEachPlaced(const Visitor &visit);

  const Aliases &aliases() const { return aliases_; }

private:
  bool holdsLoopOutside(const Body &body, bool masked) const;
  void walk(Body &body, bool masked, const Visitor &visit);

  Plan &plan_;
  Aliases aliases_;
};

/// Visits the loops within Strips statements.
template <class Visit> void forEachThreadLoop(Plan &plan, const Visit &visit) {
  forEachStmt(plan.body, [&](Stmt &strips) {
    if (strips.kind == Kind::Strips)
      forEachStmt(strips.body, [&](Stmt &stmt) {
        if (stmt.kind == Kind::Loop)
          visit(stmt);
      });
  });
}

} // namespace cu2cpp::plan
