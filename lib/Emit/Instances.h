// Tells the instantiations of a kernel template apart from inside the template.
#pragma once

#include "clang/AST/Decl.h"

#include <set>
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

/// Null unless the argument is the type of a lambda.
const clang::CXXRecordDecl *closureIn(const clang::TemplateArgument &argument);

/// The number by which a kernel can recognise a marked lambda: its line.
unsigned markOf(const clang::CXXRecordDecl &closure);

/// In the order in which the conditions must be tried. `markedLambdas` is DeviceContext's.
std::vector<InstanceGroup>
groupInstances(const std::vector<const clang::FunctionDecl *> &instances,
               const std::set<clang::SourceLocation> &markedLambdas = {});

/// Groups, or runs of groups, that get the same text.
struct Choice {
  std::string condition; ///< Empty for the last.
  std::string text;
};

/// Joins the groups that have equal `texts`, as far as the order allows.
std::vector<Choice> choose(const std::vector<InstanceGroup> &groups,
                           const std::vector<std::string> &texts);

} // namespace cu2cpp
