#include "Lowering/Passes.h"
#include "Lowering/Walk.h"

namespace cu2cpp::plan {
namespace {

/// Removes the jumps to the end of one scope.
class ScopeExit {
public:
  ScopeExit(Plan &plan, const Stmt &scope)
      : plan_(plan), label_(scope.label), name_(scope.comment) {}

  Body run(Body body, const Place &place) {
    rewrite(body, true);
    if (flag_)
      body.insert(body.begin(), declare(*flag_, literal(1, boolType()), place));
    return body;
  }

private:
  template <class S> bool jumps(const S &root) const {
    bool found = false;
    forEachStmt(root, [&](const Stmt &stmt) {
      found = found || (stmt.kind == Kind::Jump && stmt.label == label_);
    });
    return found;
  }

  bool alwaysJumps(const Body &body) const {
    return std::ranges::any_of(body, [&](const Stmt &stmt) {
      return (stmt.kind == Kind::Jump && stmt.label == label_) ||
             (stmt.kind == Kind::If && alwaysJumps(stmt.body) && alwaysJumps(stmt.other));
    });
  }

  Variable &flag() { return flag_ ? *flag_ : *(flag_ = &plan_.add(name_, boolType())); }

  /// `last` says that the scope ends where `body` does.
  void rewrite(Body &body, bool last) {
    const auto first = std::ranges::find_if(body, [&](const Stmt &stmt) { return jumps(stmt); });
    if (first == body.end())
      return;
    Body rest(std::make_move_iterator(first + 1), std::make_move_iterator(body.end()));
    body.erase(first + 1, body.end());
    Stmt &stmt = body.back();
    if (stmt.kind == Kind::Jump) {
      if (last)
        body.pop_back();
      else
        stmt = evaluate(assign(read(flag()), literal(0, boolType())), stmt.place);
      return;
    }
    if (stmt.kind == Kind::Loop) {
      stmt.exits.push_back(&flag());
      rewrite(stmt.body, false);
    } else {
      if (alwaysJumps(stmt.body))
        append(stmt.other, std::exchange(rest, {}));
      else if (alwaysJumps(stmt.other))
        append(stmt.body, std::exchange(rest, {}));
      rewrite(stmt.body, last && rest.empty());
      rewrite(stmt.other, last && rest.empty());
      if (stmt.body.empty() && stmt.value) {
        stmt.value = negate(std::move(*stmt.value));
        std::swap(stmt.body, stmt.other);
      }
    }
    if (rest.empty())
      return;
    rewrite(rest, last);
    const Place place = stmt.place;
    body.push_back(when(read(flag()), std::move(rest), place));
  }

  Plan &plan_;
  int label_;
  std::string name_;
  Variable *flag_ = nullptr;
};

/// `while (true) { if (c) break; ... }` is `while (!c) ...`, which needs no flag.
void raiseLeadingBreak(Stmt &scope) {
  if (scope.body.empty() || scope.body.back().kind != Kind::Loop)
    return;
  Stmt &loop = scope.body.back();
  if (loop.body.empty())
    return;
  Stmt &test = loop.body.front();
  if (test.kind != Kind::If || !test.value || !test.other.empty() || test.body.size() != 1 ||
      test.body[0].kind != Kind::Jump || test.body[0].label != scope.label)
    return;
  Expr goesOn = negate(std::move(*test.value));
  loop.value = loop.value ? both(std::move(*loop.value), std::move(goesOn)) : std::move(goesOn);
  loop.body.erase(loop.body.begin());
}

void flatten(Plan &plan, Body &body) {
  Body result;
  for (Stmt &stmt : body) {
    for (Body *part : {&stmt.body, &stmt.other})
      flatten(plan, *part);
    if (stmt.kind != Kind::Scope) {
      result.push_back(std::move(stmt));
      continue;
    }
    raiseLeadingBreak(stmt);
    append(result, ScopeExit(plan, stmt).run(std::move(stmt.body), stmt.place));
  }
  body = std::move(result);
}

} // namespace

void removeJumps(Plan &plan) { flatten(plan, plan.body); }

} // namespace cu2cpp::plan
