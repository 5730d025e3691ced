// Resolves the names and numbers in an asm statement to C++, and collects its error and effects.
#pragma once

#include "Ptx/Instruction.h"
#include "Ptx/Ptx.h"
#include "Ptx/Syntax.h"

#include <map>
#include <set>

namespace cu2cpp::ptx {

/// A failure is recorded in the translation, and the call returns text that is never used.
class Scope {
public:
  Scope(const std::vector<PtxOperand> &operands, PtxTranslation &translation)
      : operands_(operands), translation_(translation) {}

  /// Keeps the first message.
  void fail(const std::string &message);
  void addEffect(std::string_view effect);

  void open() { registers_.emplace_back(); }
  void close() { registers_.pop_back(); }
  /// Returns the C++ declaration, whose name is unique in the asm statement.
  std::string declare(const std::string &name, const Type &type);

  /// Whether `word` names a register of type .pred.
  bool isPredicate(std::string_view word) { return predicates_.contains(variable(word, false)); }

  /// An expression of type `type.cpp`.
  std::string read(const Term &term, const Type &type);
  /// A statement that stores `value`.
  std::string write(const Term &term, const std::string &value);

private:
  /// The C++ variable for %0 or a declared register; empty if `word` is neither.
  std::string variable(std::string_view word, bool writing);
  std::string source(const std::string &word, const Type &type);
  std::string number(const std::string &word, const Type &type);

  const std::vector<PtxOperand> &operands_;
  PtxTranslation &translation_;
  std::vector<std::map<std::string, std::string, std::less<>>> registers_{1};
  std::set<std::string> predicates_; ///< By their C++ names.
  unsigned declared_ = 0;
};

} // namespace cu2cpp::ptx
