#include "Ptx/WarpMatrix.h"

#include "Ptx/Operation.h"

#include <algorithm>
#include <charconv>

namespace cu2cpp::ptx {
namespace {

/// Nothing unless the whole word is a decimal number that an int can hold.
std::optional<int> decimal(std::string_view word) {
  int value = 0;
  const char *start = word.data(), *end = start + word.size();
  const std::from_chars_result result = std::from_chars(start, end, value);
  const bool isOctal = word.size() > 1 && word[0] == '0';
  return result.ec == std::errc() && result.ptr == end && !isOctal ? std::optional(value)
                                                                   : std::nullopt;
}

bool addOperand(const Term &term, std::vector<unsigned> &numbers) {
  const std::optional<int> number = term.prefix == 0 && term.word.starts_with('%')
                                        ? decimal(std::string_view(term.word).substr(1))
                                        : std::nullopt;
  if (number)
    numbers.push_back(unsigned(*number));
  return number.has_value();
}

bool addOperands(const Operand &operand, std::vector<unsigned> &numbers) {
  return std::ranges::all_of(operand.terms,
                             [&](const Term &term) { return addOperand(term, numbers); });
}

std::string flag(bool value) { return value ? "true" : "false"; }

/// ldmatrix and stmatrix.
std::optional<PtxWarpMatrix> asTransfer(const Statement &statement, const Instruction &instruction,
                                        bool stores) {
  const Operand &address = statement.operands[stores ? 0 : 1],
                &registers = statement.operands[stores ? 1 : 0];
  const std::optional<int> offset = address.terms.size() == 1 ? 0
                                    : address.terms.size() == 2 && address.terms[1].prefix == 0
                                        ? decimal(address.terms[1].word)
                                        : std::nullopt;
  PtxWarpMatrix result;
  if (!offset || !addOperand(address.terms[0], result.sources) ||
      !addOperands(registers, stores ? result.sources : result.results))
    return std::nullopt;
  result.call = std::string("cu2cpp::ptx::") + (stores ? "storeForWarp<" : "loadForWarp<") +
                "cu2cpp::ptx::" + std::string(instruction.space) + ", " + std::to_string(*offset) +
                ", " + flag(instruction.transposed) + ">(";
  result.takesAddress = true;
  result.writesMemory = stores;
  return result;
}

/// The start of the call for movmatrix, or for an mma of dense matrices with whole bytes as their
/// elements; empty for any other instruction.
std::string callOnRegisters(const Instruction &instruction) {
  if (instruction.key.starts_with("movmatrix."))
    return "cu2cpp::ptx::transposeForWarp(";
  constexpr std::string_view kProduct = "ptx::multiplyFragments<";
  if (!instruction.key.starts_with("mma."))
    return {};
  const Variant &variant = *findVariants(instruction).front();
  if (!variant.code.starts_with(kProduct) || variant.operands != "RRRR")
    return {};
  const std::string_view rest = variant.code.substr(kProduct.size());
  std::string elements;
  for (const Type *type : instruction.types)
    elements += elementOf(*type) + ", ";
  // A lowered form has no alias `ptx`.
  for (size_t at = elements.rfind("ptx::"); at != std::string::npos;
       at = at == 0 ? std::string::npos : elements.rfind("ptx::", at - 1))
    elements.insert(at, "cu2cpp::");
  return "cu2cpp::ptx::multiplyForWarp<" + std::string(rest.substr(0, rest.find('$'))) + elements +
         flag(instruction.staysFinite) + ">(";
}

} // namespace

std::optional<PtxWarpMatrix> asWarpMatrix(const std::vector<Statement> &statements) {
  const auto isBrace = [](const Statement &one) {
    return one.kind == Statement::Kind::Open || one.kind == Statement::Kind::Close;
  };
  if (size_t(std::ranges::count_if(statements, isBrace)) + 1 != statements.size())
    return std::nullopt;
  const Statement &statement = *std::ranges::find_if_not(statements, isBrace);
  if (statement.kind != Statement::Kind::Instruction || !statement.guard.word.empty())
    return std::nullopt;
  const Instruction instruction = decode(statement.word);
  const bool stores = instruction.key.starts_with("stmatrix.");
  if (stores || instruction.key.starts_with("ldmatrix."))
    return asTransfer(statement, instruction, stores);
  PtxWarpMatrix result;
  result.call = callOnRegisters(instruction);
  if (result.call.empty())
    return std::nullopt;
  for (const Operand &operand : statement.operands)
    if (!addOperands(operand,
                     &operand == statement.operands.data() ? result.results : result.sources))
      return std::nullopt;
  return result;
}

} // namespace cu2cpp::ptx
