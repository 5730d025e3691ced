// Kernels often take a flat index apart, as in `row = i / width, column = i % width`. Among lanes
// with one quotient, that is uniform and the remainder is `base + tx`, so strips are cut into such
// runs.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Lockstep.h"
#include "Plan/Analysis/Uniformity.h"

#include <bit>

namespace cu2cpp::plan {
namespace {

/// Shorter runs cost more than they save.
constexpr int64_t kShortestRun = 16;

/// What an integer operation divides its left operand by, if it does.
std::optional<Expr> divisorOf(const Expr &node) {
  if (!node.isBinary() || !node.type.isInteger() || node.inRun)
    return std::nullopt;
  const int64_t constant = node.right().constant.value_or(0);
  if (node.op == Op::Shr && constant > 0 && constant < 31)
    return literal(int64_t(1) << constant, node.type);
  if (node.op == Op::BitAnd && constant > 0 && constant < INT32_MAX &&
      std::has_single_bit(uint64_t(constant) + 1))
    return literal(constant + 1, node.type);
  return node.op == Op::Div || node.op == Op::Rem ? std::optional(node.right()) : std::nullopt;
}

class Cutter {
public:
  explicit Cutter(Plan &plan) : forms_(plan), aliases_(plan) {}

  /// Returns whether it changed anything, and stops at the first change.
  bool addCut(Body &body) {
    for (auto stmt = body.begin(); stmt != body.end(); ++stmt) {
      if (std::optional<Stmt> runs = findCut(*stmt); runs && triesLeft_ > 0) {
        --triesLeft_;
        runs->body.assign(stmt, body.end());
        if (isLegal(*runs)) {
          markDivisions(*runs);
          body.erase(stmt, body.end());
          body.push_back(std::move(*runs));
          return true;
        }
      }
      if (addCut(stmt->body) || addCut(stmt->otherwise))
        return true;
    }
    return false;
  }

private:
  std::optional<Stmt> findCut(const Stmt &stmt) const {
    std::optional<Stmt> result;
    const auto isCut = [&](const Expr &node) {
      std::optional<Expr> divisor = divisorOf(node);
      // The statement itself may evaluate the division in only some threads.
      if (!divisor || divisor->constant.value_or(kShortestRun) < kShortestRun ||
          !forms_.countsLanes(node.left()) || !forms_.isUniform(*divisor) || !canSpeculate(node))
        return false;
      result = marker(Kind::Runs, stmt.site);
      result->operands = {node.left(), std::move(*divisor)};
      return true;
    };
    for (const Expr &operand : stmt.operands)
      if (stmt.kind != Kind::Loop && stmt.kind != Kind::Runs && anyExpr(operand, isCut))
        break;
    return result;
  }

  /// The rest runs once for each run, so it must be free to, and the cut must hold throughout.
  bool isLegal(const Stmt &runs) const {
    const Variables written = writtenIn(runs.body);
    return !contains(runs, Kind::Barrier) && !reliesOnLockstep(runs, aliases_) &&
           std::ranges::all_of(runs.operands,
                               [&](const Expr &one) { return isInvariant(one, written, 0); }) &&
           std::ranges::all_of(outerTargets(runs),
                               [&](const Variable *one) { return forms_.varies(*one); });
  }

  static void markDivisions(Stmt &runs) {
    forEachExpr(runs.body, [&](Expr &node) {
      if (const std::optional<Expr> divisor = divisorOf(node))
        node.inRun = isSame(node.left(), runs.operands[0]) && isSame(*divisor, runs.operands[1]);
    });
  }

  Uniformity forms_;
  Aliases aliases_;
  unsigned triesLeft_ = 32; ///< Each copies the rest of a body.
};

} // namespace

void cutIntoRuns(Plan &plan) {
  constexpr unsigned kMostCuts = 6;
  if (plan.geometry.warps ||
      !anyExpr(plan.body, [](const Expr &node) { return divisorOf(node).has_value(); }))
    return;
  for (unsigned cuts = 0; cuts < kMostCuts && Cutter(plan).addCut(plan.body); ++cuts) {
  }
}

} // namespace cu2cpp::plan
