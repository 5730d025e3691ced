// Registers hold bits: an instruction's type, not the variable's, says what they mean.
#include "Ptx/Scope.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>

namespace cu2cpp::ptx {
namespace {

template <class T, class... Base> std::optional<T> parseWhole(std::string_view text, Base... base) {
  T value{};
  const char *start = text.data();
  const char *end = start + text.size();
  const std::from_chars_result result = std::from_chars(start, end, value, base...);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

/// The letter after a leading zero, in lower case.
char radixLetter(std::string_view word) {
  return word.size() > 2 && word[0] == '0' && word[1] >= 'A' ? static_cast<char>(word[1] | 0x20)
                                                             : '\0';
}

std::optional<uint64_t> parseInteger(std::string_view word) {
  if (word.ends_with('U'))
    word.remove_suffix(1);
  const char letter = radixLetter(word);
  if (letter == 'x' || letter == 'b')
    return parseWhole<uint64_t>(word.substr(2), letter == 'x' ? 16 : 2);
  return parseWhole<uint64_t>(word, word[0] == '0' ? 8 : 10);
}

/// For a word that ends like `.b2` or `.h1`, the C++ arguments that pick that byte or half.
std::optional<std::string> selectedField(std::string_view word) {
  if (word.size() < 4 || word[word.size() - 3] != '.')
    return std::nullopt;
  const char unit = word[word.size() - 2];
  const int width = unit == 'b' ? 8 : unit == 'h' ? 16 : 0;
  const int start = (word.back() - '0') * width;
  if (width == 0 || start < 0 || start >= 32)
    return std::nullopt;
  return std::to_string(start) + ", " + std::to_string(width);
}

} // namespace

void Scope::fail(const std::string &message) {
  if (translation_.error.empty())
    translation_.error = message;
}

void Scope::addEffect(std::string_view effect) {
  std::vector<std::string> &effects = translation_.effects;
  if (std::find(effects.begin(), effects.end(), effect) == effects.end())
    effects.emplace_back(effect);
}

std::string Scope::declare(const std::string &name, const Type &type) {
  const std::string cpp = "ptxRegister" + std::to_string(declared_++);
  if (!registers_.back().emplace(name, cpp).second)
    fail("PTX register '" + name + "' is declared twice");
  if (type.kind == 'p')
    predicates_.insert(cpp);
  return "__attribute__((__unused__)) " + std::string(type.cpp) + " " + cpp + "{}; ";
}

std::string Scope::variable(std::string_view word, bool writing) {
  if (word.starts_with('%') && isNumber(word.substr(1))) {
    const std::optional<size_t> index = parseWhole<size_t>(word.substr(1));
    if (!index || *index >= operands_.size())
      return {};
    const PtxOperand &operand = operands_[*index];
    if (writing && operand.constraint.find_first_of("=+") == std::string::npos)
      fail("PTX writes to " + std::string(word) + ", which is an input");
    return operand.name;
  }
  for (auto scope = registers_.rbegin(); scope != registers_.rend(); ++scope)
    if (const auto found = scope->find(word); found != scope->end())
      return found->second;
  return {};
}

std::string Scope::number(const std::string &word, const Type &type) {
  const std::string cpp(type.cpp);
  if (const std::optional<uint64_t> integer = parseInteger(word))
    return cpp + "(" + std::to_string(*integer) + "u)";
  const char letter = radixLetter(word);
  const bool single = letter == 'f' && word.size() == 10;
  if ((single || (letter == 'd' && word.size() == 18)) &&
      parseWhole<uint64_t>(word.substr(2), 16)) {
    const std::string bits = "0x" + word.substr(2) + "u";
    return type.kind != 'f'
               ? cpp + "(" + bits + ")"
               : cpp + "(ptx::as<" + (single ? "float" : "double") + ">(" + bits + "))";
  }
  if (type.kind != 'f' || word.find_first_of(".eE") == std::string::npos ||
      !parseWhole<double>(word))
    fail("malformed PTX: '" + word + "' is not a number of type ." + std::string(type.name));
  return cpp + "(" + word + ")";
}

std::string Scope::source(const std::string &word, const Type &type) {
  if (isNumber(word))
    return number(word, type);
  const std::optional<std::string> field =
      type.kind == 's' || type.kind == 'u' ? selectedField(word) : std::nullopt;
  std::string value =
      variable(std::string_view(word).substr(0, word.size() - (field ? 3 : 0)), false);
  if (value.empty()) {
    const Variant *special = findSpecialRegister(word);
    if (!special) {
      fail("PTX operand '" + word +
           "' is not declared in this asm statement, or is not supported by cu2cpp");
      return {};
    }
    addEffect(special->effect);
    value = special->code;
  }
  value = "ptx::as<" + std::string(type.cpp) + ">(" + value + ")";
  return field ? "ptx::extractField(" + value + ", " + *field + ")" : value;
}

std::string Scope::read(const Term &term, const Type &type) {
  const std::string value = source(term.word, type);
  return term.prefix == 0 ? value : std::string(type.cpp) + "(" + term.prefix + value + ")";
}

std::string Scope::write(const Term &term, const std::string &value) {
  if (term.word == "_")
    return "(void)(" + value + "); ";
  const std::string target = variable(term.word, true);
  if (target.empty() || term.prefix != 0)
    fail("PTX destination '" + term.word + "' is not a register of this asm statement");
  return "ptx::set(" + target + ", " + value + "); ";
}

} // namespace cu2cpp::ptx
