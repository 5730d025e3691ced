#include "Emit/Instances.h"

#include "Lift/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cu2cpp {
namespace {

std::string constant(const std::string &type, const std::string &value) {
  return "cu2cpp::Constant<" + type + ", " + value + '>';
}

/// A type that stands for this argument of `parameter`, and for no other.
Spelling typeFor(const TemplateArgument &argument, const NamedDecl &parameter, Names &names) {
  switch (argument.getKind()) {
  case TemplateArgument::Type:
    return names.of(argument);
  case TemplateArgument::Integral: {
    const Spelling type = names.of(argument.getIntegralType().getCanonicalType());
    const Spelling value = names.of(argument);
    return type && value ? Spelling(constant(*type, *value)) : std::nullopt;
  }
  case TemplateArgument::Declaration:
  case TemplateArgument::NullPtr: {
    // The test must compile in every instantiation, so the parameter's type must not vary.
    const QualType type = cast<NonTypeTemplateParmDecl>(parameter).getType();
    if (type->isDependentType() || type->getContainedAutoType() || parameter.isParameterPack())
      return std::nullopt;
    const Spelling value =
        argument.getKind() == TemplateArgument::NullPtr ? "nullptr" : names.of(argument);
    const char *address =
        argument.getKind() == TemplateArgument::Declaration && !type->isReferenceType() ? "&" : "";
    return value
               ? Spelling(constant("decltype(" + parameterName(parameter) + ')', address + *value))
               : std::nullopt;
  }
  case TemplateArgument::Pack: {
    std::vector<std::string> elements;
    for (const TemplateArgument &element : argument.pack_elements()) {
      const Spelling type = typeFor(element, parameter, names);
      if (!type)
        return std::nullopt;
      elements.push_back(*type);
    }
    return "cu2cpp::Types<" + llvm::join(elements, ", ") + '>';
  }
  default:
    return std::nullopt;
  }
}

/// A constant expression that holds just where `parameter` has this argument, if one can be spelt.
Spelling testFor(const NamedDecl &parameter, const TemplateArgument &argument,
                 const FunctionDecl &instance) {
  // The parameter behind `auto x` has no name, and no one type can stand for every template.
  if (parameter.isImplicit() || isa<TemplateTemplateParmDecl>(parameter))
    return std::nullopt;
  Names names(instance);
  const Spelling expected = typeFor(argument, parameter, names);
  if (!expected || !names.definitions().empty())
    return std::nullopt;
  const std::string name = parameterName(parameter);
  const auto *value = dyn_cast<NonTypeTemplateParmDecl>(&parameter);
  // `==` is exact only between integers of one type: `1 == 1ul`, and an enum may overload it.
  if (value && !value->isParameterPack() && value->getType()->isBuiltinType() &&
      argument.getKind() == TemplateArgument::Integral)
    return name + " == " + names.of(argument).value_or("");
  const std::string actual = value ? constant("decltype(" + name + ')', name) : name;
  return "cu2cpp::same<" +
         (parameter.isParameterPack() ? "cu2cpp::Types<" + actual + "...>" : actual) + ", " +
         *expected + '>';
}

std::vector<std::string> testsFor(const FunctionDecl &instance,
                                  const std::set<SourceLocation> &markedLambdas) {
  std::vector<std::string> tests;
  for (const auto &[parameter, argument] : templateBindings(instance)) {
    const CXXRecordDecl *record = closureIn(argument);
    if (record && !parameter->isImplicit() && markedLambdas.contains(record->getLocation()))
      tests.push_back("cu2cpp::markOf<" + parameterName(*parameter) +
                      "> == " + std::to_string(markOf(*record)));
    else if (Spelling test = testFor(*parameter, argument, instance))
      tests.push_back(std::move(*test));
  }
  return tests;
}

} // namespace

const CXXRecordDecl *closureIn(const TemplateArgument &argument) {
  const CXXRecordDecl *record = argument.getKind() == TemplateArgument::Type
                                    ? argument.getAsType()->getAsCXXRecordDecl()
                                    : nullptr;
  return record && record->isLambda() ? record : nullptr;
}

unsigned markOf(const CXXRecordDecl &closure) {
  return closure.getASTContext().getSourceManager().getExpansionLineNumber(closure.getLocation());
}

std::vector<InstanceGroup> groupInstances(const std::vector<const FunctionDecl *> &instances,
                                          const std::set<SourceLocation> &markedLambdas) {
  // An instantiation can pass another's tests only if it has more of its own, so those go first.
  std::map<std::pair<int, std::string>, std::vector<const FunctionDecl *>> byTests;
  for (const FunctionDecl *instance : instances) {
    const std::vector<std::string> tests = testsFor(*instance, markedLambdas);
    byTests[{-int(tests.size()), llvm::join(tests, " && ")}].push_back(instance);
  }
  std::vector<InstanceGroup> result;
  result.reserve(byTests.size());
  for (auto &[key, members] : byTests)
    result.push_back({key.second, size_t(-key.first), std::move(members)});
  return result;
}

std::vector<Choice> choose(const std::vector<InstanceGroup> &groups,
                           const std::vector<std::string> &texts) {
  std::vector<Choice> result;
  // Conditions with as many tests exclude each other, so their order is free.
  size_t firstOfRank = 0, rank = 0;
  std::map<StringRef, size_t> latestWithText;
  for (const auto &[group, text] : llvm::zip(groups, texts)) {
    if (std::exchange(rank, group.tests) != group.tests)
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
