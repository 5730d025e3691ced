// Passes about the masks of warp operations.
#include "Lowering/Passes.h"
#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

/// Its first operands are the active lanes and the mask.
bool isWarpOperation(const Expr &value) {
  return value.operands.size() > 2 && value.operands[2].op == Op::AllLanes;
}

/// Whether the lanes that skip the statement at `index` go straight on to a barrier.
bool barrierComesNext(const Body &body, size_t index) {
  for (++index; index < body.size() && !contains(body[index], Kind::WarpSync); ++index)
    if (contains(body[index], Kind::Barrier))
      return body[index].kind == Kind::Barrier;
  return false;
}

/// Makes each warp operation in `branch` check its mask against the lanes that came to the branch.
void checkMasks(Stmt &branch, Variable &arrived) {
  Variables actives;
  forEachStmt(branch, [&](Stmt &stmt) {
    if (stmt.kind != Kind::Declare || !stmt.value)
      return;
    std::vector<Expr> &operands = stmt.value->operands;
    if (stmt.value->op == Op::Active)
      actives.insert(stmt.variable);
    else if (isWarpOperation(*stmt.value) && actives.contains(operands[0].variable))
      operands[1] =
          call("cu2cpp::awaited", {operands[1], operands[0], read(arrived)}, unsignedType());
  });
}

void check(Plan &plan, Body &body) {
  for (size_t i = 0; i < body.size(); ++i) {
    check(plan, body[i].body);
    check(plan, body[i].other);
    if (body[i].kind != Kind::If || controlLevel(body[i]) != Level::Lane ||
        !contains(body[i], Kind::WarpSync) || contains(body[i], Kind::Barrier) ||
        !barrierComesNext(body, i))
      continue;
    Variable &arrived = plan.add("arrived", unsignedType());
    arrived.level = Level::Strip;
    checkMasks(body[i], arrived);
    Stmt meet = marker(Kind::WarpSync, body[i].place);
    meet.label = 1;
    const Expr active = leaf(Op::Active, unsignedType());
    body.insert(body.begin() + long(i), {meet, declare(arrived, active, meet.place)});
    i += 2;
  }
}

} // namespace

void detectDeadlocks(Plan &plan) { check(plan, plan.body); }

void dropCommonMasks(Plan &plan) {
  forEachExpr(plan.body, [](Expr &node) {
    if (!isWarpOperation(node) || levelOf(node.operands[1]) == Level::Lane ||
        node.operands[1].constant == UINT32_MAX)
      return;
    node.operands[1] = binary("|", node.operands[1], node.operands[0], unsignedType());
  });
}

} // namespace cu2cpp::plan
