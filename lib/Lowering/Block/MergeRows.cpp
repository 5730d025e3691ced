// Code that knows a thread only as `threadIdx.y * width + threadIdx.x`, as the loop that fills a
// tile does, can take the whole block for one long row.
//
// Call a value's drift the amount by which it changes if a thread moves down a row and `width`
// lanes back, which is the same thread in a merged row. Nothing that drifts may have any effect.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Uniformity.h"
#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {
namespace {

class DriftChecker {
public:
  /// `width` is 0 for blockDim.x itself. Drifts are then counted in multiples of that.
  explicit DriftChecker(int64_t width) : width_(width) {}

  bool accepts(const Stmt &strips) {
    forEachStmt(strips.body, [&](const Stmt &stmt) {
      for (const Stmt &own : stmt.init)
        visit(own);
      visit(stmt);
    });
    return steady_ && usesRows_;
  }

private:
  struct Drift {
    int64_t widths = 0;
    /// A part of it was widened, and may have wrapped between one row and the next. Only its low 32
    /// bits are then known to drift so.
    bool widened = false;

    bool operator==(const Drift &) const = default;
    Drift plus(const Drift &other, int64_t factor) const {
      return {widths + factor * other.widths, widened || other.widened};
    }
  };

  void visit(const Stmt &stmt) {
    const Expr *value = valueAssigned(stmt);
    if (value && targetOf(stmt)->level == Level::Strip) {
      const Drift drift = driftOf(*value);
      steady_ &= drifts_.try_emplace(targetOf(stmt), drift).first->second == drift;
      return;
    }
    if (stmt.variable)
      drifts_.try_emplace(stmt.variable);
    for (const Expr &operand : stmt.operands)
      demandSteady(operand);
  }

  void demandSteady(const Expr &value) { steady_ &= driftOf(value) == Drift(); }

  bool isWidth(const Expr &factor) const {
    return width_ == 0 ? withoutIntegerCasts(factor).is(Builtin::BlockDim, Builtin::X)
                       : factor.constant == width_;
  }

  bool isRowStart(const Expr &value) const {
    const auto isProduct = [&](const Expr &row, const Expr &factor) {
      return withoutIntegerCasts(row).is(Builtin::ThreadIdx, Builtin::Y) && isWidth(factor);
    };
    return value.op == Op::Mul && value.type.isWideInteger() &&
           (isProduct(value.left(), value.right()) || isProduct(value.right(), value.left()));
  }

  Drift converted(Drift drift, const Expr &source, Type type) const {
    if (type->bytes == 4)
      drift.widened = false;
    else if (source.type->bytes == 4 && drift.widths != 0 && source.op != Op::RunFirst &&
             !isRowStart(withoutIntegerCasts(source)))
      drift.widened = true;
    return drift;
  }

  Drift driftOf(const Expr &value) {
    if (isRowStart(value)) {
      usesRows_ = true;
      return {1};
    }
    if (value.op == Op::Variable && value.variable->level == Level::Strip) {
      // One from another loop over strips has a value for each row.
      steady_ &= drifts_.contains(value.variable);
      return drifts_[value.variable];
    }
    if (value.op == Op::Affine) {
      const Drift drift = driftOf(value.base()).plus({1}, -value.stride);
      // A bound may take an exact one for the sum of its whole base and tx.
      return value.exact ? drift : converted(drift, value.base(), value.type);
    }
    if (value.op == Op::RunFirst)
      return {-1};
    if (value.type.isWideInteger()) {
      if (value.op == Op::Convert && value.inner().type.isWideInteger())
        return converted(driftOf(value.inner()), value.inner(), value.type);
      if ((value.op == Op::Add || value.op == Op::Sub) && value.left().type.isInteger())
        return driftOf(value.left()).plus(driftOf(value.right()), value.op == Op::Add ? 1 : -1);
      for (const size_t side : {0, 1})
        if (const auto factor = value.op == Op::Mul ? value.operands[side].constant : std::nullopt;
            factor && *factor > 0 && *factor <= kLargestStride)
          return Drift().plus(driftOf(value.operands[1 - side]), *factor);
    }
    steady_ &= !value.is(Builtin::ThreadIdx) && value.op < Op::Tx;
    for (const Expr &operand : value.operands)
      demandSteady(operand);
    return {};
  }

  int64_t width_;
  std::map<const Variable *, Drift> drifts_;
  bool steady_ = true, usesRows_ = false;
};

/// Whether it declares a variable for each row that other code reads.
bool leavesValuesForRows(const Stmt &strips, const Body &kernel) {
  Variables own = writtenIn(strips);
  std::erase_if(own, [](const Variable *one) { return one->level != Level::Strip; });
  return anyStmt(kernel, [&](const Stmt &other) {
    return other.kind == Kind::Strips && &other != &strips && intersects(variablesIn(other), own);
  });
}

} // namespace

void mergeRows(Plan &plan) {
  const Geometry &geometry = plan.geometry;
  if (geometry.dimensions != 2 || geometry.warps || geometry.fused)
    return;
  std::vector<int64_t> widths = {0};
  for (const Shape &shape : plan.shapes)
    widths.push_back(shape[0]);
  forEachStmt(plan.body, [&](Stmt &strips) {
    if (strips.kind != Kind::Strips || (effectsIn(strips) & effect::kThreadIdx))
      return;
    for (const int64_t width : widths)
      if (!strips.mergedAt && DriftChecker(width).accepts(strips) &&
          !leavesValuesForRows(strips, plan.body))
        strips.mergedAt = width;
  });
}

} // namespace cu2cpp::plan
