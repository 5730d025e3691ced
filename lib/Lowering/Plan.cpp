#include "Lowering/Plan.h"

#include <algorithm>
#include <iterator>
#include <map>

namespace cu2cpp::plan {
namespace {

Type scalar(Type::Kind kind, std::string name, unsigned bytes) {
  Type type;
  type.kind = kind;
  type.name = std::move(name);
  type.bytes = bytes;
  return type;
}

Expr node(Op op, const Type &type, std::string text, Expr operand) {
  Expr result = leaf(op, type);
  result.text = std::move(text);
  result.operands.push_back(std::move(operand));
  return result;
}

} // namespace

size_t Type::totalBytes() const {
  size_t total = bytes;
  for (const unsigned extent : extents)
    total *= extent;
  return total;
}

Type boolType() { return scalar(Type::Bool, "bool", 1); }
Type intType() { return scalar(Type::Signed, "int", 4); }
Type unsignedType() { return scalar(Type::Unsigned, "unsigned", 4); }
Type longType() { return scalar(Type::Signed, "long", 8); }

Expr leaf(Op op, const Type &type) {
  Expr result;
  result.op = op;
  result.type = type;
  return result;
}

Expr literal(int64_t value, const Type &type) {
  Expr result;
  result.type = type;
  result.constant = value;
  result.text = std::to_string(value);
  if (type.kind == Type::Bool)
    result.text = value ? "true" : "false";
  else if (type.name == "unsigned")
    result.text += 'u';
  else if (type.name != "int")
    result.text = "static_cast<" + type.name + ">(" + result.text + ')';
  return result;
}

Expr read(Variable &variable) {
  Expr result;
  result.op = Op::Variable;
  result.type = variable.type;
  result.variable = &variable;
  return result;
}

Expr binary(std::string op, Expr left, Expr right, const Type &type) {
  Expr result = node(Op::Binary, type, std::move(op), std::move(left));
  result.operands.push_back(std::move(right));
  return result;
}

Expr builtin(std::string name) {
  Expr result = leaf(Op::Builtin, unsignedType());
  result.text = std::move(name);
  return result;
}

Expr assign(Expr target, Expr value, std::string op) {
  const Type type = target.type;
  Expr result = binary(std::move(op), std::move(target), std::move(value), type);
  result.op = Op::Assign;
  return result;
}

Expr call(const std::string &name, std::vector<Expr> operands, const Type &type) {
  Expr result;
  result.op = Op::Call;
  result.type = type;
  result.text = name + '(';
  for (size_t i = 0; i < operands.size(); ++i)
    result.text += std::string(i ? ", " : "") + kHole;
  result.text += ')';
  result.operands = std::move(operands);
  return result;
}

Expr convert(Expr value, const Type &type) {
  return value.type.name == type.name ? value : node(Op::Cast, type, type.name, std::move(value));
}

Expr explicitly(Expr value) {
  if (value.op == Op::Cast && value.text.empty()) {
    value.text = value.type.name;
    value.operands[0] = explicitly(std::move(value.operands[0]));
  }
  return value;
}

Expr negate(Expr condition) {
  static const std::map<std::string, std::string> kOpposites = {
      {"<", ">="}, {">=", "<"}, {">", "<="}, {"<=", ">"}, {"==", "!="}, {"!=", "=="}};
  if (condition.op == Op::Prefix && condition.text == "!")
    return explicitly(std::move(condition.operands[0]));
  if (condition.op == Op::Binary && (condition.text == "&&" || condition.text == "||"))
    return binary(condition.text == "&&" ? "||" : "&&", negate(std::move(condition.operands[0])),
                  negate(std::move(condition.operands[1])), boolType());
  if (condition.op == Op::Binary && kOpposites.contains(condition.text) &&
      condition.operands[0].type.isInteger())
    return binary(kOpposites.at(condition.text), std::move(condition.operands[0]),
                  std::move(condition.operands[1]), boolType());
  return node(Op::Prefix, boolType(), "!", std::move(condition));
}

std::string mirror(const std::string &op) {
  static const std::map<std::string, std::string> kMirrored = {
      {"<", ">"}, {">", "<"}, {"<=", ">="}, {">=", "<="}, {"==", "=="}, {"!=", "!="}};
  return kMirrored.contains(op) ? kMirrored.at(op) : "";
}

Expr both(Expr left, Expr right) {
  return binary("&&", std::move(left), std::move(right), boolType());
}

Expr dereference(Expr pointer, const Type &type) {
  if (pointer.op == Op::Address && pointer.operands[0].type.name == type.name)
    return std::move(pointer.operands[0]);
  return node(Op::Deref, type, "", std::move(pointer));
}

Stmt marker(Kind kind, const Place &place) {
  Stmt result;
  result.kind = kind;
  result.place = place;
  return result;
}

Stmt declare(Variable &variable, std::optional<Expr> value, const Place &place) {
  Stmt result = marker(Kind::Declare, place);
  result.variable = &variable;
  result.value = std::move(value);
  return result;
}

Stmt evaluate(Expr value, const Place &place) {
  Stmt result = marker(Kind::Evaluate, place);
  result.value = std::move(value);
  return result;
}

Stmt when(Expr condition, Body body, const Place &place) {
  Stmt result = marker(Kind::If, place);
  result.value = std::move(condition);
  result.body = std::move(body);
  return result;
}

void append(Body &body, Body more) { std::ranges::move(more, std::back_inserter(body)); }

Variable &Plan::addCopy(const Variable &original) {
  Variable &copy = add("", Type());
  const unsigned number = copy.number;
  copy = original;
  copy.number = number;
  return copy;
}

Variable &Plan::add(std::string name, Type type) {
  Variable &variable = variables.emplace_back();
  variable.number = variables.size();
  variable.name = std::move(name);
  variable.type = std::move(type);
  return variable;
}

} // namespace cu2cpp::plan
