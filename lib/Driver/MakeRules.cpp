// Edits the dependency rules that compilers write for make.
#include "Driver/MakeRules.h"

#include "Driver/Words.h"

namespace cu2cpp::driver {

std::string phonyRules(std::string_view rule) {
  // Names keep their escapes, since they go back into a makefile.
  Words names(1);
  const size_t colon = rule.find(": ");
  for (size_t i = colon == std::string_view::npos ? rule.size() : colon + 1; i < rule.size(); ++i) {
    if (rule.substr(i).starts_with("\\ "))
      names.back() += rule.substr(i++, 2);
    else if (rule[i] == ' ' || rule[i] == '\n' || rule.substr(i).starts_with("\\\n"))
      names.emplace_back();
    else
      names.back() += rule[i];
  }
  std::erase(names, "");
  std::string rules;
  for (size_t i = 1; i < names.size(); ++i)
    rules += names[i] + ":\n";
  return rules;
}

} // namespace cu2cpp::driver
