#include "Lowering/UniformLoads.h"

#include "Lowering/SureLoads.h"

namespace cu2cpp::plan {
namespace {

bool isUniform(const Expr &load) { return levelOf(load) != Level::Lane; }

} // namespace

bool loadsUniformly(const Body &arm) {
  return std::ranges::any_of(arm, [](const Stmt &stmt) {
    bool found = stmt.kind == Kind::Declare && stmt.variable->level != Level::Lane &&
                 (effectsIn(stmt) & effect::kReads);
    forEachSureLoad(stmt, isUniform, [&](const Expr &) { found = true; });
    return found || loadsUniformly(stmt.body) || loadsUniformly(stmt.other);
  });
}

Body extractUniformLoads(Stmt &stmt, Plan &plan) {
  Body declarations;
  forEachSureLoad(stmt, isUniform, [&](Expr &load) {
    Variable &loaded = plan.add("loaded", load.type);
    loaded.level = Level::Strip;
    declarations.push_back(declare(loaded, std::exchange(load, read(loaded)), stmt.place));
  });
  return declarations;
}

} // namespace cu2cpp::plan
