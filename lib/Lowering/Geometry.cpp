// Passes that decide which threads form a strip.
#include "Lowering/Forms.h"
#include "Lowering/Passes.h"
#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

bool isBuiltin(const Expr &value, const std::string &name) {
  const Expr &inner = withoutIntegerCasts(value);
  return inner.op == Op::Builtin && inner.text == name;
}

/// Computes threadIdx from the linear index, for blocks whose rows are not whole warps.
void flatten(Plan &plan) {
  const bool oneRow = plan.geometry.dimensions == 1;
  forEachExpr(plan.body, [&](Expr &node) {
    if (node.op != Op::Builtin || !node.text.starts_with("threadIdx"))
      return;
    const char axis = node.text.back();
    node = convert(leaf(Op::Tx, intType()), unsignedType());
    if (oneRow)
      return;
    if (axis != 'x')
      node = binary("/", std::move(node), builtin("blockDim.x"), unsignedType());
    node = binary(axis == 'z' ? "/" : "%", std::move(node),
                  builtin(axis == 'x' ? "blockDim.x" : "blockDim.y"), unsignedType());
  });
}

/// Checks that threadIdx.x and blockIdx.x only come as `blockIdx.x * width + threadIdx.x`.
class GlobalIndexFinder {
public:
  bool accepts(const Expr &value) {
    if (value.op == Op::Builtin)
      return value.text != "threadIdx.x" && value.text != "blockIdx.x";
    std::vector<const Expr *> terms;
    addTerms(value, terms);
    if (terms.size() == 1)
      return std::ranges::all_of(value.operands, [&](const Expr &one) { return accepts(one); });
    const auto threads =
        std::erase_if(terms, [](const Expr *term) { return isBuiltin(*term, "threadIdx.x"); });
    const auto blocks = std::erase_if(terms, [&](const Expr *term) { return isBlockStart(*term); });
    return threads == blocks &&
           std::ranges::all_of(terms, [&](const Expr *term) { return accepts(*term); });
  }

  /// The constant that stands for blockDim.x, or 0.
  unsigned width = 0;

private:
  static void addTerms(const Expr &value, std::vector<const Expr *> &terms) {
    const Expr &sum = withoutIntegerCasts(value);
    if (sum.op != Op::Binary || sum.text != "+") {
      terms.push_back(&value);
      return;
    }
    for (const Expr &operand : sum.operands)
      addTerms(operand, terms);
  }

  bool isBlockStart(const Expr &term) {
    const Expr &product = withoutIntegerCasts(term);
    if (product.op != Op::Binary || product.text != "*")
      return false;
    const bool first = isBuiltin(product.operands[0], "blockIdx.x");
    const Expr &factor = product.operands[first ? 1 : 0];
    if (!first && !isBuiltin(product.operands[1], "blockIdx.x"))
      return false;
    if (isBuiltin(factor, "blockDim.x"))
      return true;
    const int64_t constant = factor.constant.value_or(0);
    if (constant <= 0 || constant > kMaxThreads || (width != 0 && width != constant))
      return false;
    width = constant;
    return true;
  }
};

/// What Geometry::fusedAt would be, if blocks can be fused.
std::optional<unsigned> fusedWidth(const Plan &plan) {
  bool legal = !plan.geometry.warps && !contains(plan.body, Kind::Barrier) &&
               !(effectsIn(plan.body) & (effect::kThreadIdx | effect::kBlockIdx | effect::kShared));
  for (const Variable *variable : variablesIn(plan.body))
    legal =
        legal && variable->home != Variable::Shared && variable->home != Variable::DynamicShared;
  GlobalIndexFinder finder;
  forEachStmt(plan.body, [&](const Stmt &stmt) {
    legal = legal && (!stmt.value || finder.accepts(*stmt.value));
  });
  return legal ? std::optional(finder.width) : std::nullopt;
}

void exchangeAxes(Plan &plan) {
  forEachExpr(plan.body, [](Expr &node) {
    if (node.op == Op::Builtin && node.text.back() != 'z')
      node.text.back() = node.text.back() == 'x' ? 'y' : 'x';
  });
  for (Shape &shape : plan.shapes)
    std::swap(shape[0], shape[1]);
  plan.geometry.transposed = !plan.geometry.transposed;
}

/// The accesses that take neighbouring lanes to neighbouring elements. Those in loops count more.
size_t adjacentAccesses(const Body &body, const KnownForms &forms) {
  constexpr size_t kRounds = 4;
  size_t count = 0;
  for (const Stmt &stmt : body) {
    count += (stmt.kind == Kind::Loop ? kRounds : 1) * adjacentAccesses(stmt.body, forms) +
             adjacentAccesses(stmt.other, forms);
    if (stmt.value)
      forEachExpr(*stmt.value, [&](const Expr &node) {
        count +=
            node.op == Op::Index && !node.type.isArray() && forms.countsLanes(node.operands[1]);
      });
  }
  return count;
}

} // namespace

void chooseGeometry(Plan &plan) {
  Geometry &geometry = plan.geometry;
  forEachExpr(plan.body, [&](const Expr &node) {
    if (node.effects & effect::kThreadIdx)
      geometry.dimensions = 3;
    else if (node.op == Op::Builtin &&
             (node.text.starts_with("threadIdx") || node.text.starts_with("blockDim")))
      geometry.dimensions = std::max<unsigned>(geometry.dimensions, node.text.back() - 'x' + 1);
  });
  for (const Shape &shape : plan.shapes)
    geometry.dimensions = std::max(geometry.dimensions, shape[2] > 1 ? 3U : shape[1] > 1 ? 2U : 1U);
  if (!contains(plan.body, Kind::WarpSync))
    return;
  // A shuffle from one lane of the whole warp gives every lane the same.
  forEachExpr(plan.body, [](Expr &node) {
    if (node.text.starts_with("cu2cpp::shuffle<cu2cpp::Shuffle::Index>") &&
        node.operands[4].constant == kWarpSize)
      node.operands[5] = literal(0, intType());
  });
  geometry.warps = true;
  geometry.width = kWarpSize;
  geometry.flat = std::ranges::any_of(plan.shapes,
                                      [](const Shape &shape) { return shape[0] % kWarpSize != 0; });
  if (geometry.flat)
    flatten(plan);
}

void transposeBlocks(Plan &plan) {
  constexpr unsigned kNarrowestRow = 8;
  if (plan.geometry.warps || plan.geometry.dimensions < 2 ||
      (effectsIn(plan.body) & (effect::kThreadIdx | effect::kBlockIdx)))
    return;
  const size_t before = adjacentAccesses(plan.body, findForms(plan));
  exchangeAxes(plan);
  const bool hasRows =
      (!plan.disabled.contains("fuse") && fusedWidth(plan)) ||
      (!plan.shapes.empty() && std::ranges::all_of(plan.shapes, [](const Shape &shape) {
        return shape[0] >= kNarrowestRow;
      }));
  if (!hasRows || adjacentAccesses(plan.body, findForms(plan)) <= 2 * before)
    exchangeAxes(plan);
}

void fuseBlocks(Plan &plan) {
  const std::optional<unsigned> width = fusedWidth(plan);
  plan.geometry.fused = width.has_value();
  plan.geometry.fusedAt = width.value_or(0);
}

} // namespace cu2cpp::plan
