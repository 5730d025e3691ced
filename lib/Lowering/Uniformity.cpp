// Finds the values that threads agree on, and those that are `base + stride * tx` with such a base.
#include "Lowering/Forms.h"
#include "Lowering/Intervals.h"
#include "Lowering/Passes.h"
#include "Lowering/Walk.h"

#include <cstdlib>
#include <memory>

namespace cu2cpp::plan {
namespace {

/// With this, and tx below 2^20, an index and its base differ by less than cu2cpp/lowered.h allows.
constexpr int64_t kLargestStride = 64;

/// What is known of a value: its base is the same within `level`.
struct Form {
  Level level = Level::Block;
  int64_t stride = 0;
  std::optional<Requirements> exact = Requirements();

  bool operator==(const Form &) const = default;
  bool isAffine() const { return level != Level::Lane && stride != 0; }
  Level agreement() const { return stride != 0 ? Level::Lane : level; }
};

Form varying() { return {Level::Lane, 0, std::nullopt}; }

std::optional<Requirements> together(std::optional<Requirements> a, std::optional<Requirements> b) {
  if (!a || !b)
    return std::nullopt;
  a->merge(*b);
  return a;
}

bool canBeAffine(const Type &type) {
  return (type.isInteger() && type.bytes >= 4 && !type.name.empty()) || type.isPointer();
}

Expr firstLane(const Expr &division) {
  return leaf(division.inRun ? Op::RunFirst : Op::First, intType());
}

class Analysis {
public:
  explicit Analysis(Plan &plan)
      : plan_(plan), original_(plan.body), constants_(findConstants(original_)),
        affine_(!plan.disabled.contains("affine")) {}

  void solve() {
    for (Variable &variable : plan_.variables)
      if (variable.escapes || variable.exchanged)
        forms_[&variable] = varying();
    // `base + tx` has no address.
    forEachExpr(plan_.body, [&](const Expr &node) {
      if (node.op == Op::Address || (node.op == Op::Cast && node.isLvalue))
        if (Variable *variable = rootOf(node.operands[0]); variable && canBeAffine(variable->type))
          join(*variable, varying());
    });
    while (std::exchange(changed_, false))
      visit(plan_.body);
  }

  /// For a value that need not be part of the plan.
  Form formOfAny(const Expr &value) const {
    memo_.clear();
    return formOf(value);
  }

  Form formOf(const Variable &variable) const {
    const auto known = forms_.find(&variable);
    return known == forms_.end() ? Form() : known->second;
  }

  void rewritePlan() {
    forEachStmt(plan_.body, [&](Stmt &stmt) { rewrite(stmt); });
    for (Variable &variable : plan_.variables) {
      const Form form = formOf(variable);
      variable.level = form.level;
      if (form.isAffine())
        variable.name += "_0";
    }
    if (smallestElement_)
      plan_.requirements.insert("cu2cpp::intCanIndex(" + std::to_string(smallestElement_) + ')');
  }

private:
  /// Whether the value is a multiple of the warp's size in the first lane of each warp.
  bool isAligned(const Expr &value) const {
    const Expr &inner = withoutIntegerCasts(value);
    if (inner.constant)
      return *inner.constant % kWarpSize == 0;
    if (const auto known = constants_.find(inner.variable); known != constants_.end())
      return known->second && isAligned(*known->second);
    if (inner.op == Op::Binary && (inner.text == "+" || inner.text == "-"))
      return isAligned(inner.operands[0]) && isAligned(inner.operands[1]);
    if (inner.op == Op::Binary && inner.text == "*")
      return isAligned(inner.operands[0]) || isAligned(inner.operands[1]);
    return inner.op == Op::Tx || (inner.op == Op::Builtin && !plan_.geometry.flat &&
                                  (inner.text == "threadIdx.x" || inner.text == "blockDim.x"));
  }

  enum class PerRun { No, Same, Counts };

