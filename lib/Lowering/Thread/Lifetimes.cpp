// A pointer to an object may be anywhere, so nothing but the end of its scope says when its storage
// is free.
#include "Lowering/Passes.h"
#include "Plan/Walk.h"

namespace cu2cpp::plan {

void markLifetimes(Plan &plan) {
  forEachBody(plan.body, [](Body &body) {
    Body releases;
    for (const Stmt &stmt : body)
      if (stmt.variable && stmt.variable->kind == Variable::Object) {
        releases.push_back(marker(Kind::Release, stmt.site));
        releases.back().operands.push_back(read(*stmt.variable));
      }
    append(body, std::move(releases));
  });
}

} // namespace cu2cpp::plan
