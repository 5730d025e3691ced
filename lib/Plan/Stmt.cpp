#include "Plan/Stmt.h"

#include <algorithm>
#include <iterator>

namespace cu2cpp::plan {

Stmt marker(Kind kind, const Site &site) {
  Stmt result;
  result.kind = kind;
  result.site = site;
  return result;
}

Stmt declare(Variable &variable, std::optional<Expr> value, const Site &site) {
  Stmt result = marker(Kind::Declare, site);
  result.variable = &variable;
  if (value)
    result.operands.push_back(std::move(*value));
  return result;
}

Stmt assign(Expr target, Expr value, const Site &site) {
  Stmt result = marker(Kind::Assign, site);
  result.operands.push_back(std::move(value));
  result.operands.push_back(std::move(target));
  return result;
}

Stmt invoke(Expr call, Variable *result, const Site &site) {
  Stmt stmt = marker(Kind::Call, site);
  stmt.variable = result;
  stmt.operands.push_back(std::move(call));
  return stmt;
}

Stmt combine(Op op, Variable &total, Expr value, const Site &site) {
  Stmt result = assign(read(total), convert(std::move(value), total.type), site);
  result.kind = Kind::Combine;
  result.op = op;
  return result;
}

Stmt when(Expr condition, Body body, const Site &site) {
  Stmt result = marker(Kind::If, site);
  result.operands.push_back(std::move(condition));
  result.body = std::move(body);
  return result;
}

void makeUnconditional(Stmt &stmt) {
  if (stmt.kind == Kind::Interior)
    stmt.body = std::exchange(stmt.otherwise, {});
  stmt.kind = Kind::If;
  stmt.operands = {literal(1, boolType())};
}

void append(Body &body, Body more) { std::ranges::move(more, std::back_inserter(body)); }

Body only(Stmt stmt) {
  Body result;
  result.push_back(std::move(stmt));
  return result;
}

} // namespace cu2cpp::plan
