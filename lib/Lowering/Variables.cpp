// Passes that decide which variables there are.
#include "Lowering/Passes.h"
#include "Lowering/Walk.h"

#include <ranges>
#include <span>

namespace cu2cpp::plan {
namespace {

template <class S> void rename(S &root, Variable &from, Variable &to) {
  forEachExpr(root, [&](Expr &node) {
    if (node.variable == &from)
      node.variable = &to;
  });
  forEachStmt(root, [&](Stmt &stmt) { std::ranges::replace(stmt.exits, &from, &to); });
}

void liveBefore(const Body &body, Variables &live);

void addReads(const Stmt &stmt, Variables &live) {
  forEachOwnAccess(stmt, [&](Variable &variable, Access access) {
    if (access != Access::Overwrite)
      live.insert(&variable);
  });
}

/// What is live each time a loop's condition is about to be tested.
void liveAtHead(const Stmt &loop, Variables &live) {
  Variables repeated;
  liveBefore(loop.other, repeated);
  liveBefore(loop.body, repeated);
  live.merge(repeated);
  addReads(loop, live);
}

/// Turns the variables that are live after `stmt` into those live before it.
void liveBefore(const Stmt &stmt, Variables &live) {
  if (stmt.kind == Kind::Loop) {
    liveAtHead(stmt, live);
    liveBefore(stmt.init, live);
    return;
  }
  if (stmt.kind == Kind::If) {
    Variables otherwise = live;
    liveBefore(stmt.other, otherwise);
    liveBefore(stmt.body, live);
    live.merge(otherwise);
  } else if (stmt.kind == Kind::Declare || valueAssigned(stmt)) {
    live.erase(targetOf(stmt));
  }
  addReads(stmt, live);
}

void liveBefore(const Body &body, Variables &live) {
  for (const Stmt &stmt : body | std::views::reverse)
    liveBefore(stmt, live);
}

class Splitter {
public:
  explicit Splitter(Plan &plan) : plan_(plan) {}

  void run(Body &body, const Variables &liveOut) {
    for (size_t i = 0; i < body.size(); ++i) {
      copyLastCount(body, i, liveOut);
      restart(body, i, liveOut);
    }
    Variables live = liveOut;
    for (size_t i = body.size(); i-- > 0;) {
      if (body[i].kind == Kind::Loop)
        i = enterLoop(body, i, live);
      else if (body[i].kind == Kind::If)
        for (Body *arm : {&body[i].body, &body[i].other})
          run(*arm, live);
      liveBefore(body[i], live);
    }
  }

private:
  static bool canSplit(const Variable &variable) {
    return variable.home == Variable::Local && !variable.escapes && !variable.reduced &&
           !variable.type.isArray() && variable.type.plain;
  }

  /// Makes an assignment the declaration of a new variable, if the rest of the body is all that
  /// can see the value.
  void restart(Body &body, size_t index, const Variables &liveOut) {
    Stmt &stmt = body[index];
    const Expr *value = stmt.kind == Kind::Evaluate ? valueAssigned(stmt) : nullptr;
    Variable *old = targetOf(stmt);
    if (!value || !canSplit(*old) || liveOut.contains(old))
      return;
    // A running total stays one variable; an index that moves may change its stride.
    if (variablesIn(*value).contains(old) &&
        (effectsOf(*value) || !(old->type.isInteger() || old->type.isPointer())))
      return;
    Variable &fresh = plan_.add(old->name, old->type);
    stmt.kind = Kind::Declare;
    stmt.variable = &fresh;
    stmt.value = Expr(*value);
    for (Stmt &later : std::span(body).subspan(index + 1))
      rename(later, *old, fresh);
  }

