// A version for one block size has loops of known lengths. Each costs as much to compile as the
// rest of the kernel.
#include "Lowering/Passes.h"
#include "Plan/Walk.h"

namespace cu2cpp::plan {

void chooseShapes(Plan &plan) {
  constexpr size_t kMostShapes = 2, kMostStatements = 300;
  const bool gains = !plan.geometry.fused && !plan.general &&
                     !plan.disabled.contains("specialise") &&
                     countStmts(plan.body) <= kMostStatements;
  plan.shapes.resize(gains ? std::min(plan.shapes.size(), kMostShapes) : 0);
}

} // namespace cu2cpp::plan
