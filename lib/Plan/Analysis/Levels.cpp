#include "Plan/Analysis/Levels.h"

#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {
namespace {

Level ownLevelOf(const Expr &node) {
  switch (node.op) {
  case Op::Variable:
    return node.variable->level;
  case Op::Builtin:
    return node.builtin.name != Builtin::ThreadIdx ? Level::Block
           : node.builtin.axis == Builtin::X       ? Level::Lane
                                                   : Level::Strip;
  case Op::Call:
    if (servesBlock(node.intrinsic()))
      return Level::Block;
    if (node.callee->effects & effect::kPerStrip)
      return Level::Strip;
    return hasSideEffects(*node.callee) || (node.callee->effects & effect::kThreadIdx)
               ? Level::Lane
               : Level::Block;
  case Op::Affine:
  case Op::Tx:
    return Level::Lane;
  case Op::First:
  case Op::RunFirst:
  case Op::AllLanes:
  case Op::Active:
  case Op::Lanes:
    return Level::Strip;
  default:
    return Level::Block;
  }
}

} // namespace

Level levelOf(const Expr &value) {
  Level level = ownLevelOf(value);
  for (const Expr &operand : value.operands)
    if (level != Level::Lane)
      level = std::max(level, levelOf(operand));
  return level;
}

Level controlLevel(const Stmt &stmt) {
  if (stmt.kind != Kind::If && stmt.kind != Kind::Loop)
    return Level::Lane;
  Level level = stmt.hasValue() ? levelOf(stmt.condition()) : Level::Block;
  for (const Variable *exit : stmt.exits)
    level = std::max(level, exit->level);
  return level;
}

bool dependsOnWarps(const Stmt &stmt) {
  return contains(stmt, Kind::WarpSync) || anyExpr(stmt, [](const Expr &node) {
           return node.op == Op::First || node.op == Op::RunFirst || node.op == Op::AllLanes ||
                  node.op == Op::Active;
         });
}

} // namespace cu2cpp::plan
