#include "Lowering/Passes.h"
#include "Plan/Budget.h"
#include "Plan/Walk.h"

namespace cu2cpp::plan {
namespace {

/// Removes the jumps to the end of one scope.
class ScopeExit {
public:
  ScopeExit(Plan &plan, const Stmt &scope)
      : plan_(plan), label_(scope.label), name_(scope.comment) {}

  Body run(Body body, const Site &site) {
    rewrite(body, true, 0);
    if (flag_)
      body.insert(body.begin(), declare(*flag_, literal(1, boolType()), site));
    return body;
  }

private:
  template <class S> bool jumps(const S &root) const {
    return anyStmt(root,
                   [&](const Stmt &one) { return one.kind == Kind::Leave && one.label == label_; });
  }

  bool alwaysJumps(const Body &body) const {
    return std::ranges::any_of(body, [&](const Stmt &stmt) {
      return (stmt.kind == Kind::Leave && stmt.label == label_) ||
             (stmt.kind == Kind::If && alwaysJumps(stmt.body) && alwaysJumps(stmt.otherwise));
    });
  }

  Variable &flag() {
    return flag_ ? *flag_ : *(flag_ = &plan_.add(name_, boolType(), Variable::Value));
  }

  /// `last` says that the scope ends where `body` does.
  void rewrite(Body &body, bool last, unsigned depth) {
    const auto first = std::ranges::find_if(body, [&](const Stmt &stmt) { return jumps(stmt); });
    if (first == body.end())
      return;
    if (++depth > kMostDepth)
      throw Declined{first->site, "it is too large"};
    Body rest(std::make_move_iterator(first + 1), std::make_move_iterator(body.end()));
    body.erase(first + 1, body.end());
    Stmt &stmt = body.back();
    if (stmt.kind == Kind::Leave) {
      if (last)
        body.pop_back();
      else
        stmt = assign(read(flag()), literal(0, boolType()), stmt.site);
      return;
    }
    if (stmt.kind == Kind::Loop) {
      stmt.exits.push_back(&flag());
      rewrite(stmt.body, false, depth);
    } else {
      if (alwaysJumps(stmt.body))
        append(stmt.otherwise, std::exchange(rest, {}));
      else if (alwaysJumps(stmt.otherwise))
        append(stmt.body, std::exchange(rest, {}));
      rewrite(stmt.body, last && rest.empty(), depth);
      rewrite(stmt.otherwise, last && rest.empty(), depth);
      if (stmt.body.empty()) {
        stmt.condition() = negate(std::move(stmt.condition()));
        std::swap(stmt.body, stmt.otherwise);
      }
    }
    if (rest.empty())
      return;
    rewrite(rest, last, depth);
    const Site site = stmt.site;
    body.push_back(when(read(flag()), std::move(rest), site));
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
  if (test.kind != Kind::If || !test.otherwise.empty() || test.body.size() != 1 ||
      test.body[0].kind != Kind::Leave || test.body[0].label != scope.label)
    return;
  Expr goesOn = negate(std::move(test.condition()));
  loop.operands = {loop.hasValue() ? binary(Op::And, std::move(loop.condition()), std::move(goesOn))
                                   : std::move(goesOn)};
  loop.body.erase(loop.body.begin());
}

void flatten(Plan &plan, Body &body) {
  Body result;
  for (Stmt &stmt : body) {
    if (stmt.kind != Kind::Scope) {
      result.push_back(std::move(stmt));
      continue;
    }
    raiseLeadingBreak(stmt);
    append(result, ScopeExit(plan, stmt).run(std::move(stmt.body), stmt.site));
  }
  body = std::move(result);
}

} // namespace

void removeJumps(Plan &plan) {
  forEachBody(plan.body, [&](Body &body) { flatten(plan, body); });
  plan.stage = Stage::Structured;
}

} // namespace cu2cpp::plan
