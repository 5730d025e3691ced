#include "Print/Expressions.h"

#include "Plan/Analysis/Step.h"
#include "Plan/Analysis/Uses.h"
#include "Plan/Spelling.h"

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

int precedenceOf(Op op) {
  return op <= Op::Sub        ? kSum
         : op <= Op::Rem      ? kProduct
         : op <= Op::Shr      ? kShift
         : op <= Op::BitXor   ? kBitwise
         : op <= Op::NotEqual ? kComparison
                              : kLogical;
}

bool isNumber(Type type) {
  return type.isInteger() || type.is(TypeKind::Bool) || type.is(TypeKind::Float);
}

bool saturates(const Expr &value) {
  return value.op == Op::Convert && value.type.isInteger() &&
         value.inner().type.is(TypeKind::Float);
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): these take nodes of the plan.

/// Without a conversion that an assignment or a condition makes by itself.
const Expr &whereConverted(const Expr &value) {
  if (value.op != Op::Convert || saturates(value))
    return value;
  const Type from = value.inner().type, to = value.type;
  const bool addsQualifiers = from.isPointer() && to.isPointer() &&
                              from->element() == to->element() && from->toConst <= to->toConst &&
                              from->toVolatile <= to->toVolatile;
  return addsQualifiers || (isNumber(from) && isNumber(to)) ? value.inner() : value;
}

/// Without a conversion that an operator makes by itself, given that its other operand, if
/// `beside`, has the operator's type.
const Expr &whereOperand(const Expr &value, bool beside) {
  if (value.op != Op::Convert || !isNumber(value.inner().type) || !isNumber(value.type))
    return value;
  const Type from = value.inner().type, to = value.type;
  const bool fromFloat = from.is(TypeKind::Float), toFloat = to.is(TypeKind::Float);
  const bool promotes = to == intType() && from->bytes < to->bytes;
  const bool ranksBelow = fromFloat != toFloat ? toFloat
                                               : (from->bytes < to->bytes && to->bytes >= 4) ||
                                                     (from == intType() && to == unsignedType());
  return promotes || (beside && ranksBelow) ? value.inner() : value;
}

/// The operand of a conversion between integers, without those conversions that keep all the bits
/// which the outer one does.
const Expr &whereTruncated(const Expr &operand, Type to) {
  return operand.op == Op::Convert && operand.type.isInteger() &&
                 operand.inner().type.isInteger() && operand.type->bytes >= to->bytes
             ? whereTruncated(operand.inner(), to)
             : operand;
}

bool isZero(const Expr &value) { return value.op == Op::Constant && value.constant == 0; }

// NOLINTEND(bugprone-return-const-ref-from-parameter)

std::string cast(Type type, const std::string &operand) {
  const std::string &name = type->spelling.forPrinting();
  return (isIdentifier(name) ? name : "static_cast<" + name + '>') + '(' + operand + ')';
}

/// A cast between pointers to classes would look for a base, and could change the address.
std::string pointerCast(const std::string &pointer, Type from, Type to) {
  const bool mayMove = from.is(TypeKind::Record) && to.is(TypeKind::Record) && from != to;
  return '(' + pointer + ')' + (mayMove ? "(void *)" : "");
}

} // namespace

ExprPrinter::ExprPrinter(const Plan &plan, Identifiers &names) : names_(names) {
  const Geometry &geometry = plan.geometry;
  tx = names.fresh("tx");
  ty = geometry.dimensions > 1 && !geometry.flat ? names.fresh("ty") : "0u";
  tz = geometry.dimensions > 2 && !geometry.flat ? names.fresh("tz") : "0u";
  lane = geometry.cutsRows() ? names.fresh("lane") : tx;
  runFirst = first = geometry.cutsRows() ? names.fresh("first") : "0";
  thread = ty == "0u" ? first : names.fresh("thread");
}

std::string ExprPrinter::slotOf(const Variable &variable) const {
  if (variable.level != Level::Lane)
    return thread;
  return variable.wholeBlock && thread != "0" ? thread + " + " + lane : lane;
}

std::string ExprPrinter::allLanes(const Variable &variable) {
  return names_.ofStorage(variable) + (variable.wholeBlock ? " + " + thread : "");
}

