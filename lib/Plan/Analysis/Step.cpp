#include "Plan/Analysis/Step.h"

#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {
namespace {

using namespace effect;

/// Each call would need the running thread's index in memory, or has an order that may matter.
constexpr Effects kNeedsOneLane =
    kAtomic | kFence | kOpaque | kVolatile | kSpins | kThreadIdx | kRecursive;

bool callTakesTurns(const Stmt &stmt) {
  return stmt.kind == Kind::Call && takesTurns(*stmt.value().callee);
}

} // namespace

bool takesTurns(const Callee &callee) {
  const Intrinsic kind = callee.intrinsic;
  return (isAtomic(kind) || atomicBehind(kind) || kind == Intrinsic::Accumulate) &&
         (callee.effects & kAtomic);
}

bool mayRunInStep(const Stmt &stmt) {
  return !anyStmt(stmt, [](const Stmt &one) {
    // A lane in such a loop might be waiting for a lock that a masked one holds.
    if (one.kind == Kind::Loop &&
        anyStmt(one, [](const Stmt &inner) { return callTakesTurns(inner) && inner.variable; }))
      return true;
    return (ownEffectsOf(one) & kNeedsOneLane & (callTakesTurns(one) ? ~kAtomic : ~0U)) != 0;
  });
}

} // namespace cu2cpp::plan
