#include "Plan/Spelling.h"

#include <bit>

namespace cu2cpp::plan {

const char *spellingOf(Op op) {
  constexpr const char *kFromNegate[] = {"-",  "~",  "!",  "+",  "-",  "*",  "/",
                                         "%",  "<<", ">>", "&",  "|",  "^",  "<",
                                         "<=", ">",  ">=", "==", "!=", "&&", "||"};
  return kFromNegate[int(op) - int(Op::Negate)];
}

std::string spellingOf(Builtin builtin) {
  constexpr const char *kNames[] = {"threadIdx.", "blockIdx.", "blockDim.", "gridDim."};
  return kNames[builtin.name] + std::string(1, char('x' + builtin.axis));
}

const std::string &nameOf(Type type) { return type.innermost()->spelling.forPrinting(); }

std::string extentsOf(Type type) {
  return type.isArray() ? '[' + (type->count ? std::to_string(type->count) : "") + ']' +
                              extentsOf(type->element())
                        : "";
}

std::string declarator(Type type, const std::string &name) {
  return nameOf(type) + (nameOf(type).ends_with('*') ? "" : " ") + name + extentsOf(type);
}

std::string spellingOfConstant(const Expr &constant) {
  const Type type = constant.type;
  if (constant.spelling)
    return constant.spelling->forPrinting();
  if (type.is(TypeKind::Bool))
    return constant.bits ? "true" : "false";
  const auto value = type.is(TypeKind::Float) ? int64_t(std::bit_cast<double>(constant.bits))
                                              : int64_t(constant.bits);
  const std::string digits = std::to_string(value);
  if (type == unsignedType())
    return digits + 'u';
  // The digits of the least value of a type are a number of a wider one.
  if ((type == intType() && value != INT32_MIN) || (type == longType() && value != INT64_MIN))
    return (value < 0 ? "(" : "") + digits + (type == intType() ? "" : "L") +
           (value < 0 ? ")" : "");
  return "static_cast<" + nameOf(type) + ">(" +
         (type.isPointer()     ? "nullptr"
          : value == INT64_MIN ? std::to_string(constant.bits) + "UL"
                               : digits) +
         ')';
}

} // namespace cu2cpp::plan