std::string ExprPrinter::atLeast(const Expr &value, int precedence) {
  Piece inner = text(value);
  return inner.precedence < precedence ? '(' + inner.text + ')' : std::move(inner.text);
}

std::string ExprPrinter::printConverted(const Expr &value) { return print(whereConverted(value)); }

std::string ExprPrinter::printAssignment(const Expr &target, const Expr &value) {
  const std::string place = ofPlace(target).text;
  const Expr &source = whereConverted(value);
  const bool isBitField = target.field && target.field->bits;
  if (source.isBinary() && source.op <= Op::BitXor && !source.guarded && !isBitField) {
    const bool shifts = source.op == Op::Shl || source.op == Op::Shr;
    if (const Expr &left = whereOperand(source.left(), !shifts);
        isSame(left, target) && !source.right().type.isPointer())
      return place + ' ' + spellingOf(source.op) + "= " +
             print(whereOperand(source.right(),
                                !shifts && &left == &source.left() && !left.type.isPointer()));
  }
  return place + " = " + print(source);
}

std::string ExprPrinter::ofBuiltin(Builtin builtin) const {
  if (builtin.name != Builtin::ThreadIdx)
    return spellingOf(builtin);
  return builtin.axis == Builtin::X ? "unsigned(" + tx + ')' : builtin.axis == Builtin::Y ? ty : tz;
}

ExprPrinter::Piece ExprPrinter::ofBinary(const Expr &value) {
  if (value.type.isInteger() && (value.op == Op::Add || value.op == Op::Sub)) {
    if (isZero(value.right()) && value.left().type == value.type)
      return text(value.left());
    if (isZero(value.left()) && value.op == Op::Add && value.right().type == value.type)
      return text(value.right());
    if (isZero(value.left()) && value.type->bytes >= 4 && value.right().type == value.type)
      return {'-' + atLeast(value.right(), kPrimary), kPrefix};
  }
  const int own = precedenceOf(value.op);
  const bool sameTypes = own != kShift && !value.left().type.isPointer() && !value.guarded;
  const Expr &right = value.guarded ? value.right() : whereOperand(value.right(), sameTypes);
  const Expr &left = value.guarded
                         ? value.left()
                         : whereOperand(value.left(), sameTypes && &right == &value.right());
  // Parentheses stand wherever a compiler would suggest them.
  const int least = own == kBitwise || own == kShift ? kPrefix
                    : own == kLogical                ? kComparison
                                                     : own + 1;
  const bool chains = own >= kSum || (own != kComparison && left.op == value.op);
  std::string result = atLeast(left, chains ? own : least);
  result += std::string(" ") + spellingOf(value.op) + ' ';
  result += !value.guarded
                ? atLeast(right, least)
                : (own == kShift ? "cu2cpp::shift(" : "cu2cpp::divisor(") + print(right) + ')';
  return {std::move(result), own};
}

ExprPrinter::Piece ExprPrinter::ofSelect(const Expr &value) {
  // Between two structs, C++ would choose an address, and keep both in memory.
  const auto arm = [&](const Expr &one) {
    return one.isPlace() && !one.type.isScalar() ? cast(one.type, print(one))
                                                 : atLeast(one, kLogical);
  };
  std::string result = atLeast(whereConverted(value.test()), kLogical) + " ? ";
  result += arm(value.ifTrue()) + " : ";
  return {result + arm(value.ifFalse()), kAssignment};
}

ExprPrinter::Piece ExprPrinter::ofConversion(const Expr &value) {
  const Type from = value.inner().type, to = value.type;
  if (saturates(value))
    return {"cu2cpp::saturate<" + nameOf(to) + ">(" + print(value.inner()) + ')', kPrimary};
  if (from.isInteger() && to.isInteger()) {
    const Expr &source = whereTruncated(value.inner(), to);
    // tx is an int that is never negative.
    if (source.is(Builtin::ThreadIdx, Builtin::X))
      return {to == intType() ? tx : cast(to, tx), kPrimary};
    return {cast(to, print(source)), kPrimary};
  }
  if (!from.isPointer() && !to.isPointer())
    return {cast(to, print(value.inner())), kPrimary};
  const bool both = from.isPointer() && to.isPointer();
  return {pointerCast(nameOf(to), both ? from->element() : from, both ? to->element() : to) +
              atLeast(value.inner(), kPrefix),
          kPrefix};
}

