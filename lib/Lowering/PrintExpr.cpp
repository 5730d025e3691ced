#include "Lowering/PrintExpr.h"

#include "Lowering/Walk.h"

#include <cctype>

namespace cu2cpp::plan {
namespace {

enum Precedence : int {
  kAssignment = 1,
  kLogical,
  kBitwise,
  kComparison,
  kShift,
  kSum,
  kProduct,
  kPrefix,
  kPrimary
};

int precedenceOf(const std::string &op) {
  if (op == "*" || op == "/" || op == "%")
    return kProduct;
  if (op == "+" || op == "-")
    return kSum;
  if (op == "<<" || op == ">>")
    return kShift;
  if (op == "&&" || op == "||")
    return kLogical;
  return op == "&" || op == "|" || op == "^" ? kBitwise : kComparison;
}

const Expr &asWritten(const Expr &value) {
  return value.op == Op::Cast && value.text.empty() ? asWritten(value.operands[0]) : value;
}

bool isWord(char one) {
  return std::isalnum(static_cast<unsigned char>(one)) || one == '_' || one & 0x80;
}

} // namespace

std::set<std::string> identifiersIn(const std::string &text) {
  std::set<std::string> result;
  for (size_t i = 0; i < text.size();) {
    size_t end = i + 1;
    if (text[i] == '"' || text[i] == '\'') {
      while (end < text.size() && text[end] != text[i])
        end += text[end] == '\\' ? 2 : 1;
      ++end;
    } else if (text.compare(i, 2, "//") == 0 || text[i] == '#') {
      end = text.find('\n', i);
    } else if (isWord(text[i])) {
      const bool number = std::isdigit(static_cast<unsigned char>(text[i]));
      while (end < text.size() &&
             (isWord(text[end]) || (number && (text[end] == '.' || text[end] == '\''))))
        ++end;
      if (!number)
        result.insert(text.substr(i, end - i));
    }
    i = end;
  }
  return result;
}

ExprPrinter::ExprPrinter(const Plan &plan)
    : plan_(plan), taken_{"blockIdx", "blockDim", "gridDim", "launch", "cu2cpp"} {
  taken_.insert(plan.reserved.begin(), plan.reserved.end());
  forEachExpr(plan.body, [&](const Expr &node) {
    if (node.op != Op::Member && node.op != Op::Builtin)
      taken_.merge(identifiersIn(node.text));
  });
  for (const Variable &variable : plan.variables) {
    taken_.merge(identifiersIn(variable.type.name));
    if (variable.home == Variable::Parameter)
      taken_.insert(names_[&variable] = variable.name);
  }
  const Geometry &geometry = plan.geometry;
  tx = freshName("tx");
  ty = geometry.dimensions > 1 && !geometry.flat ? freshName("ty") : "0u";
  tz = geometry.dimensions > 2 && !geometry.flat ? freshName("tz") : "0u";
  lane = geometry.cutsRows() ? freshName("lane") : tx;
  runFirst = first = geometry.cutsRows() ? freshName("first") : "0";
  thread = ty == "0u" ? first : freshName("thread");
}

std::string ExprPrinter::freshName(const std::string &wanted) {
  std::string name = wanted;
  for (unsigned copy = 2; !taken_.insert(name).second; ++copy)
    name = wanted + (wanted.ends_with('_') ? "" : "_") + std::to_string(copy);
  return name;
}

const std::string &ExprPrinter::nameOf(const Variable &variable) {
  std::string &name = names_[&variable];
  return name.empty() ? name = freshName(variable.name) : name;
}

const std::string &ExprPrinter::storageOf(const Variable &variable) {
  std::string &name = storage_[&variable];
  return name.empty() ? name = freshName(nameOf(variable) + "_all") : name;
}

std::string ExprPrinter::slotOf(const Variable &variable) const {
  if (variable.level != Level::Lane)
    return thread;
  return variable.wholeBlock && thread != "0" ? thread + " + " + lane : lane;
}

std::string ExprPrinter::allLanes(const Variable &variable) {
  return storageOf(variable) + (variable.wholeBlock ? " + " + thread : "");
}

std::string ExprPrinter::print(const Expr &value) { return text(value).text; }

std::string ExprPrinter::atLeast(const Expr &value, int precedence) {
  const Text inner = text(value);
  return inner.precedence < precedence ? '(' + inner.text + ')' : inner.text;
}

std::string ExprPrinter::ofBuiltin(const std::string &name) const {
  if (!name.starts_with("threadIdx"))
    return name;
  return name.back() == 'x' ? "unsigned(" + tx + ')' : name.back() == 'y' ? ty : tz;
}

ExprPrinter::Text ExprPrinter::ofBinary(const Expr &value) {
  const int own = precedenceOf(value.text);
  // Parentheses stand wherever a compiler would suggest them.
  const int least = own == kBitwise || own == kShift ? kPrefix
                    : own == kLogical                ? kComparison
                                                     : own + 1;
  const Expr &left = asWritten(value.operands[0]);
  const bool chains =
      own >= kSum || (own != kComparison && left.op == Op::Binary && left.text == value.text);
  return {atLeast(left, chains ? own : least) + ' ' + value.text + ' ' +
              atLeast(value.operands[1], least),
          own};
}

ExprPrinter::Text ExprPrinter::ofAssignment(const Expr &value) {
  const Expr &target = value.operands[0], &source = asWritten(value.operands[1]);
  if (value.text == "=" && target.op == Op::Variable && source.op == Op::Binary &&
      asWritten(source.operands[0]).op == Op::Variable &&
      asWritten(source.operands[0]).variable == target.variable && source.type.kind != Type::Bool)
    return {print(target) + ' ' + source.text + "= " + print(source.operands[1]), kAssignment};
  return {atLeast(target, kPrefix) + ' ' + value.text + ' ' + print(value.operands[1]),
          kAssignment};
}

ExprPrinter::Text ExprPrinter::ofAffine(const Expr &value) {
  const Expr &base = value.operands[0];
  const Text offset = value.stride == 1 ? Text{tx, kPrimary}
                                        : Text{std::to_string(value.stride) + " * " + tx, kProduct};
  if (base.constant == 0)
    return value.type.name == "int" ? offset
                                    : Text{(std::ranges::all_of(value.type.name, isWord)
                                                ? value.type.name
                                                : "static_cast<" + value.type.name + '>') +
                                               '(' + offset.text + ')',
                                           kPrimary};
  const bool cannotOverflow =
      value.type.kind != Type::Signed ||
      (value.exact && std::ranges::includes(plan_.requirements, *value.exact));
  if (!cannotOverflow)
    return {"cu2cpp::plus(" + print(base) + ", " + offset.text + ')', kPrimary};
  return {atLeast(base, kSum) + " + " + offset.text, kSum};
}

/// Sums of ints wrap, and a compiler that must allow for that can neither step a pointer through
/// the elements nor load them as a vector. Those that it gathers do better with ints.
std::string ExprPrinter::ofSubscript(const Expr &index) {
  if (!inVectorLoop && index.op == Op::Binary && (index.text == "+" || index.text == "-") &&
      index.type.name == "int" && !index.constant)
    return "long(" + print(index.operands[0]) + ") " + index.text + ' ' +
           atLeast(index.operands[1], kProduct);
  if (index.op != Op::Affine || index.type.name != "int" || index.exact != Requirements())
    return print(index);
  const std::string base =
      index.operands[0].constant == 0 ? "" : atLeast(index.operands[0], kSum) + " + ";
  if (lane == tx)
    return base +
           (index.stride == 1 ? "long(" + tx + ')' : std::to_string(index.stride) + "L * " + tx);
  const std::string wide = "long(" + first + ") + " + lane;
  return base + (index.stride == 1 ? wide : std::to_string(index.stride) + " * (" + wide + ')');
}

ExprPrinter::Text ExprPrinter::ofIndex(const Expr &value) {
  const Variable *root = rootOf(value);
  const bool lastOfColumn = root && root->storage == Variable::Columns && !value.type.isArray();
  return {atLeast(value.operands[0], kPrimary) + '[' + ofSubscript(value.operands[1]) + ']' +
              (lastOfColumn ? '[' + slotOf(*root) + ']' : ""),
          kPrimary};
}

ExprPrinter::Text ExprPrinter::ofCall(const Expr &value) {
  std::string result;
  auto operand = value.operands.begin();
  const std::string &form = value.text;
  for (size_t i = 0; i < form.size(); ++i) {
    if (form[i] != kHole) {
      result += form[i];
      continue;
    }
    const bool delimited = i + 1 < form.size() &&
                           std::string(",)]}").find(form[i + 1]) != std::string::npos && i > 0 &&
                           (std::string("([{").find(form[i - 1]) != std::string::npos ||
                            (i > 1 && form[i - 2] == ','));
    result += atLeast(*operand++, delimited ? kAssignment : kPrimary);
  }
  return {result, kPrimary};
}

ExprPrinter::Text ExprPrinter::ofCast(const Expr &value) {
  const Expr &operand = value.operands[0];
  if (value.text.empty())
    return text(operand);
  if (std::ranges::all_of(value.text, isWord))
    return {value.text + '(' + print(operand) + ')', kPrimary};
  return {'(' + value.text + ')' + atLeast(operand, kPrefix), kPrefix};
}

ExprPrinter::Text ExprPrinter::text(const Expr &value) {
  const auto operand = [&](size_t index, int precedence) {
    return atLeast(value.operands[index], precedence);
  };
  switch (value.op) {
  case Op::Literal:
  case Op::Global:
  case Op::Closure:
    return {value.text, kPrimary};
  case Op::Variable:
    return {value.variable->storage == Variable::Columns ? storageOf(*value.variable)
                                                         : nameOf(*value.variable),
            kPrimary};
  case Op::Builtin:
    return {ofBuiltin(value.text), kPrimary};
  case Op::Prefix:
    return {value.text + operand(0, kPrimary), kPrefix};
  case Op::Binary:
    return ofBinary(value);
  case Op::Conditional:
    return {operand(0, kLogical) + " ? " + operand(1, kLogical) + " : " + operand(2, kLogical),
            kAssignment};
  case Op::Assign:
    return ofAssignment(value);
  case Op::Step:
    return {ofCall(value).text, kPrefix};
  case Op::Index:
    return ofIndex(value);
  case Op::Member:
    if (value.operands[0].op == Op::Deref)
      return {atLeast(value.operands[0].operands[0], kPrimary) + "->" + value.text, kPrimary};
    return {operand(0, kPrimary) + '.' + value.text, kPrimary};
  case Op::Deref:
    return {'*' + operand(0, kPrefix), kPrefix};
  case Op::Address:
    if (value.operands[0].type.kind == Type::Record && !value.operands[0].type.plain)
      return {"__builtin_addressof(" + print(value.operands[0]) + ')', kPrimary};
    return {'&' + operand(0, kPrefix), kPrefix};
  case Op::Decay:
    return text(value.operands[0]);
  case Op::Cast:
    return ofCast(value);
  case Op::Call:
    return ofCall(value);
  case Op::Affine:
    return ofAffine(value);
  case Op::Tx:
    return {tx, kPrimary};
  case Op::First:
    return {first, kPrimary};
  case Op::Cut:
    return {"true", kPrimary};
  case Op::Within:
    return {"within(" + print(value.operands[0]) + ", " + print(value.operands[1]) + ", " +
                print(value.operands[2]) + ')',
            kPrimary};
  case Op::RunFirst:
    return {runFirst, kPrimary};
  case Op::AllLanes:
    return {allLanes(*value.variable), kSum};
  case Op::Lanes:
    return {lanes, kPrimary};
  case Op::Active:
    return {lanes + ".bits(" + (value.variable ? allLanes(*value.variable) : "") + ')', kPrimary};
  }
  return {};
}

} // namespace cu2cpp::plan
