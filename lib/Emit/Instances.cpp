#include "Emit/Instances.h"

#include "Lift/Names.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cu2cpp {
namespace {

std::vector<std::string> testsFor(const FunctionDecl &instance) {
  std::vector<std::string> tests;
  for (const auto &[parameter, argument] : templateBindings(instance)) {
    Names names(instance);
    const Spelling value = names.of(argument);
    const std::string name = parameterName(*parameter);
    if (!value || !names.definitions().empty())
      continue;
    if (argument.getKind() == TemplateArgument::Type)
      tests.push_back("cu2cpp::same<" + name + ", " + *value + '>');
    else if (argument.getKind() == TemplateArgument::Integral)
      tests.push_back(name + " == " + *value);
    else if (isa<TemplateTypeParmDecl>(parameter))
      tests.push_back("cu2cpp::same<cu2cpp::Types<" + name + "...>, cu2cpp::Types<" + *value +
                      ">>");
  }
  return tests;
}

} // namespace

std::vector<InstanceGroup> groupInstances(const std::vector<const FunctionDecl *> &instances) {
  // An instantiation can pass another's tests only if it has more of its own, so those go first.
  std::map<std::pair<int, std::string>, std::vector<const FunctionDecl *>> byTests;
  for (const FunctionDecl *instance : instances) {
    const std::vector<std::string> tests = testsFor(*instance);
    byTests[{-int(tests.size()), llvm::join(tests, " && ")}].push_back(instance);
  }
  std::vector<InstanceGroup> result;
  result.reserve(byTests.size());
  for (auto &[key, members] : byTests)
    result.push_back({key.second, std::move(members)});
  return result;
}

std::vector<Choice> choose(const std::vector<InstanceGroup> &groups,
                           const std::vector<std::string> &texts) {
  std::vector<Choice> result;
  // Conditions with as many tests exclude each other, so their order is free.
  size_t firstOfRank = 0, rank = 0;
  std::map<StringRef, size_t> latestWithText;
  for (const auto &[group, text] : llvm::zip(groups, texts)) {
    const size_t tests = group.condition.empty() ? 0 : StringRef(group.condition).count(" && ") + 1;
    if (std::exchange(rank, tests) != tests)
      firstOfRank = result.empty() ? 0 : result.size() - 1;
    const std::string test = group.condition.empty() ? "true" : '(' + group.condition + ')';
    const auto [equal, isNew] = latestWithText.try_emplace(text);
    if (!isNew && equal->second >= firstOfRank) {
      result[equal->second].condition += " || " + test;
    } else {
      equal->second = result.size();
      result.push_back({test, text});
    }
  }
  if (!result.empty())
    result.back().condition.clear();
  return result;
}

} // namespace cu2cpp
