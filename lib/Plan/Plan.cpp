#include "Plan/Plan.h"

#include "Plan/Walk.h"

namespace cu2cpp::plan {
namespace {

void merge(Requirements &into, const Requirements &more) {
  for (const Requirement *one : more)
    if (const auto at = std::ranges::lower_bound(into, one->number, {}, &Requirement::number);
        at == into.end() || *at != one)
      into.insert(at, one);
}

size_t hashOf(const Requirement &requirement) {
  size_t hash = requirement.kind;
  for (const Expr &operand : requirement.operands)
    forEachExpr(operand, [&](const Expr &node) {
      hash = 31 * hash + size_t(node.op) + node.bits + (node.variable ? node.variable->number : 0);
    });
  return hash;
}

} // namespace

Variable &Plan::add(std::string name, Type type, Variable::Kind kind) {
  Variable &variable = variables.emplace_back();
  variable.number = variables.size();
  variable.name = std::move(name);
  variable.type = type;
  variable.kind = kind;
  if (!variable.isLocal())
    variable.level = Level::Block;
  return variable;
}

Variable &Plan::addCopy(const Variable &original) {
  Variable &copy = variables.emplace_back(original);
  copy.number = variables.size();
  return copy;
}

Type Plan::arrayOf(Type element, size_t count) {
  TypeNode &node = types.emplace_back();
  node.kind = TypeKind::Array;
  node.elementNode = element.operator->();
  node.count = count;
  node.bytes = count * element->bytes;
  return Type(node);
}

Proof Plan::assume(Requirement requirement) {
  if (general && !requirement.routine)
    return std::nullopt;
  const size_t hash = hashOf(requirement);
  for (auto [one, end] = byHash_.equal_range(hash); one != end; ++one)
    if (const Requirement &old = *one->second;
        old.kind == requirement.kind && old.type == requirement.type &&
        old.elementBytes == requirement.elementBytes &&
        std::ranges::equal(old.operands, requirement.operands, isSame))
      return Requirements{&old};
  requirement.number = known_.size();
  return Requirements{byHash_.emplace(hash, &known_.emplace_back(std::move(requirement)))->second};
}

void Plan::adopt(const Requirements &needed) { merge(requirements, needed); }

bool Plan::hasAdopted(const Proof &proof) const {
  return proof && std::ranges::includes(requirements, *proof, {}, &Requirement::number,
                                        &Requirement::number);
}

Proof together(Proof a, const Proof &b) {
  if (!a || !b)
    return std::nullopt;
  merge(*a, *b);
  return a;
}

} // namespace cu2cpp::plan
