#include "Plan/Analysis/Uniformity.h"

#include "Plan/Analysis/Levels.h"

namespace cu2cpp::plan {
namespace {

Variation varying() { return {Level::Lane, 0, std::nullopt}; }

bool canBeAffine(Type type) {
  return (type.isWideInteger() || (type.isPointer() && type->element()->bytes != 0)) &&
         type->spelling;
}

} // namespace

Uniformity::Uniformity(Plan &plan)
    : plan_(plan), original_(plan.body), constants_(findConstants(original_)),
      findsAffine_(!plan.disabled.contains("affine")) {
  for (const Variable &variable : plan.variables)
    if (variable.kind == Variable::Object || variable.exchanged)
      variations_[&variable] = varying();
  // `base + tx` has no address.
  forEachExpr(original_, [&](const Expr &node) {
    if (node.op == Op::Address || node.op == Op::View)
      if (Variable *variable = localOf(node.base()); variable && canBeAffine(variable->type))
        join(*variable, varying());
  });
  while (std::exchange(changed_, false))
    visit(original_);
  forget();
}

Variation Uniformity::variationOf(const Variable &variable) const {
  const auto known = variations_.find(&variable);
  return known == variations_.end() ? Variation() : known->second;
}

bool Uniformity::countsLanes(const Expr &value) const {
  forget();
  const Variation variation = variationOf(value);
  return variation.isAffine() && variation.stride == 1;
}

bool Uniformity::isUniform(const Expr &value) const {
  forget();
  return variationOf(value).agreement() != Level::Lane;
}

/// Whether the value is a multiple of the warp's size in the first lane of each warp.
bool Uniformity::isAligned(const Expr &value, unsigned depth) const {
  constexpr unsigned kDeepest = 12;
  const Expr &inner = withoutIntegerCasts(value);
  if (inner.constant)
    return *inner.constant % kWarpSize == 0;
  if (++depth > kDeepest)
    return false;
  if (const auto known = constants_.find(inner.variable);
      inner.op == Op::Variable && known != constants_.end())
    return known->second && isAligned(*known->second, depth);
  if (inner.op == Op::Add || inner.op == Op::Sub)
    return inner.left().type.isInteger() && isAligned(inner.left(), depth) &&
           isAligned(inner.right(), depth);
  if (inner.op == Op::Mul)
    return isAligned(inner.left(), depth) || isAligned(inner.right(), depth);
  return inner.op == Op::Tx || (!plan_.geometry.flat && (inner.is(Builtin::ThreadIdx, Builtin::X) ||
                                                         inner.is(Builtin::BlockDim, Builtin::X)));
}

/// Recognises `index / 32`, `index < 64`, `index % 32` and their like, where a warp's indices are
/// an aligned run, and the divisions that a Runs statement serves.
Uniformity::PerRun Uniformity::perRun(const Expr &value) const {
  if (!value.isBinary() || !(value.inRun || plan_.geometry.warps) ||
      !value.left().type.isInteger() || variationOf(value.left()).stride != 1 ||
      variationOf(value.right()).agreement() == Level::Lane)
    return {};
  const Op op = value.op;
  const auto kind = op == Op::Rem || op == Op::BitAnd ? PerRun::Counts : PerRun::Same;
  if (value.inRun)
    return {kind, {}};
  const int64_t constant = value.right().constant.value_or(0);
  const bool divides =
      (op == Op::Div || op == Op::Rem) && constant > 0 && constant % kWarpSize == 0;
  const bool suits = divides || (op == Op::Shr && constant >= 5) ||
                     (op == Op::BitAnd && constant % kWarpSize == kWarpSize - 1) ||
                     ((op == Op::Less || op == Op::GreaterEqual) && isAligned(value.right()));
  if (!suits || !isAligned(value.left()))
    return {};
  // Division rounds towards zero, which shifts the runs of negative numbers by one.
  const Proof natural = divides && value.type->isSigned
                            ? IntervalProver(plan_, constants_).isNatural(value.left())
                            : Requirements();
  return natural ? PerRun{kind, *natural} : PerRun();
}

Variation Uniformity::variationOf(const Expr &value) const {
  if (value.op == Op::Variable && variationOf(*value.variable).stride == 0)
    return variationOf(*value.variable);
  if (const auto known = memo_.find(&value); known != memo_.end())
    return known->second;
  Variation variation = compute(value);
  if (variation.isAffine() &&
      (!findsAffine_ || std::abs(variation.stride) > kLargestStride || !canBeAffine(value.type)))
    variation = varying();
  // The prover asks about this node too.
  memo_[&value] = variation;
  if (variation.isAffine() && !variation.exact && value.type.isInteger())
    memo_[&value].exact = variation.exact =
        IntervalProver(plan_, constants_).isExact(value, [&](const Expr &node) {
          return variationOf(node).stride != 0;
        });
  return variation;
}

Variation Uniformity::compute(const Expr &value) const {
  if (value.op == Op::Variable)
    return variationOf(*value.variable);
  if (value.op == Op::Tx || value.is(Builtin::ThreadIdx, Builtin::X))
    return {Level::Block, 1};
  if (value.operands.empty())
    return levelOf(value) == Level::Lane ? varying() : Variation{levelOf(value)};
  if (value.callee &&
      (hasSideEffects(*value.callee) || (value.callee->effects & effect::kThreadIdx)))
    return varying();
  if (const auto kind = perRun(value).kind; kind != PerRun::No)
    return {Level::Strip, kind == PerRun::Counts ? 1 : 0};
  Level level = Level::Block;
  bool strided = false;
  for (const Expr &operand : value.operands) {
    const Variation variation = variationOf(operand);
    level = std::max(level, variation.level);
    strided = strided || variation.stride != 0;
  }
  if (level == Level::Lane)
    return varying();
  if (!strided)
    return {level};
  if (value.op == Op::Select) {
    const Variation yes = variationOf(value.ifTrue()), no = variationOf(value.ifFalse());
    return yes.stride == no.stride ? Variation{level, yes.stride, together(yes.exact, no.exact)}
                                   : varying();
  }
  return value.op == Op::Convert ? ofConversion(value, level) : ofArithmetic(value, level);
}

Variation Uniformity::ofConversion(const Expr &value, Level level) const {
  const Variation inner = variationOf(value.inner());
  const Type from = value.inner().type, to = value.type;
  if (from.isPointer() && to.isPointer()) {
    const int64_t bytes = inner.stride * int64_t(from->element()->bytes),
                  element = to->element()->bytes;
    return element != 0 && bytes % element == 0 ? Variation{level, bytes / element} : varying();
  }
  const bool widens = from->bytes < to->bytes;
  if (!from.isInteger() || !to.isInteger() || (widens && !inner.exact))
    return varying();
  const bool keepsValue =
      from->isSigned == to->isSigned ? from->bytes <= to->bytes : widens && !from->isSigned;
  return {level, inner.stride, keepsValue ? inner.exact : std::nullopt};
}

Variation Uniformity::ofArithmetic(const Expr &value, Level level) const {
  // Values that step alike compare as their bases do, if neither wraps.
  if (value.isComparison() && value.left().type.isInteger()) {
    const Variation left = variationOf(value.left()), right = variationOf(value.right());
    return left.stride == right.stride && value.left().type->bytes == 4 && left.exact && right.exact
               ? Variation{level}
               : varying();
  }
  if (!value.isBinary() || value.type != value.left().type)
    return varying();
  const Variation left = variationOf(value.left()), right = variationOf(value.right());
  const std::optional<int64_t> &a = value.left().constant, &b = value.right().constant;
  const auto small = [](const std::optional<int64_t> &factor) {
    return factor && *factor >= -kLargestStride && *factor <= kLargestStride;
  };
  int64_t stride = 0;
  if (value.op == Op::Add || value.op == Op::Sub)
    stride = left.stride + (value.op == Op::Add ? right.stride : -right.stride);
  else if (value.op == Op::Mul && (small(a) || small(b)))
    stride = small(a) ? *a * right.stride : *b * left.stride;
  else if (value.op == Op::Shl && b && *b >= 0 && *b <= 6)
    stride = left.stride * (int64_t(1) << *b);
  else
    return varying();
  if (value.type.isPointer()) {
    // As for a widening. A general form may have no proof that the offset does not wrap.
    const bool offsetIsExact = right.stride == 0 || value.right().type->bytes == 8 || right.exact;
    return offsetIsExact || !plan_.general ? Variation{level, stride} : varying();
  }
  // A valid program does not overflow a signed type.
  const bool cannotWrap = value.type->isSigned && value.op != Op::Shl;
  return {level, stride,
          stride == 0  ? Requirements()
          : cannotWrap ? together(left.exact, right.exact)
                       : std::nullopt};
}

void Uniformity::join(Variable &variable, Variation variation) {
  if (!variable.isLocal() || variable.combined)
    return;
  for (size_t i = depths_[&variable]; i < control_.size(); ++i)
    variation.level = std::max(variation.level, control_[i]);
  const auto [entry, fresh] = variations_.try_emplace(&variable, variation);
  const Variation old = entry->second;
  variation.level = std::max(variation.level, old.level);
  variation.exact = together(variation.exact, old.exact);
  if (variation.level == Level::Lane || variation.stride != old.stride)
    variation = varying();
  changed_ = changed_ || fresh || variation != old;
  entry->second = variation;
}

void Uniformity::visit(const Body &body) {
  for (const Stmt &stmt : body) {
    visit(stmt.init);
    forget();
    visitOwn(stmt);
    if (!stmt.isCompound())
      continue;
    Level level = stmt.kind == Kind::Runs || stmt.kind == Kind::Interior ? Level::Lane
                  : stmt.hasValue() ? variationOf(stmt.condition()).agreement()
                                    : Level::Block;
    for (const Variable *exit : stmt.exits)
      level = std::max(level, variationOf(*exit).level);
    control_.push_back(level);
    // Threads that have left a loop never see its own variables again.
    for (const Stmt &own : stmt.init)
      depths_[own.variable] = control_.size();
    for (const Body *part : {&stmt.body, &stmt.step, &stmt.otherwise})
      visit(*part);
    control_.pop_back();
  }
}

void Uniformity::visitOwn(const Stmt &stmt) {
  if (stmt.variable)
    depths_[stmt.variable] = control_.size();
  if (const Expr *value = valueAssigned(stmt)) {
    join(*targetOf(stmt), variationOf(*value));
  } else if (Variable *target = targetOf(stmt); target && stmt.kind == Kind::Assign) {
    // Keeping an array uniform would pull the short loops that fill it out of the lanes.
    const Level level = target->type.isArray() ? Level::Lane
                                               : std::max(variationOf(stmt.value()).agreement(),
                                                          variationOf(stmt.target()).agreement());
    join(*target, {level});
  } else if (stmt.kind == Kind::Call) {
    // Each thread makes the call for itself.
    for (Variable *changed : writtenIn(stmt))
      join(*changed, varying());
  }
}

} // namespace cu2cpp::plan