  /// The counter of a loop that strides over the threads; else null.
  static Variable *stridingCounter(const Stmt &loop) {
    if (loop.kind != Kind::Loop || !loop.value || !isPure(*loop.value) || !loop.exits.empty())
      return nullptr;
    for (const Stmt &step : loop.other.empty() ? loop.body : loop.other) {
      const Expr *amount = amountAdded(step);
      Variable *counter = targetOf(step);
      if (amount && amount->constant.value_or(kWarpSize) >= kWarpSize && !effectsOf(*amount) &&
          counter->type.isInteger() && variablesIn(*loop.value).contains(counter) &&
          !writtenIn(loop.init).contains(counter))
        return counter;
    }
    return nullptr;
  }

  /// Such a counter stops at another round in each thread. If what follows the loop reads a copy,
  /// the counter itself can still be `base + tx`.
  void copyLastCount(Body &body, size_t index, const Variables &liveOut) {
    Variable *counter = stridingCounter(body[index]);
    if (!counter || !canSplit(*counter) || liveOut.contains(counter))
      return;
    Variables live;
    for (const Stmt &later : std::span(body).subspan(index + 1) | std::views::reverse)
      liveBefore(later, live);
    if (!live.contains(counter))
      return;
    Variable &last = plan_.add(counter->name, counter->type);
    for (Stmt &later : std::span(body).subspan(index + 1))
      rename(later, *counter, last);
    const Place place = body[index].place;
    body[index].other.push_back(evaluate(assign(read(last), read(*counter)), place));
    body.insert(body.begin() + long(index), declare(last, read(*counter), place));
  }

  /// Returns the loop's index, which falls as it takes in the declarations before it.
  size_t enterLoop(Body &body, size_t index, const Variables &liveOut) {
    Variables owned = outerTargets(body[index]);
    std::erase_if(owned, [&](Variable *one) {
      return !canSplit(*one) || liveOut.contains(one) ||
             std::ranges::count(body[index].exits, one) > 0;
    });
    Variables usedLater;
    for (const Stmt &later : std::span(body).subspan(index + 1))
      usedLater.merge(variablesIn(later));
    while (index > 0 && body[index - 1].kind == Kind::Declare &&
           !usedLater.contains(body[index - 1].variable) && owned.erase(body[index - 1].variable)) {
      body[index].init.insert(body[index].init.begin(), std::move(body[index - 1]));
      body.erase(body.begin() + long(--index));
    }
    Stmt &loop = body[index];
    Variables live = liveOut;
    liveAtHead(loop, live);
    for (Variable *old : owned) {
      if (!live.contains(old))
        continue;
      Variable &copy = plan_.addCopy(*old);
      Body earlier = std::exchange(loop.init, {});
      rename(loop, *old, copy);
      loop.init = std::move(earlier);
      loop.init.push_back(declare(copy, read(*old), loop.place));
    }
    live = liveOut;
    liveAtHead(loop, live);
    run(loop.other, live);
    Variables afterBody = live;
    liveBefore(loop.other, afterBody);
    // An exit skips the step.
    afterBody.merge(live);
    run(loop.body, afterBody);
    return index;
  }

  Plan &plan_;
};

} // namespace

void findEscapes(Plan &plan) {
  const Variables written = writtenIn(plan.body);
  for (size_t i = plan.variables.size(); i-- > 0;)
    if (Variable &parameter = plan.variables[i];
        parameter.home == Variable::Parameter && written.contains(&parameter)) {
      Variable &copy = plan.add(parameter.name, parameter.type);
      rename(plan.body, parameter, copy);
      plan.body.insert(plan.body.begin(), declare(copy, read(parameter), plan.place));
    }
  for (Variable &variable : plan.variables)
    variable.escapes = false;
  forEachStmt(plan.body, [](const Stmt &stmt) {
    forEachOwnAccess(stmt, [](Variable &variable, Access access) {
      if (access == Access::Escape && variable.home == Variable::Local)
        variable.escapes = true;
    });
    if (stmt.kind == Kind::Declare && stmt.variable->type.kind == Type::Record)
      forEachExpr(stmt,
                  [&](const Expr &node) { stmt.variable->escapes |= node.role == Expr::Anchored; });
  });
}

void splitVariables(Plan &plan) { Splitter(plan).run(plan.body, {}); }

} // namespace cu2cpp::plan
