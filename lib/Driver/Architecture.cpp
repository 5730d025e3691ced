// GPU architectures: reading their names, and choosing the value of __CUDA_ARCH__.
#include "Driver/Architecture.h"

#include "Driver/Error.h"
#include "Driver/Words.h"

#include <charconv>

namespace cu2cpp::driver {

int parseArchitecture(std::string_view name) {
  if (isOneOf(name, std::array{"native", "all", "all-major"}))
    return kDeviceArchitecture;
  if (startsWithOneOf(name, std::array{"sm_", "compute_", "lto_"})) {
    const char *end = name.data() + name.size();
    int number = 0;
    const char *suffix = std::from_chars(name.data() + name.find('_') + 1, end, number).ptr;
    if (number >= 10 && number <= 999 && isOneOf({suffix, end}, std::array{"", "a", "f"}))
      return number;
  }
  throw UsageError("'" + std::string(name) + "' is not a GPU architecture; try sm_90");
}

int parseGencode(std::string_view specification) {
  std::string unquoted(specification);
  std::erase(unquoted, '"');
  constexpr std::string_view kKey = "arch=";
  for (const std::string &item : splitList(unquoted))
    if (item.starts_with(kKey))
      return parseArchitecture(item.substr(kKey.size()));
  throw UsageError("-gencode needs arch=compute_NN, but got '" + unquoted + "'");
}

int chooseArchitecture(const std::set<int> &requested) {
  if (requested.empty())
    return kDeviceArchitecture;
  const auto tooNew = requested.upper_bound(kDeviceArchitecture);
  return tooNew == requested.begin() ? *tooNew : *std::prev(tooNew);
}

} // namespace cu2cpp::driver
