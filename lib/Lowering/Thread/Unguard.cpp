// A kernel that marches through a volume often has `if (inside) { ...; index += plane; }` in its
// loop. The index would be `base + tx`, but for the threads that never look at it.
#include "Lowering/Passes.h"
#include "Plan/Analysis/Legality.h"

namespace cu2cpp::plan {
namespace {

bool isPrivate(const Variable &variable) {
  return variable.kind == Variable::Value && !variable.exchanged && !variable.combined;
}

/// Whether it sets a variable in a way that is cheap, and harmless in any thread.
bool isStep(const Stmt &stmt) {
  const Expr *value = valueAssigned(stmt);
  return value && isPrivate(*targetOf(stmt)) && canSpeculate(*value) &&
         !anyExpr(*value, [](const Expr &node) {
           return node.op == Op::Call || node.op == Op::Div || node.op == Op::Rem;
         });
}

class Unguarder {
public:
  explicit Unguarder(Plan &plan) : plan_(plan) {
    for (const auto &[variable, value] : findConstants(plan.body))
      fixed_[variable] = nullptr;
    // What a loop declares may differ from one round to the next.
    forEachStmt(plan.body, [&](const Stmt &stmt) {
      if (stmt.kind == Kind::Loop)
        for (const Variable *variable : writtenIn(stmt))
          fixed_.erase(variable);
    });
  }

  void run(Body &body) {
    for (size_t i = 0; i < body.size(); ++i) {
      if (body[i].kind != Kind::If || !body[i].otherwise.empty() ||
          !isFixedTest(body[i].condition(), fixed_))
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
  /// Adds the variables whose values matter to a thread that fails the test.
  static void addNeeded(const Expr &test, const Body &body, Variables &needed) {
    for (const Stmt &stmt : body) {
      if (!isStep(stmt) || needed.contains(targetOf(stmt)))
        forEachOwnAccess(stmt, [&](Variable &variable, Access access) {
          if (access != Access::Overwrite)
            needed.insert(&variable);
        });
      for (const Body *part : stmt.parts())
        if (part != &stmt.body || stmt.kind != Kind::If || !isSame(stmt.condition(), test))
          addNeeded(test, *part, needed);
    }
  }

  /// The variables whose assignments under the guard can all be made again after it.
  Variables findIndices(const Stmt &guard) {
    Variables indices = outerTargets(guard);
    const Variables written = writtenIn(guard);
    std::erase_if(indices, [](Variable *one) {
      return !(one->type.isInteger() || one->type.isPointer()) || !isPrivate(*one);
    });
    dropUnrepeatable(guard, written, indices);
    Variables needed;
    for (size_t known = -1; !indices.empty() && known != needed.size();) {
      // Each search goes through the whole kernel.
      if (searchesLeft_ == 0)
        return {};
      --searchesLeft_;
      known = needed.size();
      addNeeded(guard.condition(), plan_.body, needed);
      std::erase_if(indices, [&](Variable *one) { return needed.contains(one); });
    }
    dropUnrepeatable(guard, written, indices);
    return indices;
  }

  static void dropUnrepeatable(const Stmt &guard, const Variables &written, Variables &indices) {
    for (size_t known = -1; !indices.empty() && known != indices.size();) {
      known = indices.size();
      for (const Stmt &stmt : guard.body)
        if (!isStep(stmt) || std::ranges::any_of(variablesIn(stmt.value()), [&](Variable *one) {
              return written.contains(one) && !indices.contains(one);
            }))
          for (Variable *variable : writtenIn(stmt))
            indices.erase(variable);
    }
  }

  void workOnCopies(Stmt &guard, const Variables &indices) {
    for (Variable *index : indices) {
      Variable &copy = plan_.addCopy(*index);
      rename(guard.body, {{index, &copy}});
      guard.body.insert(guard.body.begin(), declare(copy, read(*index), guard.site));
    }
  }

  Plan &plan_;
  Constants fixed_;
  unsigned searchesLeft_ = 64;
};

} // namespace

void unguardIndices(Plan &plan) {
  Unguarder unguarder(plan);
  forEachBody(plan.body, [&](Body &body) { unguarder.run(body); });
}

} // namespace cu2cpp::plan
