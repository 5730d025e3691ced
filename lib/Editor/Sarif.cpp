// Turns messages into SARIF's results, for code scanning.
#include "Editor/Sarif.h"

#include "Editor/Json.h"
#include "Sarif/Log.h"

#include <filesystem>
#include <set>

namespace cu2cpp {
namespace {

sarif::Location locationOf(const Place &place) {
  if (place.file.empty())
    return {};
  const std::filesystem::path file = std::filesystem::absolute(place.file).lexically_normal();
  const std::filesystem::path relative = file.lexically_relative(std::filesystem::current_path());
  return {*relative.begin() == ".." ? file : relative, place.line,
          utf16Offset(place, place.column) + 1, utf16Offset(place, place.endColumn) + 1};
}

void addFix(const Message &message, sarif::Result &result) {
  if (message.fixIts.empty())
    return;
  result.fixes.push_back({message.text, {}});
  for (const FixIt &fix : message.fixIts)
    result.fixes.back().replacements.push_back({locationOf(fix.place), fix.replacement});
}

sarif::Result resultOf(const Message &message) {
  const Severity level = message.severity == Severity::Remark ? Severity::Note : message.severity;
  sarif::Result result{
      message.name, std::string(nameOf(level)), {locationOf(message.place), message.text}};
  addFix(message, result);
  for (const Message &note : message.notes) {
    result.notes.push_back({locationOf(note.place), note.text});
    addFix(note, result);
  }
  return result;
}

} // namespace

std::string formatSarif(std::span<const Message> messages, const std::string &toolVersion) {
  sarif::Log log{toolVersion, {}, {}};
  std::set<std::string> names;
  for (const Message &message : messages) {
    log.results.push_back(resultOf(message));
    if (names.insert(message.name).second)
      log.rules.push_back({message.name});
  }
  return sarif::render(log);
}

} // namespace cu2cpp
