// Where threads do not cooperate, and know their place only as `blockIdx.x * width + threadIdx.x`,
// many blocks can run as one long row.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {
namespace {

bool isBuiltin(const Expr &value, Builtin::Name name) {
  return withoutIntegerCasts(value).is(name, Builtin::X);
}

class GlobalIndexFinder {
public:
  /// Whether threadIdx.x and blockIdx.x come only in pairs, as terms of one sum.
  bool accepts(const Expr &value) {
    if (value.op == Op::Builtin)
      return !isBuiltin(value, Builtin::ThreadIdx) && !isBuiltin(value, Builtin::BlockIdx);
    if (value.op != Op::Add)
      return std::ranges::all_of(value.operands, [&](const Expr &one) { return accepts(one); });
    std::vector<const Expr *> terms;
    addTerms(value, terms);
    const auto threads =
        std::erase_if(terms, [](const Expr *term) { return isBuiltin(*term, Builtin::ThreadIdx); });
    const auto blocks = std::erase_if(terms, [&](const Expr *term) { return isBlockStart(*term); });
    return threads == blocks &&
           std::ranges::all_of(terms, [&](const Expr *term) { return accepts(*term); });
  }

  /// The constant that stands for blockDim.x, or 0.
  unsigned width = 0;

private:
  /// A sum in a narrower type is one term: it would wrap elsewhere once blocks are fused.
  static void addTerms(const Expr &sum, std::vector<const Expr *> &terms) {
    for (const Expr &operand : sum.operands) {
      const Expr *inner = &operand;
      while (inner->op == Op::Convert && inner->type.isInteger() &&
             inner->inner().type.isInteger() && inner->inner().type->bytes == inner->type->bytes)
        inner = &inner->inner();
      if (inner->op == Op::Add && inner->type->bytes == sum.type->bytes)
        addTerms(*inner, terms);
      else
        terms.push_back(&operand);
    }
  }

  bool isBlockStart(const Expr &term) {
    const Expr &product = withoutIntegerCasts(term);
    if (product.op != Op::Mul)
      return false;
    const bool first = isBuiltin(product.left(), Builtin::BlockIdx);
    const Expr &factor = first ? product.right() : product.left();
    if (!first && !isBuiltin(product.right(), Builtin::BlockIdx))
      return false;
    if (isBuiltin(factor, Builtin::BlockDim))
      return true;
    const int64_t constant = factor.constant.value_or(0);
    if (constant <= 0 || constant > kMaxThreads || (width != 0 && width != constant))
      return false;
    width = constant;
    return true;
  }
};

} // namespace

std::optional<unsigned> fusedWidth(const Plan &plan) {
  const bool cooperates = plan.geometry.warps || contains(plan.body, Kind::Barrier) ||
                          (effectsIn(plan.body) & effect::kSpins) ||
                          anyExpr(plan.body, [](const Expr &node) {
                            return (node.variable && node.variable->isShared()) ||
                                   (node.global && node.global->space == Global::Shared);
                          });
  const bool calleesAsk =
      effectsIn(plan.body) & (effect::kThreadIdx | effect::kBlockIdx | effect::kShared);
  GlobalIndexFinder finder;
  const bool knowsMore = anyStmt(plan.body, [&](const Stmt &stmt) {
    return !std::ranges::all_of(stmt.operands,
                                [&](const Expr &one) { return finder.accepts(one); });
  });
  return cooperates || calleesAsk || knowsMore ? std::nullopt : std::optional(finder.width);
}

void fuseBlocks(Plan &plan) {
  const std::optional<unsigned> width = fusedWidth(plan);
  plan.geometry.fused = width.has_value();
  plan.geometry.fusedAt = width.value_or(0);
}

} // namespace cu2cpp::plan