ExprPrinter::Piece ExprPrinter::ofAffine(const Expr &value) {
  const Expr &base = value.base();
  const Piece offset = value.stride == 1
                           ? Piece{tx, kPrimary}
                           : Piece{std::to_string(value.stride) + " * " + tx, kProduct};
  if (base.constant == 0)
    return value.type == intType() ? offset : Piece{cast(value.type, offset.text), kPrimary};
  if (value.type.isPointer())
    return {atLeast(base, kSum) + " + " + offset.text, kSum};
  return {"cu2cpp::plus<" + nameOf(value.type) + ">(" + printConverted(base) + ", " + offset.text +
              ')',
          kPrimary};
}

/// An index that cannot wrap is a sum of longs, which a compiler can step a pointer by.
std::string ExprPrinter::ofSubscript(const Expr &index) {
  if (index.op != Op::Affine || index.type != longType())
    return print(index);
  const std::string base = index.base().constant == 0 ? "" : atLeast(index.base(), kSum) + " + ";
  if (lane == tx)
    return base +
           (index.stride == 1 ? "long(" + tx + ')' : std::to_string(index.stride) + "L * " + tx);
  const std::string wide = "long(" + first + ") + " + lane;
  return base + (index.stride == 1 ? wide : std::to_string(index.stride) + " * (" + wide + ')');
}

ExprPrinter::Piece ExprPrinter::ofField(const Expr &place) {
  const std::string &name = place.field->spelling.forPrinting();
  const Expr *whole = &place.base();
  while (whole->field && !whole->field->spelling)
    whole = &whole->base();
  // A lambda's capture has no name, and is spelt as a call.
  if (const size_t hole = name.find(kValueHole); hole != std::string::npos)
    return {name.substr(0, hole) + print(*whole) + name.substr(hole + 1), kPrimary};
  if (place.field->isBase)
    return {'(' + name + ')' + atLeast(*whole, kPrefix), kPrefix};
  if (whole->op == Op::Deref)
    return {atLeast(whole->base(), kPrimary) + "->" + name, kPrimary};
  return {atLeast(*whole, kPrimary) + '.' + name, kPrimary};
}

ExprPrinter::Piece ExprPrinter::ofPlace(const Expr &place) {
  switch (place.op) {
  case Op::Variable:
    return {place.variable->storage == Variable::Columns ? names_.ofStorage(*place.variable)
                                                         : names_.of(*place.variable),
            kPrimary};
  case Op::Global:
    return {place.global->spelling.forPrinting(), kPrimary};
  case Op::Deref:
    return {'*' + atLeast(place.base(), kPrefix), kPrefix};
  case Op::Field:
    return ofField(place);
  case Op::View: {
    const std::string pointer =
        pointerCast(place.type->spelling.forPrinting() + " *", place.base().type, place.type) +
        ofAddress(place.base()).text;
    return {'(' + pointer + ")[" + ofSubscript(place.index()) + ']', kPrimary};
  }
  default:
    const Variable *local = localOf(place);
    const bool lastOfColumn = local && local->storage == Variable::Columns && !place.type.isArray();
    const std::string base = atLeast(place.base(), kPrimary);
    return {base + '[' + ofSubscript(place.index()) + ']' +
                (lastOfColumn ? '[' + slotOf(*local) + ']' : ""),
            kPrimary};
  }
}

/// A class may have an operator& of its own.
ExprPrinter::Piece ExprPrinter::ofAddress(const Expr &place) {
  if (place.type.is(TypeKind::Record))
    return {"__builtin_addressof(" + print(place) + ')', kPrimary};
  return {'&' + atLeast(place, kPrefix), kPrefix};
}

ExprPrinter::Piece ExprPrinter::ofArgument(const Expr &operand, bool pointee) {
  if (pointee)
    return operand.op == Op::Address ? text(operand.inner())
                                     : Piece{'*' + atLeast(operand, kPrefix), kPrefix};
  // An array could choose another overload than a pointer, and a reference would be bound to one
  // arm of a choice.
  if (operand.op == Op::Decay)
    return {'+' + atLeast(operand.inner(), kPrefix), kPrefix};
  if (operand.op == Op::Select && operand.type.isScalar() && operand.type->spelling &&
      operand.ifTrue().op != Op::Constant && operand.ifFalse().op != Op::Constant)
    return {cast(operand.type, print(operand)), kPrimary};
  return text(operand);
}