  /// Recognises `index / 32`, `index < 64`, `index % 32` and their like, where a warp's indices are
  /// an aligned run, and the divisions that a Cut serves. What the proof needs goes to `needs`.
  PerRun perRun(const Expr &value, Requirements *needs = nullptr) const {
    if (value.inRun && formOf(value.operands[0]).stride == 1 &&
        formOf(value.operands[1]).agreement() != Level::Lane)
      return value.text == "/" || value.text == ">>" ? PerRun::Same : PerRun::Counts;
    if (!plan_.geometry.warps || value.op != Op::Binary || !value.operands[0].type.isInteger() ||
        !isAligned(value.operands[0]))
      return PerRun::No;
    const Expr &index = value.operands[0], &right = value.operands[1];
    const int64_t constant = right.constant.value_or(0);
    const std::string &op = value.text;
    const bool divides = (op == "/" || op == "%") && constant > 0 && constant % kWarpSize == 0;
    const bool same =
        (op == ">>" && constant >= 5) || ((op == "<" || op == ">=") && isAligned(right));
    const bool masks = op == "&" && constant % kWarpSize == kWarpSize - 1;
    if ((!divides && !same && !masks) || formOf(index).stride != 1 ||
        formOf(right).agreement() == Level::Lane)
      return PerRun::No;
    if (divides && index.type.kind == Type::Signed) {
      std::optional<Requirements> natural = naturalAtLaunch(index, constants_);
      if (!natural)
        return PerRun::No;
      if (needs)
        needs->merge(*natural);
    }
    return same || op == "/" ? PerRun::Same : PerRun::Counts;
  }

  Form formOf(const Expr &value) const {
    if (const auto known = memo_.find(&value); known != memo_.end())
      return known->second;
    Form form = compute(value);
    if (form.isAffine() &&
        (!affine_ || std::abs(form.stride) > kLargestStride || !canBeAffine(value.type)))
      form = varying();
    if (form.isAffine() && !form.exact)
      form.exact = fitsAtLaunch(value, constants_);
    return memo_[&value] = form;
  }

  Form compute(const Expr &value) const {
    if (value.op == Op::Variable)
      return formOf(*value.variable);
    if (value.op == Op::Tx || (value.op == Op::Builtin && value.text == "threadIdx.x"))
      return {Level::Block, 1};
    if (value.operands.empty())
      return {levelOf(value)};
    if (value.op == Op::Assign || value.op == Op::Step || value.op == Op::Cut ||
        value.op == Op::Within ||
        (value.op == Op::Call && ((value.effects & effect::kThreadIdx) || !isPure(value))))
      return varying();
    if (const PerRun kind = perRun(value); kind != PerRun::No)
      return {Level::Strip, kind == PerRun::Counts ? 1 : 0};
    Level level = Level::Block;
    bool strided = false;
    for (const Expr &operand : value.operands) {
      level = std::max(level, formOf(operand).level);
      strided = strided || formOf(operand).stride != 0;
    }
    if (level == Level::Lane)
      return varying();
    return strided ? linear(value, level) : Form{level};
  }

