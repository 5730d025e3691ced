// Tells the instantiations of a kernel template apart from inside the template.
#pragma once

#include "clang/AST/Decl.h"

#include <string>
#include <vector>

namespace cu2cpp {

/// Instantiations that no condition can separate, since their arguments have no names there.
struct InstanceGroup {
  /// Holds for these, and for none in an earlier group's place; empty if it always holds.
  std::string condition;
  size_t tests = 0; ///< How many template parameters the condition tests.
  std::vector<const clang::FunctionDecl *> instances;
};

/// In the order in which the conditions must be tried.
std::vector<InstanceGroup>
groupInstances(const std::vector<const clang::FunctionDecl *> &instances);

/// Groups, or runs of groups, that get the same text.
struct Choice {
  std::string condition; ///< Empty for the last.
  std::string text;
};

/// Joins the groups that have equal `texts`, as far as the order allows.
std::vector<Choice> choose(const std::vector<InstanceGroup> &groups,
                           const std::vector<std::string> &texts);

} // namespace cu2cpp
