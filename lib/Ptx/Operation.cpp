// Fits an instruction's operands to a row of the table, and fills in the row's C++.
#include "Ptx/Operation.h"

#include <algorithm>

namespace cu2cpp::ptx {
namespace {

using Shape = Operand::Shape;

void replaceAll(std::string &text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

std::string cast(const Type &type, const std::string &value) {
  return std::string(type.cpp) + "(" + value + ")";
}

std::string formatOf(const Type &type) { return "ptx::narrow::" + std::string(type.format); }

bool isList(char letter) { return letter == 'L' || letter == 'R' || letter == 'M'; }

class Operation {
public:
  Operation(const Statement &statement, Scope &scope)
      : name_(statement.word), operands_(statement.operands), instruction_(decode(name_)),
        scope_(scope) {
    if (instruction_.key.starts_with("red.")) {
      instruction_.key.replace(0, 3, "atom");
      operands_.insert(operands_.begin(), {Shape::Scalar, {{0, "_"}}});
    }
    if (instruction_.hasCachePolicy && !operands_.empty())
      operands_.pop_back();
  }

  std::string write() {
    const std::vector<const Variant *> variants = findVariants(instruction_);
    const auto fitting = std::find_if(variants.begin(), variants.end(),
                                      [&](const Variant *variant) { return fits(*variant); });
    if (fitting == variants.end())
      return refuse(variants.empty() ? ""
                                     : " with " + std::to_string(operands_.size()) + " operands");
    scope_.addEffect((*fitting)->effect);
    return instruction_.key == "mov" ? move() : apply(**fitting);
  }

private:
  /// Only by its type does the last operand of `cp.async` say whether it is a size.
  bool fits(const Variant &variant) const {
    if (variant.operands.size() - (variant.operands[0] == '-' ? 1 : 0) != operands_.size())
      return false;
    return variant.key != "cp.async" ||
           (variant.operands.back() == 'p') == scope_.isPredicate(operands_.back().terms[0].word);
  }

  std::string refuse(const std::string &detail) {
    scope_.fail("PTX instruction '" + name_ + "'" + detail + " is not supported by cu2cpp");
    return {};
  }

  template <class... Shapes> void require(const Operand &operand, Shapes... allowed) {
    if (((operand.shape != allowed) && ...))
      refuse(" with operands of this shape");
  }

  const Type &typeOf(char letter) {
    const std::vector<const Type *> &types = instruction_.types;
    switch (letter) {
    case 'T':
    case 'L':
      return *types[0];
    case 'M':
      return types[0]->bits == 64 ? *types[0] : *findType("u32");
    case 'U':
      return *types[1];
    case 'V':
      return *types[2];
    case 'W':
      if (const Type *wide = findType(types[0]->kind, 2 * types[0]->bits))
        return *wide;
      refuse("");
      return *types[0];
    case 's':
      return *findType("s32");
    case 'p':
    case 'Q':
      return *findType("pred");
    default:
      return *findType("u32");
    }
  }

  std::string rounding() const { return "ptx::Rounding::" + std::string(instruction_.rounding); }

  std::string list(const Operand &operand, const Type &type) {
    std::string text =
        "ptx::Pack<" + std::string(type.cpp) + ", " + std::to_string(operand.terms.size()) + ">{{";
    for (const Term &term : operand.terms)
      text += (&term == operand.terms.data() ? "" : ", ") + scope_.read(term, type);
    return text + "}}";
  }

  /// Writes the elements of the Pack `value` to the terms of `operand`.
  std::string scatter(const Operand &operand, const std::string &value) {
    std::string text = "{ const auto ptxResult = " + value + "; ";
    for (size_t i = 0; i < operand.terms.size(); ++i)
      text += scope_.write(operand.terms[i], "ptxResult.at[" + std::to_string(i) + "]");
    return text + "} ";
  }

  std::string address(const Operand &operand, std::string_view space) {
    if (!instruction_.key.starts_with("isspacep"))
      require(operand, Shape::Address);
    std::string sum;
    for (const Term &term : operand.terms)
      sum += sum.empty() ? scope_.read(term, *findType("u64"))
                         : " + " + scope_.read(term, *findType("s32"));
    return "ptx::" + std::string(space) + "(" + sum + ")";
  }

  std::string source(const Operand &operand, char letter) {
    if (letter == 'A' || letter == 'G')
      return address(operand, letter == 'A' ? instruction_.space : "global");
    const Type &type = typeOf(letter);
    if (isList(letter)) {
      require(operand, Shape::Vector, Shape::Scalar);
      return list(operand, type);
    }
    require(operand, Shape::Scalar);
    const std::string value = scope_.read(operand.terms[0], type);
    readsPair_ |= type.isPair();
    if (type.kind == 'e')
      return formatOf(type) + "::widen(uint8_t(" + value + " >> 8 * ptxPart))";
    if (type.kind == 'h')
      return flushed(formatOf(type) + "::widen(uint16_t(" + value +
                         (type.isPair() ? " >> 16 * ptxPart))" : "))"),
                     type);
    return flushed(value, type);
  }

  /// Applies .ftz, which in a conversion concerns only the f32 side.
  std::string flushed(const std::string &value, const Type &type) const {
    if (instruction_.flushes && type.name == "f32")
      return "ptx::flush(" + value + ")";
    if (instruction_.flushes && type.kind == 'h' && !instruction_.key.starts_with("cvt"))
      return "ptx::flush<" + formatOf(type) + ">(" + value + ")";
    return value;
  }

  /// Applies the modifiers of a result, and gives it its type.
  std::string finish(std::string value, const Type &type) const {
    if (instruction_.clampsToUnit)
      value = "ptx::clampToUnit(" + value + ")";
    if (instruction_.clampsAtZero)
      value = "ptx::clampAtZero(" + value + ")";
    if (type.kind == 'e')
      return "ptx::bothBytes([&](int ptxPart) { return " + formatOf(type) + "::nearest(" + value +
             ", true); })";
    if (type.kind == 't' && instruction_.staysFinite)
      return "ptx::finiteTf32(" + value + ")";
    if (type.kind != 'h')
      return flushed(cast(type, value), type);
    value = "ptx::narrow::round<" + formatOf(type) + ", " + rounding() + ">(" +
            flushed(value, type) + ")";
    if (instruction_.staysFinite)
      value = "ptx::finite<" + formatOf(type) + ">(" + value + ")";
    return type.isPair() ? "ptx::bothParts([&](int ptxPart) { return " + value + "; })" : value;
  }

  std::string fill(const Variant &variant, size_t firstSource) {
    std::string code(variant.code);
    replaceAll(code, "$C", instruction_.comparison);
    replaceAll(code, "$R", rounding());
    replaceAll(code, "$S", instruction_.space);
    if (!instruction_.types.empty())
      replaceAll(code, "$T", instruction_.types[0]->cpp);
    std::string elements;
    for (const Type *type : instruction_.types)
      elements += (elements.empty() ? "" : ", ") + elementOf(*type);
    replaceAll(code, "$E", elements);
    replaceAll(code, "$M", instruction_.shape);
    replaceAll(code, "$X", instruction_.transposed ? "true" : "false");
    replaceAll(code, "$F", instruction_.staysFinite ? "true" : "false");
    if (firstSource > 0)
      replaceAll(code, "$N", std::to_string(operands_[0].terms.size()));
    // One pass, as a C++ name may itself hold a dollar sign.
    std::vector<std::string> sources;
    for (size_t i = firstSource; i < operands_.size(); ++i)
      sources.push_back(source(operands_[i], variant.operands[i + 1 - firstSource]));
    std::string filled;
    for (size_t i = 0; i < code.size(); ++i)
      filled += code[i] == '$' ? sources[code[++i] - '1'] : std::string(1, code[i]);
    return filled;
  }

  std::string apply(const Variant &variant) {
    const char letter = variant.operands[0];
    const std::string value = fill(variant, letter == '-' ? 0 : 1);
    if (letter == '-')
      return value + "; ";
    const Type &type = typeOf(letter);
    if ((readsPair_ || variant.code.starts_with("ptxPart")) && !type.isPair())
      return refuse("");
    if (isList(letter) || letter == '|' || letter == 'Q') {
      require(operands_[0], isList(letter) ? Shape::Vector : Shape::Pair, Shape::Scalar);
      return scatter(operands_[0], value);
    }
    require(operands_[0], Shape::Scalar);
    return scope_.write(operands_[0].terms[0], finish(value, type));
  }

  /// `mov` keeps bits as they are, and may also pack or unpack a vector.
  std::string move() {
    const Type &type = *instruction_.types[0];
    const Operand &to = operands_[0];
    const Operand &from = operands_[1];
    require(to, Shape::Vector, Shape::Scalar);
    require(from, Shape::Vector, Shape::Scalar);
    const size_t count = to.terms.size() * from.terms.size();
    if (count == 1)
      return scope_.write(to.terms[0], scope_.read(from.terms[0], type));
    const Type *part = type.bits % count == 0 ? findType('u', type.bits / count) : nullptr;
    if (!part || (to.terms.size() > 1 && from.terms.size() > 1))
      return refuse(" with operands of this shape");
    if (from.terms.size() > 1)
      return scope_.write(to.terms[0],
                          "ptx::bitCast<" + std::string(type.cpp) + ">(" + list(from, *part) + ")");
    return scatter(to, "ptx::unpack<" + std::string(part->cpp) + ">(" +
                           scope_.read(from.terms[0], type) + ")");
  }

  std::string name_;
  std::vector<Operand> operands_;
  Instruction instruction_;
  Scope &scope_;
  bool readsPair_ = false;
};

} // namespace

std::string elementOf(const Type &type) {
  return type.kind == 'h' ? "ptx::narrow::Value<" + formatOf(type) + ">" : std::string(type.cpp);
}

std::string writeOperation(const Statement &statement, Scope &scope) {
  return Operation(statement, scope).write();
}

} // namespace cu2cpp::ptx
