#include "Print/Identifiers.h"

#include <algorithm>
#include <cctype>

namespace cu2cpp::plan {
namespace {

bool isWord(char one) {
  return std::isalnum(static_cast<unsigned char>(one)) || one == '_' || one & 0x80;
}

} // namespace

std::set<std::string> identifiersIn(const std::string &text) {
  std::set<std::string> result;
  for (size_t i = 0; i < text.size();) {
    size_t end = i + 1;
    if (text[i] == '"' || text[i] == '\'') {
      while (end < text.size() && text[end] != text[i])
        end += text[end] == '\\' ? 2 : 1;
      ++end;
    } else if (text.compare(i, 2, "//") == 0 || text[i] == '#') {
      end = text.find('\n', i);
    } else if (isWord(text[i])) {
      const bool number = std::isdigit(static_cast<unsigned char>(text[i]));
      while (end < text.size() &&
             (isWord(text[end]) || (number && (text[end] == '.' || text[end] == '\''))))
        ++end;
      if (!number)
        result.insert(text.substr(i, end - i));
    }
    i = end;
  }
  return result;
}

bool isIdentifier(const std::string &text) { return std::ranges::all_of(text, isWord); }

std::string sharedTypeName(const std::string &name) { return "cu2cpp_" + name + "_type"; }

Identifiers::Identifiers(const Plan &plan) : taken_(plan.reserved) {
  taken_.insert({"blockIdx", "blockDim", "gridDim", "launch", "cu2cpp"});
  const auto take = [&](const Text &text) { taken_.merge(identifiersIn(text.forPrinting())); };
  std::ranges::for_each(plan.types, take, &TypeNode::spelling);
  std::ranges::for_each(plan.globals, take, &Global::spelling);
  std::ranges::for_each(plan.callees, take, &Callee::form);
  std::ranges::for_each(plan.texts, take);
  for (const Variable &variable : plan.variables)
    if (variable.kind == Variable::Parameter)
      taken_.insert(names_[&variable] = variable.name);
}

std::string Identifiers::fresh(const std::string &wanted) {
  std::string name = wanted;
  for (unsigned &copy = lastCopy_[wanted]; !taken_.insert(name).second; ++copy)
    name = wanted + (wanted.ends_with('_') ? "" : "_") + std::to_string(copy + 2);
  return name;
}

const std::string &Identifiers::of(const Variable &variable) {
  std::string &name = names_[&variable];
  return name.empty() ? name = fresh(variable.name) : name;
}

const std::string &Identifiers::of(const Accumulator &accumulator) {
  std::string &name = names_[&accumulator];
  return name.empty() ? name = fresh(accumulator.address ? "total" : "sums") : name;
}

const std::string &Identifiers::ofStorage(const Variable &variable) {
  std::string &name = storage_[&variable];
  return name.empty() ? name = fresh(of(variable) + "_all") : name;
}

} // namespace cu2cpp::plan