/// The form of a call that makes the given one for one lane at a time.
std::string ExprPrinter::inTurn(const Expr &call, const std::string &form) {
  std::string parameters, inner, holes;
  for (const char one : form) {
    if (one != kValueHole && one != kPointeeHole) {
      inner += one;
      continue;
    }
    const std::string name = names_.fresh("operand");
    parameters += (parameters.empty() ? "auto " : ", auto ") + name;
    inner += one == kPointeeHole ? "(*" + name + ')' : name;
    holes += std::string(", ") + kValueHole;
  }
  const bool adds =
      call.type.isInteger() && call.operands[1].type == call.type &&
      atomicBehind(call.intrinsic()).value_or(call.intrinsic()) == Intrinsic::AtomicAdd;
  return std::string(adds ? "cu2cpp::addInTurn" : "cu2cpp::inTurn") + "([&](" + parameters +
         ") { return " + inner + "; }" + holes + ')';
}

ExprPrinter::Piece ExprPrinter::ofCall(const Expr &value) {
  const Callee &callee = *value.callee;
  auto operand = value.operands.begin();
  std::string form = callee.form.forPrinting();
  if (!callee.form) {
    const Accumulator *held = callee.accumulator;
    form = (held ? names_.of(*held) + ".add" : callee.name.forPrinting()) + '(';
    operand += held && held->address ? 1 : 0;
    for (auto one = operand; one != value.operands.end(); ++one)
      form += std::string(one == operand ? "" : ", ") + kValueHole;
    form += ')';
  }
  if (inStep && takesTurns(callee))
    form = inTurn(value, form);
  std::string result;
  for (size_t i = 0; i < form.size(); ++i) {
    if (form[i] != kValueHole && form[i] != kPointeeHole) {
      result += form[i];
      continue;
    }
    const bool delimited = i > 0 &&
                           std::string_view(",)]}").find(form[i + 1]) != std::string::npos &&
                           (std::string_view("([{").find(form[i - 1]) != std::string::npos ||
                            (i > 1 && form[i - 2] == ','));
    const Piece piece = ofArgument(*operand++, form[i] == kPointeeHole);
    result += delimited || piece.precedence == kPrimary ? piece.text : '(' + piece.text + ')';
  }
  return {result, kPrimary};
}

ExprPrinter::Piece ExprPrinter::text(const Expr &value) {
  // A bit-field would be promoted by its width.
  if (value.field && value.field->bits && value.type.isInteger())
    return {cast(value.type, ofPlace(value).text), kPrimary};
  if (value.isPlace())
    return ofPlace(value);
  if (value.isBinary())
    return ofBinary(value);
  switch (value.op) {
  case Op::Address:
    return ofAddress(value.inner());
  case Op::Decay:
    return text(value.inner());
  case Op::Constant:
    return {spellingOfConstant(value), kPrimary};
  case Op::Builtin:
    return {ofBuiltin(value.builtin), kPrimary};
  case Op::Convert:
    return ofConversion(value);
  case Op::Select:
    return ofSelect(value);
  case Op::Call:
    return ofCall(value);
  case Op::Affine:
    return ofAffine(value);
  case Op::Tx:
    return {tx, kPrimary};
  case Op::First:
    return {first, kPrimary};
  case Op::RunFirst:
    return {runFirst, kPrimary};
  case Op::AllLanes:
    return {allLanes(*value.variable), kSum};
  case Op::Lanes:
    return {lanes, kPrimary};
  case Op::Active:
    return {lanes + ".bits(" + (value.variable ? allLanes(*value.variable) : "") + ')', kPrimary};
  default:
    const Expr &inner =
        value.op == Op::Not ? whereConverted(value.inner()) : whereOperand(value.inner(), false);
    return {spellingOf(value.op) + atLeast(inner, kPrimary), kPrefix};
  }
}

} // namespace cu2cpp::plan
