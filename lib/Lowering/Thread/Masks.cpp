// Passes about the masks of warp operations.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Levels.h"
#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {
namespace {

constexpr size_t kActive = 0, kMask = 1;

/// Whether the lanes that skip the statement at `index` go straight on to a barrier.
bool barrierComesNext(const Body &body, size_t index) {
  for (++index; index < body.size() && !contains(body[index], Kind::WarpSync); ++index)
    if (contains(body[index], Kind::Barrier))
      return body[index].kind == Kind::Barrier;
  return false;
}

/// Makes each warp operation in `branch` check its mask against the lanes that came to the branch.
void checkMasks(Stmt &branch, Variable &arrived) {
  forEachExpr(branch, [&](Expr &node) {
    if (std::vector<Expr> &operands = node.operands; isWarpOperation(node.intrinsic()))
      operands[kMask] = call(Intrinsic::Awaited,
                             {operands[kMask], operands[kActive], read(arrived)}, unsignedType());
  });
}

} // namespace

void detectDeadlocks(Plan &plan) {
  forEachBody(plan.body, [&](Body &body) {
    for (size_t i = 0; i < body.size(); ++i) {
      if (body[i].kind != Kind::If || controlLevel(body[i]) != Level::Lane ||
          !contains(body[i], Kind::WarpSync) || contains(body[i], Kind::Barrier) ||
          !barrierComesNext(body, i))
        continue;
      Variable &arrived = plan.add("arrived", unsignedType(), Variable::Value);
      arrived.level = Level::Strip;
      checkMasks(body[i], arrived);
      const Site site = body[i].site;
      body.insert(
          body.begin() + long(i),
          {marker(Kind::WarpSync, site), declare(arrived, leaf(Op::Active, unsignedType()), site)});
      i += 2;
    }
  });
}

void dropCommonMasks(Plan &plan) {
  forEachExpr(plan.body, [](Expr &node) {
    if (!isWarpOperation(node.intrinsic()))
      return;
    if (Expr &mask = node.operands[kMask];
        levelOf(mask) != Level::Lane && mask.constant != UINT32_MAX)
      mask = binary(Op::BitOr, std::move(mask), node.operands[kActive]);
  });
}

} // namespace cu2cpp::plan
