// Parses numbers strictly.
#include "system/Settings.h"

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace cu2cpp::runtime {

std::optional<int> parseNumber(const char *text, int least, int most) {
  int value = 0;
  const char *end = text + std::strlen(text);
  const auto [stop, error] = std::from_chars(text, end, value);
  if (error != std::errc() || stop != end || value < least || value > most)
    return std::nullopt;
  return value;
}

std::optional<int> numberSetting(const char *name, int least, int most) {
  const char *text = std::getenv(name);
  if (!text || !*text)
    return std::nullopt;
  if (const auto value = parseNumber(text, least, most))
    return value;
  rejectSetting(name, "must be a whole number from " + std::to_string(least) + " to " +
                          std::to_string(most));
}

void rejectSetting(const char *name, const std::string &complaint) {
  constexpr int kUsageStatus = 2;
  std::fprintf(stderr, "cu2cpp: error: %s is '%s', but %s [bad-setting]\n", name, std::getenv(name),
               complaint.c_str());
  std::fflush(nullptr);
  std::_Exit(kUsageStatus);
}

} // namespace cu2cpp::runtime
