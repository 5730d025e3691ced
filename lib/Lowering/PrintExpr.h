// Prints the expressions of a plan as C++.
#pragma once

#include "Lowering/Plan.h"

#include <map>

namespace cu2cpp::plan {

/// The identifiers in a piece of C++, outside its literals and comments.
std::set<std::string> identifiersIn(const std::string &text);

class ExprPrinter {
public:
  explicit ExprPrinter(const Plan &plan);

  std::string print(const Expr &value);

  /// `wanted`, or the like of it if that is taken.
  std::string freshName(const std::string &wanted);
  const std::string &nameOf(const Variable &variable);
  /// Of the array that holds the variable's values.
  const std::string &storageOf(const Variable &variable);
  /// The place of the running lane or strip in that array.
  std::string slotOf(const Variable &variable) const;

  /// The loops' own variables. `thread` is the linear index of the strip's first thread.
  std::string tx, ty, tz, lane, first, thread;
  /// The innermost variable that holds the active lanes.
  std::string lanes;
  std::string runFirst;
  bool inVectorLoop = false;

private:
  struct Text {
    std::string text;
    int precedence;
  };

  Text text(const Expr &value);
  std::string atLeast(const Expr &value, int precedence);
  Text ofBinary(const Expr &value);
  Text ofAssignment(const Expr &value);
  Text ofAffine(const Expr &value);
  std::string ofSubscript(const Expr &index);
  Text ofIndex(const Expr &value);
  Text ofCall(const Expr &value);
  Text ofCast(const Expr &value);
  std::string ofBuiltin(const std::string &name) const;
  std::string allLanes(const Variable &variable);

  const Plan &plan_;
  std::set<std::string> taken_;
  std::map<const Variable *, std::string> names_, storage_;
};

} // namespace cu2cpp::plan
