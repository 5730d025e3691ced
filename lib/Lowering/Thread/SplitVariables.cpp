#include "Lowering/Passes.h"
#include "Plan/Analysis/CountedLoops.h"
#include "Plan/Analysis/Uses.h"

#include <ranges>
#include <span>

namespace cu2cpp::plan {
namespace {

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
  liveBefore(loop.step, repeated);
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
    liveBefore(stmt.otherwise, otherwise);
    liveBefore(stmt.body, live);
    live.merge(otherwise);
  } else if (stmt.variable || valueAssigned(stmt)) {
    live.erase(stmt.variable ? stmt.variable : targetOf(stmt));
  }
  addReads(stmt, live);
}

void liveBefore(const Body &body, Variables &live) {
  for (const Stmt &stmt : body | std::views::reverse)
    liveBefore(stmt, live);
}

bool canSplit(const Variable &variable) {
  return variable.kind == Variable::Value && !variable.combined && !variable.exchanged &&
         isPlain(variable.type);
}

/// The counter of a loop that strides over the threads; else null.
Variable *stridingCounter(const Stmt &loop) {
  if (loop.kind != Kind::Loop || !loop.hasValue() || !loop.exits.empty())
    return nullptr;
  for (const Stmt &step : loop.step.empty() ? loop.body : loop.step) {
    const Expr *amount = amountAdded(step);
    Variable *counter = targetOf(step);
    if (amount && amount->constant.value_or(kWarpSize) >= kWarpSize && !effectsOf(*amount) &&
        variablesIn(loop.condition()).contains(counter) && !writtenIn(loop.init).contains(counter))
      return counter;
  }
  return nullptr;
}

class Splitter {
public:
  explicit Splitter(Plan &plan) : plan_(plan) {}

  void run(Body &body, const Variables &liveOut) {
    restartVariables(body, liveOut);
    Variables live = liveOut, usedLater;
    for (size_t i = body.size(); i-- > 0;) {
      if (body[i].kind == Kind::Loop) {
        i = copyLastCount(body, i, live, liveOut, usedLater);
        i = enterLoop(body, i, live, usedLater);
      } else if (body[i].kind == Kind::If) {
        for (Body *arm : {&body[i].body, &body[i].otherwise})
          run(*arm, live);
      }
      liveBefore(body[i], live);
      usedLater.merge(variablesIn(body[i]));
    }
  }

private:
  /// Makes an assignment the declaration of a new variable, if the rest of the body is all that can
  /// see the value.
  void restartVariables(Body &body, const Variables &liveOut) {
    Renaming latest;
    std::map<Variable *, Variable *> originals;
    for (Stmt &stmt : body) {
      if (!latest.empty())
        rename(stmt, latest);
      const Expr *value = stmt.kind == Kind::Assign ? valueAssigned(stmt) : nullptr;
      Variable *old = targetOf(stmt);
      if (!value || !canSplit(*old) || liveOut.contains(old))
        continue;
      // A running total stays one variable; an index that moves may change its stride.
      if (variablesIn(*value).contains(old) &&
          (effectsOf(*value) || !(old->type.isInteger() || old->type.isPointer())))
        continue;
      stmt.kind = Kind::Declare;
      stmt.variable = &plan_.addCopy(*old);
      stmt.operands.pop_back();
      Variable *original = originals.try_emplace(old, old).first->second;
      originals[latest[original] = stmt.variable] = original;
    }
  }

  /// A striding counter stops at another round in each thread. If what follows the loop reads a
  /// copy, the counter itself can still be `base + tx`. Returns the loop's index.
  size_t copyLastCount(Body &body, size_t index, Variables &live, const Variables &liveOut,
                       Variables &usedLater) {
    Variable *counter = stridingCounter(body[index]);
    if (!counter || !canSplit(*counter) || liveOut.contains(counter) || !live.erase(counter))
      return index;
    Variable &last = plan_.addCopy(*counter);
    for (Stmt &later : std::span(body).subspan(index + 1))
      rename(later, {{counter, &last}});
    live.insert(&last);
    usedLater.erase(counter);
    usedLater.insert(&last);
    const Site site = body[index].site;
    body[index].step.push_back(assign(read(last), read(*counter), site));
    body.insert(body.begin() + long(index), declare(last, read(*counter), site));
    return index + 1;
  }

  /// Returns the loop's index, which falls as it takes in the declarations before it.
  size_t enterLoop(Body &body, size_t index, const Variables &liveOut, const Variables &usedLater) {
    Variables owned = outerTargets(body[index]);
    std::erase_if(owned, [&](Variable *one) {
      return !canSplit(*one) || liveOut.contains(one) ||
             std::ranges::count(body[index].exits, one) > 0;
    });
    while (index > 0 && body[index - 1].kind == Kind::Declare &&
           !usedLater.contains(body[index - 1].variable) && owned.erase(body[index - 1].variable)) {
      body[index].init.insert(body[index].init.begin(), std::move(body[index - 1]));
      body.erase(body.begin() + long(--index));
    }
    Stmt &loop = body[index];
    Variables live = liveOut;
    liveAtHead(loop, live);
    Body init = std::exchange(loop.init, {});
    Renaming copies;
    for (Variable *old : owned)
      if (live.contains(old))
        init.push_back(declare(*(copies[old] = &plan_.addCopy(*old)), read(*old), loop.site));
    rename(loop, copies);
    loop.init = std::move(init);
    live = liveOut;
    liveAtHead(loop, live);
    run(loop.step, live);
    Variables afterBody = live;
    liveBefore(loop.step, afterBody);
    // An exit skips the step.
    afterBody.merge(live);
    run(loop.body, afterBody);
    return index;
  }

  Plan &plan_;
};

} // namespace

void splitVariables(Plan &plan) { Splitter(plan).run(plan.body, {}); }

} // namespace cu2cpp::plan
