// The names in the text of a lowered form.
#pragma once

#include "Plan/Plan.h"

namespace cu2cpp::plan {

/// The identifiers in a piece of C++, outside its literals and comments.
std::set<std::string> identifiersIn(const std::string &text);

bool isIdentifier(const std::string &text);

/// What the type of a __shared__ variable is called in the output.
std::string sharedTypeName(const std::string &name);

/// Gives each variable a name that hides nothing which the plan spells.
class Identifiers {
public:
  explicit Identifiers(const Plan &plan);

  /// `wanted`, or the like of it if that is taken.
  std::string fresh(const std::string &wanted);
  const std::string &of(const Variable &variable);
  const std::string &of(const Accumulator &accumulator);
  /// Of the array that holds the variable's values.
  const std::string &ofStorage(const Variable &variable);

private:
  std::set<std::string> taken_;
  std::map<std::string, unsigned> lastCopy_;
  std::map<const void *, std::string> names_, storage_;
};

} // namespace cu2cpp::plan
