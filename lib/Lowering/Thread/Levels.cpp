// Writes what the analysis of uniformity finds into the plan.
//
// An integer that is `base + stride * tx` keeps only its base, in 64 bits. The base is no thread's
// value, so in the integer's own type it could overflow where no thread does.
#include "Plan/Analysis/Levels.h"
#include "Lowering/Passes.h"
#include "Plan/Analysis/Legality.h"
#include "Plan/Analysis/Uniformity.h"
#include "Plan/Arithmetic.h"

namespace cu2cpp::plan {
namespace {

Type baseTypeOf(Type type) { return type->bytes == 8 ? type : longType(); }

Expr arithmetic(Op op, Expr left, Expr right) {
  if (right.constant == 0 && op != Op::Mul)
    return left;
  if (left.constant == 0 && op == Op::Add)
    return right;
  if ((left.constant == 0 && op != Op::Sub) || right.constant == 0)
    return literal(0, left.type);
  Expr result = binary(op, std::move(left), std::move(right));
  result.constant = foldedValue(result);
  return result;
}

Expr affine(Expr base, Type type, int64_t stride, Proof exact) {
  Expr result = unary(Op::Affine, std::move(base), type);
  result.stride = stride;
  result.exact = std::move(exact);
  return result;
}

/// `&p[i]` is `p + i`, which the analysis knows.
void unfoldAddress(Expr &node) {
  if (node.op != Op::Address || node.inner().op != Op::Index)
    return;
  Expr element = std::move(node.inner());
  node = convert(binary(Op::Add, std::move(element.base()), std::move(element.index())), node.type);
}

class Rewriter {
public:
  explicit Rewriter(Plan &plan) : plan_(plan), forms_(plan), aliases_(plan) {}

  void run() {
    for (size_t i = 0, count = plan_.variables.size(); i < count; ++i) {
      Variable &variable = plan_.variables[i];
      const Variation variation = forms_.variationOf(variable);
      if (variable.isLocal() && !variable.combined)
        variable.level = variation.level;
      if (!variation.isAffine())
        continue;
      Variable &base = *(bases_[&variable] = &plan_.addCopy(variable));
      base.name += "_0";
      base.type = baseTypeOf(variable.type);
    }
    forEachStmt(plan_.body, [&](Stmt &stmt) { rewrite(stmt); });
  }

private:
  void rewrite(Stmt &stmt) {
    forms_.forget();
    std::vector<Expr> operands;
    const auto base = bases_.find(targetOf(stmt));
    if (base == bases_.end()) {
      for (const Expr &operand : stmt.operands)
        operands.push_back(rewritten(operand));
    } else {
      if (stmt.hasValue())
        operands.push_back(baseOf(stmt.value()));
      if (stmt.kind == Kind::Assign)
        operands.push_back(read(*base->second));
      else
        stmt.variable = base->second;
    }
    stmt.operands = std::move(operands);
  }

  /// The node with other operands.
  template <class Make> static Expr mapped(const Expr &node, const Make &make) {
    Expr result = leaf(node.op, node.type);
    if (node.operands.empty())
      return node;
    result.field = node.field;
    result.callee = node.callee;
    result.constant = node.constant;
    result.guarded = node.guarded;
    for (const Expr &operand : node.operands)
      result.operands.push_back(make(operand));
    return result;
  }

  /// The same value, in terms of the bases.
  Expr rewritten(const Expr &value) {
    const Variation variation = forms_.variationOf(value);
    if (variation.isAffine())
      return affine(baseOf(value), value.type, variation.stride, variation.exact);
    const bool isStrided = std::ranges::any_of(
        value.operands, [&](const Expr &one) { return forms_.variationOf(one).stride != 0; });
    // The lanes agree on it, though not on its operands.
    if (variation.level != Level::Lane && isStrided)
      return forms_.perRun(value).kind == Uniformity::PerRun::Same
                 ? inFirstLane(value)
                 : convert(fromStrided(value), value.type);
    return mapped(value, [&](const Expr &operand) {
      const bool indexes = (value.isSubscript() || (value.isBinary() && value.type.isPointer())) &&
                           &operand == &value.index() && forms_.variationOf(operand).isAffine();
      std::optional<Expr> base = indexes ? indexBase(operand, value.base()) : std::nullopt;
      return base ? affine(std::move(*base), longType(), forms_.variationOf(operand).stride,
                           Requirements())
                  : rewritten(operand);
    });
  }

