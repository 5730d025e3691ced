// The loads that a statement is sure to make, which may therefore be made a little earlier.
#pragma once

#include "Lowering/Walk.h"

namespace cu2cpp::plan {

inline bool isPlainLoad(const Expr &value) {
  return (value.op == Op::Index || value.op == Op::Deref || value.op == Op::Member) &&
         value.type.isScalar() && !value.type.name.empty() && value.passing == Expr::Read &&
         !rootOf(value) && (effectsOf(value) & ~effect::kShared) == effect::kReads;
}

/// Visits those that are `wanted` in an expression, or in a statement's own.
template <class S, class Wanted, class Visit>
void forEachSureLoad(S &root, const Wanted &wanted, const Visit &visit) {
  if constexpr (std::is_same_v<std::remove_const_t<S>, Stmt>) {
    if (!root.value || root.kind == Kind::Loop)
      return;
    auto &value = root.value->op == Op::Assign ? root.value->operands[1] : *root.value;
    if (isPure(value))
      forEachSureLoad(value, wanted, visit);
  } else if (isPlainLoad(root) && wanted(root)) {
    visit(root);
  } else if (root.op != Op::Address && !root.isLvalue) {
    const bool chooses = root.op == Op::Conditional || root.text == "&&" || root.text == "||";
    for (auto &operand : root.operands) {
      forEachSureLoad(operand, wanted, visit);
      if (chooses)
        return;
    }
  }
}

} // namespace cu2cpp::plan
