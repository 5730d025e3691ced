// Reads suppressions, and matches them.
#include "checking/Suppressions.h"

#include <fnmatch.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>

namespace cu2cpp::runtime::checker {
namespace {

bool matches(const std::string &pattern, std::string_view text) {
  return fnmatch(pattern.c_str(), std::string(text).c_str(), 0) == 0;
}

std::string trimmed(const std::string &text) {
  const size_t first = text.find_first_not_of(" \t");
  return first == std::string::npos ? ""
                                    : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

/// As getline(), where a line may also end in CR or in CR LF.
bool readLine(std::istream &input, std::string &line) {
  line.clear();
  char next = 0;
  while (input.get(next) && next != '\n' && next != '\r')
    line += next;
  if (next == '\r' && input.peek() == '\n')
    input.ignore();
  return !input.fail() || !line.empty();
}

[[noreturn]] void refuse(const std::string &place, const std::string &message) {
  std::fprintf(stderr, "%s: error: %s [suppressions]\n", place.c_str(), message.c_str());
  std::_Exit(2);
}

} // namespace

bool Suppression::names(Check wanted) const { return matches(check, textOf(wanted).name); }

bool Suppression::covers(const std::string &file, unsigned line) const {
  return std::ranges::any_of(std::array{place, "*/" + place}, [&](const std::string &pattern) {
    return matches(pattern, file) || matches(pattern, file + ':' + std::to_string(line));
  });
}

std::vector<Suppression> parseSuppressions(std::istream &input) {
  std::vector<Suppression> suppressions;
  unsigned number = 0;
  for (std::string text; readLine(input, text);) {
    if (++number == 1 && text.starts_with("\xEF\xBB\xBF"))
      text.erase(0, 3);
    text = trimmed(text);
    if (text.empty() || text.front() == '#')
      continue;
    // A pattern would end at a zero byte, and then match more than it says.
    if (std::ranges::any_of(text, [](unsigned char byte) { return byte < ' ' && byte != '\t'; }))
      throw BadSuppression(number, "this line holds a control character; save the file as UTF-8");
    const size_t gap = text.find_first_of(" \t");
    if (gap == std::string::npos)
      throw BadSuppression(number, "expected 'CHECK FILE[:LINE]'");
    const Suppression one = {text.substr(0, gap), trimmed(text.substr(gap))};
    if (std::ranges::none_of(
            kChecks, [&](const CheckText &check) { return matches(one.check, check.name); }))
      throw BadSuppression(number, "there is no check named '" + one.check + "'");
    suppressions.push_back(one);
  }
  return suppressions;
}

std::vector<Suppression> readSuppressions() {
  const char *path = std::getenv("CU2CPP_SUPPRESS");
  if (path == nullptr || *path == '\0')
    return {};
  std::ifstream file(path);
  try {
    std::vector<Suppression> suppressions = parseSuppressions(file);
    if (!file.eof())
      refuse("cu2cpp", std::string("cannot read '") + path +
                           "', which CU2CPP_SUPPRESS names: " + std::strerror(errno));
    return suppressions;
  } catch (const BadSuppression &error) {
    refuse(std::string(path) + ':' + std::to_string(error.line), error.what());
  }
}

} // namespace cu2cpp::runtime::checker
