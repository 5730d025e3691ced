// In `for (each sample) { do draw(); while (rejected); }`, the lanes of a vector would all wait for
// the unluckiest at each sample. As one loop, a lane that is done with a sample starts on its next.
#include "Lowering/Costs.h"
#include "Lowering/Passes.h"
#include "Plan/Analysis/CountedLoops.h"
#include "Plan/Analysis/Uniformity.h"

namespace cu2cpp::plan {
namespace {

bool isLongLoop(const Stmt &stmt) { return stmt.kind == Kind::Loop && !isShortAndConstant(stmt); }

/// Whether its declarations can stand ahead of the loop, with assignments in their places.
bool canDeclareEarlier(const Body &body) {
  return std::ranges::all_of(body, [](const Stmt &stmt) {
    return !stmt.variable ||
           (stmt.kind == Kind::Declare && stmt.variable->kind == Variable::Value &&
            isPlain(stmt.variable->type) && stmt.variable->type->spelling);
  });
}

class Refiller {
public:
  explicit Refiller(Plan &plan) : plan_(plan), forms_(plan) {}

  void run(Body &body) {
    Body result;
    for (Stmt &stmt : body) {
      if (stmt.kind == Kind::Loop && flatten(stmt, result))
        continue;
      run(stmt.body);
      run(stmt.otherwise);
      result.push_back(std::move(stmt));
    }
    body = std::move(result);
  }

private:
  /// As for a loop that goes on until chance ends it.
  bool endsUnevenly(const Stmt &loop) const {
    return std::ranges::any_of(loop.exits,
                               [&](const Variable *one) { return forms_.varies(*one); }) ||
           (loop.hasValue() && !asCounted(loop) && !forms_.isUniform(loop.condition()));
  }

  /// Whether an address or a long loop relies on the lanes being in the same round.
  bool gainsFromAgreement(const Stmt &outer, const Stmt &inner) const {
    Variables agreed = writtenIn(outer);
    std::erase_if(agreed, [&](const Variable *one) { return forms_.varies(*one); });
    forEachStmt(inner.body, [&](const Stmt &stmt) {
      if (stmt.variable)
        agreed.erase(stmt.variable);
    });
    return anyExpr(outer.body, [&](const Expr &node) {
      return (node.isSubscript() || node.op == Op::Deref) && intersects(variablesIn(node), agreed);
    });
  }

  bool flatten(Stmt &outer, Body &out) {
    const auto at = std::ranges::find_if(outer.body, isLongLoop);
    if (at == outer.body.end() || !outer.hasValue() || !outer.exits.empty() || !endsUnevenly(*at) ||
        !mayRunInStep(outer) || contains(outer, Kind::Barrier) || contains(outer, Kind::WarpSync) ||
        gainsFromAgreement(outer, *at))
      return false;
    Stmt inner = *at;
    Body before(outer.body.begin(), at), after(at + 1, outer.body.end());
    append(before, std::move(inner.init));
    // Each round may now run all three parts.
    if (!canDeclareEarlier(before) || !hasOnlyShortLoops(before) || !hasOnlyShortLoops(after) ||
        operationsOf(before) + operationsOf(after) > operationsOf(inner.body))
      return false;

    const Site site = outer.site;
    append(out, std::move(outer.init));
    for (Stmt &stmt : before)
      if (Variable *variable = stmt.variable) {
        out.push_back(declare(*variable, std::nullopt, stmt.site));
        if (stmt.hasValue())
          stmt = assign(read(*variable), stmt.value(), stmt.site);
      }
    std::erase_if(before, [](const Stmt &stmt) { return stmt.variable != nullptr; });
    Variable &inside = plan_.add("inside", boolType(), Variable::Value);
    Variable &goesOn = plan_.add("goesOn", boolType(), Variable::Value);
    out.push_back(declare(inside, literal(0, boolType()), site));
    out.push_back(declare(goesOn, outer.condition(), site));

    const Stmt test = assign(
        read(inside), inner.hasValue() ? inner.condition() : literal(1, boolType()), inner.site);
    before.push_back(test);
    inner.step.push_back(test);
    for (Variable *exit : inner.exits) {
      inner.step = only(when(read(*exit), std::move(inner.step), inner.site));
      inner.step[0].otherwise = only(assign(read(inside), literal(0, boolType()), inner.site));
    }
    append(inner.body, std::move(inner.step));
    append(after, std::move(outer.step));
    after.push_back(assign(read(goesOn), outer.condition(), site));

    Stmt &loop = out.emplace_back(marker(Kind::Loop, site));
    loop.comment = outer.comment +
                   "// A thread that ends the inner loop starts it again while others go on.\n";
    loop.operands = {read(goesOn)};
    loop.body.push_back(when(negate(read(inside)), std::move(before), site));
    loop.body.push_back(when(read(inside), std::move(inner.body), inner.site));
    loop.body.push_back(when(negate(read(inside)), std::move(after), site));
    return true;
  }

  Plan &plan_;
  Uniformity forms_;
};

} // namespace

void refillLanes(Plan &plan) {
  // Without vectors around the loop, the flags would only cost time.
  if (plan.explicitVectors && !plan.geometry.warps && contains(plan.body, Kind::Loop))
    Refiller(plan).run(plan.body);
}

} // namespace cu2cpp::plan