  /// For a value with at least one affine operand, and no operand that is worse.
  Form linear(const Expr &value, Level level) const {
    const Form left = formOf(value.operands[0]);
    if (value.op == Op::Cast) {
      const Type &from = value.operands[0].type;
      if (from.isPointer() && value.type.isPointer()) {
        const int64_t bytes = left.stride * from.pointeeBytes, element = value.type.pointeeBytes;
        const bool whole = bytes != 0 && element != 0 && bytes % element == 0;
        return whole && !value.isLvalue && !value.type.name.empty() ? Form{level, bytes / element}
                                                                    : varying();
      }
      const bool widens = from.bytes < value.type.bytes;
      if (!from.isInteger() || !value.type.isInteger() || (widens && !left.exact))
        return varying();
      const bool keepsValue = from.kind == value.type.kind ? from.bytes <= value.type.bytes
                                                           : widens && from.kind == Type::Unsigned;
      return {level, left.stride, keepsValue ? left.exact : std::nullopt};
    }
    if (value.op == Op::Conditional) {
      const Form yes = formOf(value.operands[1]), no = formOf(value.operands[2]);
      return left.stride == 0 && yes.stride == no.stride
                 ? Form{level, yes.stride, together(yes.exact, no.exact)}
                 : varying();
    }
    if (value.op != Op::Binary || (value.type.isInteger() && value.operands[0].type.isPointer()))
      return varying();
    const Form right = formOf(value.operands[1]);
    const std::optional<int64_t> &a = value.operands[0].constant, &b = value.operands[1].constant;
    const auto small = [](const std::optional<int64_t> &factor) {
      return factor && *factor >= -kLargestStride && *factor <= kLargestStride;
    };
    int64_t stride = 0;
    if (value.text == "+" || value.text == "-")
      stride = left.stride + (value.text == "+" ? right.stride : -right.stride);
    else if (value.text == "*" && (small(a) || small(b)))
      stride = small(a) ? a.value_or(0) * right.stride : b.value_or(0) * left.stride;
    else if (value.text == "<<" && b && *b >= 0 && *b <= 6)
      stride = left.stride * (int64_t(1) << *b);
    else
      return varying();
    // Signed overflow is undefined, and so is leaving an array.
    const bool cannotWrap = value.type.kind == Type::Signed && value.text != "<<";
    return {level, stride,
            value.type.isPointer() || stride == 0 ? Requirements()
            : cannotWrap                          ? together(left.exact, right.exact)
                                                  : std::nullopt};
  }

  void join(Variable &variable, Form form) {
    if (variable.home != Variable::Local || variable.reduced)
      return;
    for (size_t i = depths_[&variable]; i < control_.size(); ++i)
      form.level = std::max(form.level, control_[i]);
    const auto [entry, fresh] = forms_.try_emplace(&variable, form);
    const Form old = entry->second;
    form.level = std::max(form.level, old.level);
    form.exact = together(form.exact, old.exact);
    if (form.level == Level::Lane || form.stride != old.stride)
      form = varying();
    changed_ = changed_ || fresh || form != old;
    entry->second = form;
  }

  void visit(const Body &body) {
    for (const Stmt &stmt : body)
      visit(stmt);
  }

  void visit(const Stmt &stmt) {
    memo_.clear();
    if (stmt.kind == Kind::Declare)
      depths_[stmt.variable] = control_.size();
    visit(stmt.init);
    if (stmt.value)
      visitValue(stmt, *stmt.value);
    if (stmt.kind != Kind::If && stmt.kind != Kind::Loop)
      return;
    memo_.clear();
    Level level = stmt.value ? formOf(*stmt.value).agreement() : Level::Block;
    for (const Variable *exit : stmt.exits)
      level = std::max(level, formOf(*exit).level);
    control_.push_back(level);
    // Threads that have left a loop never see its own variables again.
    for (const Stmt &own : stmt.init)
      depths_[own.variable] = control_.size();
    visit(stmt.body);
    visit(stmt.other);
    control_.pop_back();
  }

  void visitValue(const Stmt &stmt, const Expr &whole) {
    Variable *target = targetOf(stmt);
    if (const Expr *value = valueAssigned(stmt)) {
      join(*target, formOf(*value));
    } else if (target) {
      // Keeping an array uniform would pull the short loops that fill it out of the lanes.
      Level level = target->type.isArray() ? Level::Lane : Level::Block;
      for (const Expr &operand : whole.operands)
        level = std::max(level, formOf(operand).agreement());
      join(*target, {level});
    }
    // A change that is not the statement's purpose happens in each lane.
    unsigned purpose = target && stmt.kind == Kind::Evaluate ? 1 : 0;
    forEachAccess(whole, [&](Variable &variable, Access access) {
      if (access != Access::Read && (&variable != target || std::exchange(purpose, 0) == 0))
        join(variable, varying());
    });
  }