  /// What the value is where tx is 0.
  Expr baseOf(const Expr &value) {
    const Type type = baseTypeOf(value.type);
    if (forms_.variationOf(value).stride == 0)
      return convert(rewritten(value.type.isInteger() ? asAddend(value) : value), type);
    if (value.op == Op::Variable)
      return read(*bases_.at(value.variable));
    if (value.operands.empty())
      return literal(0, type);
    if (forms_.perRun(value).kind == Uniformity::PerRun::Counts)
      return binary(Op::Sub, convert(inFirstLane(value), type), convert(firstLane(value), type));
    return fromStrided(value);
  }

  /// The base of a linear operation on values that have strides.
  Expr fromStrided(const Expr &value) {
    if (value.op == Op::Select)
      return select(rewritten(value.test()), baseOf(value.ifTrue()), baseOf(value.ifFalse()));
    if (value.isComparison()) {
      for (const Expr &side : value.operands)
        plan_.adopt(*forms_.variationOf(side).exact);
      Expr left = baseOf(value.left());
      return binary(value.op, std::move(left), baseOf(value.right()));
    }
    if (value.op == Op::Convert) {
      if (value.inner().type->bytes < value.type->bytes)
        plan_.adopt(*forms_.variationOf(value.inner()).exact);
      return convert(baseOf(value.inner()), baseTypeOf(value.type));
    }
    if (value.type.isPointer())
      return arithmetic(value.op, baseOf(value.left()),
                        forms_.variationOf(value.right()).stride == 0
                            ? rewritten(value.right())
                            : *indexBase(value.right(), value.left()));
    Expr left = baseOf(value.left());
    if (value.op == Op::Shl)
      return arithmetic(Op::Mul, left, literal(int64_t(1) << *value.right().constant, left.type));
    return arithmetic(value.op, std::move(left), baseOf(value.right()));
  }

  static Expr firstLane(const Expr &division) {
    return leaf(division.inRun ? Op::RunFirst : Op::First, intType());
  }

  /// For an operation that Uniformity::perRun() knows, its value in the first lane of the run.
  Expr inFirstLane(const Expr &value) {
    plan_.adopt(forms_.perRun(value).needs);
    return mapped(value, [&](const Expr &operand) {
      if (&operand != &value.left())
        return rewritten(operand);
      const Type type = baseTypeOf(operand.type);
      return convert(arithmetic(Op::Add, baseOf(operand), convert(firstLane(value), type)),
                     operand.type);
    });
  }

  /// The base of an affine index as a long to which tx can be added without wrapping, if that can
  /// be shown. A 32-bit index may wrap between its base and a lane, as `threadIdx.x - 1` does.
  std::optional<Expr> indexBase(const Expr &index, const Expr &array) {
    const Proof exact = index.type->bytes == 8 ? Requirements() : forms_.variationOf(index).exact;
    const bool isRoutine = exact && std::ranges::all_of(*exact, &Requirement::routine);
    const Proof small = isRoutine ? std::nullopt : aliases_.intCanIndex(array);
    if (!exact && !small)
      return std::nullopt;
    const bool isExact = exact && !(small && small->empty());
    plan_.adopt(isExact ? *exact : *small);
    return convert(isExact ? baseOf(index) : convert(baseOf(index), intType()), longType());
  }

  Plan &plan_;
  Uniformity forms_;
  Aliases aliases_;
  Renaming bases_;
};

/// A Runs or an Interior whose index has turned out not to count the lanes serves no purpose. The
/// general version of an Interior is right for all of them.
void dissolve(Stmt &stmt) {
  if (stmt.kind != Kind::Runs && stmt.kind != Kind::Interior)
    return;
  const bool counts = stmt.operands[0].op == Op::Affine && stmt.operands[0].stride == 1;
  if (!counts || std::any_of(stmt.operands.begin() + 1, stmt.operands.end(),
                             [](const Expr &one) { return levelOf(one) == Level::Lane; }))
    makeUnconditional(stmt);
}

} // namespace

void assignLevels(Plan &plan) {
  rewriteExprs(plan.body, unfoldAddress);
  Rewriter(plan).run();
  forEachStmt(plan.body, dissolve);
  plan.stage = Stage::Levelled;
}

} // namespace cu2cpp::plan
