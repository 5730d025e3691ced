// An index such as `threadIdx.x / 32` that one loop stores for another is just a number there.
// Worked out again, it shows which lanes agree and which are neighbours.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Uses.h"

namespace cu2cpp::plan {
namespace {

/// Serves the loops whose rounds each have their own value of the variables at `level`.
class Recomputer {
public:
  Recomputer(Plan &plan, Level level)
      : plan_(plan), level_(level), original_(plan.body), constants_(findConstants(original_)) {}

  void run() {
    forEachStmt(plan_.body, [&](Stmt &stmt) {
      if (stmt.kind == Kind::Strips)
        inStrips_ = writtenIn(stmt);
      if (stmt.kind == (level_ == Level::Lane ? Kind::Lanes : Kind::Strips))
        serve(stmt);
    });
    // Dropping one may leave those that it was made from unread.
    while (dropUnread()) {
    }
  }

private:
  static constexpr unsigned kMostOperations = 12, kNever = kMostOperations + 1;

  unsigned costOf(Variable &variable, unsigned depth) const {
    const auto known = constants_.find(&variable);
    if (known == constants_.end() || variable.exchanged)
      return kNever;
    return variable.level < level_ ? 0
                                   : costOf(*known->second, inStrips_.contains(&variable), depth);
  }

  /// How many operations it takes; kNever if it could have another value by now. `isNear` says that
  /// it was worked out in this loop over strips, in which the block's variables do not change.
  unsigned costOf(const Expr &value, bool isNear, unsigned depth) const {
    constexpr unsigned kDeepest = 24;
    if (value.op == Op::Constant ||
        (value.op == Op::Decay && value.inner().variable && value.inner().variable->isShared()))
      return 0;
    if (++depth > kDeepest || !(value.type.isInteger() || value.type.isPointer()))
      return kNever;
    if (Variable *variable = value.op == Op::Variable ? value.variable : nullptr)
      return isNear && variable->kind == Variable::Value && variable->level == Level::Block &&
                     !variable->combined
                 ? 0
                 : costOf(*variable, depth);
    const bool divides = value.op == Op::Div || value.op == Op::Rem;
    const bool isCheap = value.isBinary()
                             ? !divides || value.right().constant
                             : (value.op >= Op::Builtin && value.op <= Op::Complement) ||
                                   (value.op >= Op::Affine && value.op <= Op::First);
    unsigned cost = !isCheap ? kNever : value.isBinary() && !value.constant ? 1 : 0;
    for (const Expr &operand : value.operands)
      cost += cost < kNever ? costOf(operand, isNear, depth) : 0;
    return cost;
  }

  void serve(Stmt &loop) {
    const Variables own = writtenIn(loop);
    Body ahead;
    Renaming copies;
    for (Variable *variable : variablesIn(loop.body))
      if (variable->level == level_ && !own.contains(variable) && costOf(*variable, 0) < kNever)
        addCopy(*variable, loop.site, ahead, copies);
    rename(loop.body, copies);
    loop.body.insert(loop.body.begin(), ahead.begin(), ahead.end());
  }

  void addCopy(Variable &variable, const Site &site, Body &ahead, Renaming &copies) {
    if (variable.level != level_ || copies.contains(&variable))
      return;
    const Expr &value = *constants_.at(&variable);
    for (Variable *source : variablesIn(value))
      addCopy(*source, site, ahead, copies);
    Stmt declaration = declare(plan_.addCopy(variable), value, site);
    rename(declaration, copies);
    copies[&variable] = declaration.variable;
    copied_.insert(&variable);
    ahead.push_back(std::move(declaration));
  }

  bool dropUnread() {
    Variables unread = copied_;
    forEachExpr(plan_.body, [&](const Expr &node) {
      if (node.variable)
        unread.erase(node.variable);
    });
    size_t dropped = 0;
    forEachStmt(plan_.body, [&](Stmt &stmt) {
      for (Body *part : {&stmt.body, &stmt.otherwise})
        dropped += std::erase_if(
            *part, [&](const Stmt &one) { return one.variable && unread.contains(one.variable); });
    });
    return dropped > 0;
  }

  Plan &plan_;
  Level level_;
  Body original_; ///< What `constants_` points into.
  Constants constants_;
  Variables inStrips_, copied_;
};

} // namespace

void recomputeForStrips(Plan &plan) { Recomputer(plan, Level::Strip).run(); }

void recomputeForLanes(Plan &plan) { Recomputer(plan, Level::Lane).run(); }

} // namespace cu2cpp::plan