  /// The value in a lane whose tx is 0.
  Expr baseOf(const Expr &value) {
    if (value.op == Op::Variable)
      return value;
    if (value.operands.empty())
      return formOf(value).stride != 0 ? literal(0, value.type) : value;
    Expr result = value;
    const PerRun kind = perRun(value, &plan_.requirements);
    const bool linear =
        kind != PerRun::No || std::ranges::any_of(value.operands, [&](const Expr &one) {
          return formOf(one).stride != 0;
        });
    for (size_t i = 0; i < value.operands.size(); ++i)
      result.operands[i] = baseOf(value.operands[i]);
    if (!linear || value.op == Op::Conditional)
      return result;
    if (kind != PerRun::No) {
      const Type &type = value.operands[0].type;
      result.operands[0] = wrapping(std::move(result.operands[0]), firstLane(value), type);
      return kind == PerRun::Same
                 ? result
                 : wrapping(std::move(result), call("-", {firstLane(value)}, intType()), type);
    }
    if (value.op == Op::Cast) {
      if (value.operands[0].type.bytes < value.type.bytes)
        plan_.requirements.merge(formOf(value.operands[0]).exact.value_or(Requirements()));
      return widensRemainder(value) ? widenedInLane(std::move(result), formOf(value).stride)
             : result.operands[0].constant == 0 ? literal(0, value.type)
                                                : result;
    }
    if (value.type.isPointer())
      for (size_t i = 0; i < 2; ++i)
        if (value.operands[i].type.isInteger() && formOf(value.operands[i]).stride != 0)
          result.operands[i] = asIndex(std::move(result.operands[i]), value.operands[i], value);
    if (value.text == "+" || value.text == "-")
      return sum(value.text, std::move(result.operands[0]), std::move(result.operands[1]));
    return result.operands[0].constant == 0 ||
                   (value.text == "*" && result.operands[1].constant == 0)
               ? literal(0, value.type)
               : result;
  }

  /// The base of an unsigned remainder lies below zero, and so has wrapped.
  bool widensRemainder(const Expr &cast) const {
    const Expr &from = cast.operands[0];
    return from.type.kind == Type::Unsigned && from.type.bytes < cast.type.bytes &&
           formOf(from).level == Level::Strip;
  }

  /// Widens the value that a real lane has, and goes back to the base from there.
  static Expr widenedInLane(Expr cast, int64_t stride) {
    const Expr lane = leaf(Op::RunFirst, intType());
    const Expr offset =
        stride == 1 ? lane : binary("*", literal(stride, intType()), lane, intType());
    const Type narrow = cast.operands[0].type, wide = cast.type;
    cast.operands[0] = wrapping(std::move(cast.operands[0]), offset, narrow);
    return binary("-", explicitly(std::move(cast)), offset, wide);
  }

  static Expr wrapping(Expr base, Expr offset, const Type &type) {
    return call("cu2cpp::plus", {explicitly(std::move(base)), std::move(offset)}, type);
  }

  static Expr sum(const std::string &op, Expr left, Expr right) {
    if (right.constant == 0)
      return explicitly(std::move(left));
    if (left.constant == 0 && op == "+")
      return explicitly(std::move(right));
    const Type type = right.type.isPointer() ? right.type : left.type;
    return binary(op, explicitly(std::move(left)), std::move(right), type);
  }

