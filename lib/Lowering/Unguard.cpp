// A kernel that marches through a volume often has `if (inside) { ...; index += plane; }` in its
// loop. The index would be `base + tx`, but for the threads that never look at it.
#include "Lowering/Passes.h"
#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

/// Whether evaluating it in a thread that would not have can do no harm.
bool isHarmless(const Expr &value) {
  bool harmless = effectsOf(value) == 0 && isPure(value);
  forEachExpr(value, [&](const Expr &node) {
    harmless = harmless && node.op != Op::Call && node.op != Op::Index && node.text != "/" &&
               node.text != "%";
  });
  return harmless;
}

bool isPrivate(const Variable &variable) {
  return !variable.escapes && !variable.exchanged && !variable.reduced;
}

class Unguarder {
public:
  explicit Unguarder(Plan &plan) : plan_(plan) {
    // What a loop declares may differ from one round to the next.
    const auto constants = findConstants(plan.body);
    for (const auto &[variable, value] : constants)
      fixed_[variable] = nullptr;
    forEachStmt(plan.body, [&](const Stmt &stmt) {
      if (stmt.kind == Kind::Loop)
        for (const Variable *variable : writtenIn(stmt))
          fixed_.erase(variable);
    });
  }

  void run(Body &body) {
    for (size_t i = 0; i < body.size(); ++i) {
      run(body[i].body);
      run(body[i].other);
      if (!isGuard(body[i]))
        continue;
      const Variables indices = findIndices(body[i]);
      Body steps;
      for (const Stmt &stmt : body[i].body)
        if (targetOf(stmt) && indices.contains(targetOf(stmt)))
          steps.push_back(stmt);
      workOnCopies(body[i], indices);
      body.insert(body.begin() + long(i) + 1, steps.begin(), steps.end());
    }
  }

private:
  bool isGuard(const Stmt &stmt) const {
    return stmt.kind == Kind::If && stmt.value && stmt.other.empty() &&
           isFixedTest(*stmt.value, fixed_);
  }

  /// Adds the variables whose values matter to a thread that fails the test.
  static void addNeeded(const Expr &test, const Body &body, Variables &needed) {
    for (const Stmt &stmt : body) {
      const Expr *value = valueAssigned(stmt);
      if (!value || !isHarmless(*value) || !isPrivate(*targetOf(stmt)) ||
          needed.contains(targetOf(stmt)))
        forEachOwnAccess(stmt, [&](Variable &variable, Access access) {
          if (access != Access::Overwrite)
            needed.insert(&variable);
        });
      addNeeded(test, stmt.init, needed);
      addNeeded(test, stmt.other, needed);
      if (stmt.kind != Kind::If || !stmt.value || !isSame(*stmt.value, test))
        addNeeded(test, stmt.body, needed);
    }
  }

  /// The variables whose assignments under the guard can all be made again after it.
  Variables findIndices(const Stmt &guard) const {
    Variables indices = outerTargets(guard);
    const Variables written = writtenIn(guard);
    std::erase_if(indices, [](Variable *one) {
      return !(one->type.isInteger() || one->type.isPointer()) || !isPrivate(*one);
    });
    Variables needed;
    for (size_t known = -1; !indices.empty() && known != needed.size();) {
      known = needed.size();
      addNeeded(guard.value.value_or(Expr()), plan_.body, needed);
      std::erase_if(indices, [&](Variable *one) { return needed.contains(one); });
    }
    for (size_t known = -1; known != indices.size();) {
      known = indices.size();
      for (const Stmt &stmt : guard.body) {
        const Expr *value = valueAssigned(stmt);
        if (!value || !isHarmless(*value) ||
            std::ranges::any_of(variablesIn(*value), [&](Variable *one) {
              return one->escapes || (written.contains(one) && !indices.contains(one));
            }))
          for (Variable *variable : writtenIn(stmt))
            indices.erase(variable);
      }
    }
    return indices;
  }

  void workOnCopies(Stmt &guard, const Variables &indices) {
    for (Variable *index : indices) {
      Variable &copy = plan_.addCopy(*index);
      replaceVariables(guard.body, {{index, &copy}});
      guard.body.insert(guard.body.begin(), declare(copy, read(*index), guard.place));
    }
  }

  Plan &plan_;
  std::map<const Variable *, const Expr *> fixed_;
};

} // namespace

void unguardIndices(Plan &plan) { Unguarder(plan).run(plan.body); }

} // namespace cu2cpp::plan
