// The syntax of inline PTX: text in, statements out. Names are not looked up here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cu2cpp::ptx {

/// Whether a word of PTX is a number rather than a name.
bool isNumber(std::string_view word);

/// A name or a number, perhaps with `-` or `!` in front.
struct Term {
  char prefix = 0;
  std::string word;
};

struct Operand {
  enum class Shape {
    Scalar,  ///< a
    Vector,  ///< {a, b}
    Pair,    ///< a|b
    Address, ///< [a + b]
  };
  Shape shape = Shape::Scalar;
  std::vector<Term> terms;
};

struct Statement {
  enum class Kind { Open, Close, Label, Registers, Instruction };
  Kind kind = Kind::Instruction;
  std::string word; ///< The label, the registers' type, or the instruction with its modifiers.
  Term guard;       ///< The predicate after `@`; its word is empty if there is none.
  std::vector<Operand> operands; ///< For Registers, their names, with `r<2>` spelt out.
};

struct Parsed {
  std::string error; ///< Empty on success, and then the braces balance.
  std::vector<Statement> statements;
};

Parsed parse(std::string_view text);

} // namespace cu2cpp::ptx