  /// A 32-bit index may wrap between its base and a lane, as `threadIdx.x - 1` does. Taken as an
  /// int it does not, unless an array has about 2^31 elements, which the launch rules out.
  Expr asIndex(Expr base, const Expr &index, const Expr &access) {
    if (index.type.bytes > 4)
      return base;
    const Expr *array = access.operands.data();
    while (array->op == Op::Index && array->operands[0].type.isArray())
      array = array->operands.data();
    const bool small = array->op == Op::Variable && array->type.isArray();
    const bool cannotWrap = base.constant == 0 || (index.type.kind == Type::Signed &&
                                                   formOf(index).exact == Requirements());
    if (const unsigned bytes = std::max(access.elementBytes, 1U); !small && !cannotWrap)
      smallestElement_ = smallestElement_ ? std::min(smallestElement_, bytes) : bytes;
    return base.constant == 0 ? literal(0, intType())
                              : convert(explicitly(std::move(base)), intType());
  }

  static Expr affine(Expr base, const Form &form) {
    Expr result;
    result.op = Op::Affine;
    result.type = base.type;
    result.stride = form.stride;
    result.exact = form.exact;
    result.operands.push_back(explicitly(std::move(base)));
    return result;
  }

  Expr rewritten(const Expr &value) {
    const Form form = formOf(value);
    Expr result = form.level == Level::Lane ? value : baseOf(value);
    if (form.isAffine())
      result = affine(std::move(result), form);
    for (size_t i = 0; form.level == Level::Lane && i < value.operands.size(); ++i) {
      const Expr &operand = value.operands[i];
      const bool indexes =
          value.op == Op::Index || (value.op == Op::Binary && value.type.isPointer());
      if (Form inner = formOf(operand); indexes && operand.type.isInteger() && inner.isAffine()) {
        inner.exact = Requirements();
        result.operands[i] = affine(asIndex(baseOf(operand), operand, value), inner);
      } else {
        result.operands[i] = rewritten(operand);
      }
    }
    result.passing = value.passing;
    return result;
  }

  void rewrite(Stmt &stmt) {
    if (!stmt.value)
      return;
    memo_.clear();
    const Expr *value = valueAssigned(stmt);
    if (value && formOf(*targetOf(stmt)).isAffine()) {
      Expr base = baseOf(*value);
      (stmt.kind == Kind::Declare ? *stmt.value : stmt.value->operands[1]) = std::move(base);
    } else {
      stmt.value = rewritten(*stmt.value);
    }
  }

  Plan &plan_;
  Body original_; ///< What `constants_` points into, since the plan's own body changes.
  Constants constants_;
  bool affine_;
  std::map<const Variable *, Form> forms_;
  mutable std::map<const Expr *, Form> memo_;
  std::map<const Variable *, size_t> depths_;
  std::vector<Level> control_;
  bool changed_ = true;
  unsigned smallestElement_ = 0; ///< Of the arrays that asIndex() relies on being small.
};

/// `&p[i]` is `p + i`, which the analysis knows.
void unfoldAddresses(Plan &plan) {
  forEachExpr(plan.body, [](Expr &node) {
    if (node.op != Op::Address || node.operands[0].op != Op::Index ||
        !node.operands[0].operands[0].type.isPointer() ||
        node.operands[0].operands[0].type.name != node.type.name)
      return;
    Expr sum = std::move(node.operands[0]);
    sum.op = Op::Binary;
    sum.text = "+";
    sum.type = node.type;
    sum.passing = node.passing;
    node = std::move(sum);
  });
}

} // namespace

KnownForms findForms(Plan &plan) {
  const auto analysis = std::make_shared<Analysis>(plan);
  analysis->solve();
  return {
      [=](const Expr &value) {
        const Form form = analysis->formOfAny(value);
        return form.isAffine() && form.stride == 1;
      },
      [=](const Expr &value) { return analysis->formOfAny(value).agreement() != Level::Lane; },
      [=](const Variable &variable) { return analysis->formOf(variable).level == Level::Lane; }};
}

void findUniformValues(Plan &plan) {
  unfoldAddresses(plan);
  Analysis analysis(plan);
  analysis.solve();
  analysis.rewritePlan();
}

} // namespace cu2cpp::plan
