#include "Lowering/Pipeline.h"

#include "Lowering/Passes.h"
#include "Lowering/Print.h"
#include "Lowering/Walk.h"

#include <ostream>

namespace cu2cpp::plan {
namespace {

struct Pass {
  const char *name;
  void (*run)(Plan &);
};

constexpr Pass kPasses[] = {
    {"jumps", removeJumps},
    {"escapes", findEscapes},
    // Arrays that were passed to inlined functions stop escaping, and so can be split.
    {"simplify", simplify},
    {"split-variables", splitVariables},
    {"simplify", simplify},
    {"unguard", unguardIndices},
    {"geometry", chooseGeometry},
    // These look for patterns that "uniformity" rewrites.
    {"transpose", transposeBlocks},
    {"fuse", fuseBlocks},
    {"pointers", findSharedPointers},
    {"shared-atomics", plainSharedAtomics},
    {"runs", cutIntoRuns},
    {"interior", separateInterior},
    {"uniformity", findUniformValues},
    {"gather-atomics", gatherAtomics},
    {"stage", stageLoads},
    {"deadlocks", detectDeadlocks},
    {"masks", dropCommonMasks},
    {"barriers", splitAtBarriers},
    {"lanes", formLaneLoops},
    {"steps", stepOverLanes},
    {"rows", groupRows},
    {"storage", assignStorage},
    {"switches", avoidSwitches},
};

/// Each block size costs as much to compile as the rest of the kernel.
void chooseShapes(Plan &plan) {
  constexpr size_t kMostShapes = 2, kMostStatements = 300;
  size_t statements = 0;
  forEachStmt(plan.body, [&](const Stmt &) { ++statements; });
  const bool gains = !plan.geometry.fused && statements <= kMostStatements &&
                     !plan.disabled.contains("specialise");
  plan.shapes.resize(gains ? std::min(plan.shapes.size(), kMostShapes) : 0);
}

} // namespace

const std::vector<std::string> &optionalPasses() {
  static const std::vector<std::string> kNames = {
      "inline",     "simplify", "split-variables", "transpose", "fuse",       "shared-atomics",
      "interior",   "affine",   "gather-atomics",  "bounds",    "steps",      "hoist",
      "interleave", "unroll",   "lockstep",        "runs",      "jam",        "peel",
      "loads",      "rows",     "prefetch",        "vectorise", "specialise", "budget",
      "stage",      "unguard"};
  return kNames;
}

void lower(Plan &plan, std::ostream *trace) {
  for (const Pass &pass : kPasses) {
    if (plan.disabled.contains(pass.name))
      continue;
    pass.run(plan);
    if (trace)
      *trace << "// after " << pass.name << '\n' << printStatements(plan);
  }
  chooseShapes(plan);
}

std::string describe(const Plan &plan) {
  unsigned loops = 0, vectorised = 0;
  forEachStmt(plan.body, [&](const Stmt &stmt) {
    loops += stmt.kind == Kind::Lanes;
    vectorised += stmt.vectorise;
  });
  const bool splits = contains(plan.body, Kind::Barrier) || plan.geometry.warps;
  return std::string(splits ? "as split loops" : "as a loop") + " over " +
         (plan.geometry.warps   ? "warps"
          : plan.geometry.fused ? "fused blocks"
                                : "its threads") +
         " (" + std::to_string(vectorised) + " of " + std::to_string(loops) +
         " thread loops can use vectors)";
}

} // namespace cu2cpp::plan
