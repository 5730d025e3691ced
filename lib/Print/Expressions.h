// Prints the expressions of a plan as C++. The text of a node has exactly the node's type, unless
// it stands where C++ makes the same conversion by itself.
#pragma once

#include "Print/Identifiers.h"

namespace cu2cpp::plan {

class ExprPrinter {
public:
  ExprPrinter(const Plan &plan, Identifiers &names);

  std::string print(const Expr &value) { return text(value).text; }
  /// For a value that initialises, or is assigned to, something of its own type.
  std::string printConverted(const Expr &value);
  std::string printAssignment(const Expr &target, const Expr &value);

  /// The place of the running lane or strip in the array that holds a variable's values.
  std::string slotOf(const Variable &variable) const;

  /// The loops' own variables. `thread` is the linear index of the strip's first thread.
  std::string tx, ty, tz, lane, first, thread;
  /// The innermost variable that holds the active lanes.
  std::string lanes;
  std::string runFirst;
  /// Whether the lanes of the loop that is being printed may run in step.
  bool inStep = false;

private:
  struct Piece {
    std::string text;
    int precedence;
  };

  Piece text(const Expr &value);
  std::string atLeast(const Expr &value, int precedence);
  Piece ofPlace(const Expr &place);
  Piece ofField(const Expr &place);
  std::string ofSubscript(const Expr &index);
  Piece ofAddress(const Expr &place);
  Piece ofBinary(const Expr &value);
  Piece ofSelect(const Expr &value);
  Piece ofConversion(const Expr &value);
  Piece ofAffine(const Expr &value);
  Piece ofCall(const Expr &value);
  std::string inTurn(const Expr &call, const std::string &form);
  Piece ofArgument(const Expr &operand, bool pointee);
  std::string ofBuiltin(Builtin builtin) const;
  std::string allLanes(const Variable &variable);

  Identifiers &names_;
};

} // namespace cu2cpp::plan
