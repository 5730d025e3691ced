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

/// The type of a matrix's element.
std::string element(const Type &type) {
  return type.kind == 'h' ? "ptx::narrow::Value<ptx::narrow::" + std::string(type.format) + ">"
                          : std::string(type.cpp);
}

class Operation {
public:
  Operation(const Statement &statement, Scope &scope)
      : name_(statement.word), operands_(statement.operands), instruction_(decode(name_)),
        scope_(scope) {
    if (instruction_.key.starts_with("red.")) {
      instruction_.key.replace(0, 3, "atom");
      operands_.insert(operands_.begin(), {Shape::Scalar, {{0, "_"}}});
    }
  }

  std::string write() {
    const std::vector<const Form *> forms = findForms(instruction_);
    const auto fitting = std::find_if(forms.begin(), forms.end(), [&](const Form *form) {
      return form->operands.size() - (form->operands[0] == '-' ? 1 : 0) == operands_.size();
    });
    if (fitting == forms.end())
      return refuse(forms.empty() ? "" : " with " + std::to_string(operands_.size()) + " operands");
    scope_.addEffect((*fitting)->effect);
    return instruction_.key == "mov" ? move() : apply(**fitting);
  }

private:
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
    if (letter == 'L' || letter == 'R') {
      require(operand, Shape::Vector, Shape::Scalar);
      return list(operand, type);
    }
    require(operand, Shape::Scalar);
    const std::string value = scope_.read(operand.terms[0], type);
    if (type.kind == 'h') {
      readsPair_ |= type.bits == 32;
      return "ptx::narrow::" + std::string(type.format) + "::widen(uint16_t(" + value +
             (type.bits == 32 ? " >> 16 * ptxPart))" : "))");
    }
    return instruction_.flushes && type.name == "f32" ? "ptx::flush(" + value + ")" : value;
  }

  /// Applies the modifiers of a result, and gives it its type.
  std::string finish(std::string value, const Type &type) const {
    if (instruction_.clampsToUnit)
      value = "ptx::clampToUnit(" + value + ")";
    if (instruction_.clampsAtZero)
      value = "ptx::clampAtZero(" + value + ")";
    if (type.kind == 'h') {
      value = "ptx::narrow::round<ptx::narrow::" + std::string(type.format) + ", " + rounding() +
              ">(" + value + ")";
      return type.bits == 16 ? value : "ptx::bothParts([&](int ptxPart) { return " + value + "; })";
    }
    return instruction_.flushes && type.name == "f32" ? "ptx::flush(" + cast(type, value) + ")"
                                                      : cast(type, value);
  }

  std::string fill(const Form &form, size_t firstSource) {
    std::string code(form.code);
    replaceAll(code, "$C", instruction_.comparison);
    replaceAll(code, "$R", rounding());
    replaceAll(code, "$S", instruction_.space);
    if (!instruction_.types.empty())
      replaceAll(code, "$T", instruction_.types[0]->cpp);
    if (instruction_.types.size() == 4)
      replaceAll(code, "$E",
                 element(typeOf('T')) + ", " + element(typeOf('U')) + ", " + element(typeOf('V')));
    if (firstSource > 0)
      replaceAll(code, "$N", std::to_string(operands_[0].terms.size()));
    // One pass, as a C++ name may itself hold a dollar sign.
    std::vector<std::string> sources;
    for (size_t i = firstSource; i < operands_.size(); ++i)
      sources.push_back(source(operands_[i], form.operands[i + 1 - firstSource]));
    std::string filled;
    for (size_t i = 0; i < code.size(); ++i)
      filled += code[i] == '$' ? sources[code[++i] - '1'] : std::string(1, code[i]);
    return filled;
  }

  std::string apply(const Form &form) {
    const char letter = form.operands[0];
    const std::string value = fill(form, letter == '-' ? 0 : 1);
    if (letter == '-')
      return value + "; ";
    const Type &type = typeOf(letter);
    const bool writesPair = type.kind == 'h' && type.bits == 32;
    if ((readsPair_ || form.code.starts_with("ptxPart")) && !writesPair)
      return refuse("");
    if (letter == 'L' || letter == 'R' || letter == '|' || letter == 'Q') {
      require(operands_[0], letter == 'L' || letter == 'R' ? Shape::Vector : Shape::Pair,
              Shape::Scalar);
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

std::string writeOperation(const Statement &statement, Scope &scope) {
  return Operation(statement, scope).write();
}

} // namespace cu2cpp::ptx
