// Formats and writes notices, and remembers which lines have had theirs.
#include "errors/Notices.h"

#include "system/Immortal.h"
#include "system/Settings.h"

#include <unistd.h>

#include <mutex>
#include <set>

namespace cu2cpp::runtime {

bool isQuiet() {
  static const bool quiet = flagSetting("CU2CPP_QUIET");
  return quiet;
}

bool isFirstAt(Site site, std::string_view name) {
  struct Said {
    std::mutex mutex;
    std::set<std::pair<std::string, std::string_view>> places;
  };
  auto &said = immortal<Said>();
  const std::lock_guard lock(said.mutex);
  return said.places.emplace(toString(site), name).second;
}

std::string diagnostic(Site site, std::string_view severity, std::string_view message,
                       std::string_view name) {
  return toString(site)
      .append(": ")
      .append(severity)
      .append(": ")
      .append(message)
      .append(" [")
      .append(name)
      .append("]\n");
}

void say(std::string_view text) {
  const int callersError = errno;
  while (!text.empty()) {
    const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
    if (written < 0 && errno != EINTR)
      break;
    text.remove_prefix(written < 0 ? 0 : size_t(written));
  }
  errno = callersError;
}

std::string toString(Site site) {
  return site.file == nullptr ? "cu2cpp" : std::string(site.file) + ':' + std::to_string(site.line);
}

std::string toString(uint3 index) {
  return '(' + std::to_string(index.x) + ',' + std::to_string(index.y) + ',' +
         std::to_string(index.z) + ')';
}

} // namespace cu2cpp::runtime
