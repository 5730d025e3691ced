// Writes messages as SARIF 2.1.0, for code scanning.
#include "Editor/Sarif.h"

#include "Editor/Json.h"

#include <filesystem>
#include <set>

namespace cu2cpp {
namespace {

using llvm::json::Array;
using llvm::json::Object;

Object artifactOf(const Place &place) {
  const std::filesystem::path file = std::filesystem::absolute(place.file).lexically_normal();
  const std::filesystem::path relative = file.lexically_relative(std::filesystem::current_path());
  return Object{{"uri", uriOf(*relative.begin() == ".." ? file : relative)}};
}

Object regionOf(const Place &place) {
  return Object{{"startLine", place.line},
                {"startColumn", utf16Offset(place, place.column) + 1},
                {"endColumn", utf16Offset(place, place.endColumn) + 1}};
}

Object locationOf(const Place &place) {
  Object physical{{"artifactLocation", artifactOf(place)}};
  if (place.line != 0)
    physical["region"] = regionOf(place);
  return Object{{"physicalLocation", std::move(physical)}};
}

Object textOf(const Message &message) { return Object{{"text", jsonText(message.text)}}; }

void addFix(const Message &message, Array &fixes) {
  if (message.fixIts.empty())
    return;
  Array replacements;
  for (const FixIt &fix : message.fixIts)
    replacements.push_back(
        Object{{"deletedRegion", regionOf(fix.place)},
               {"insertedContent", Object{{"text", jsonText(fix.replacement)}}}});
  Object change{{"artifactLocation", artifactOf(message.fixIts.front().place)},
                {"replacements", std::move(replacements)}};
  fixes.push_back(
      Object{{"description", textOf(message)}, {"artifactChanges", Array{std::move(change)}}});
}

Object resultOf(const Message &message) {
  Array locations, related, fixes;
  if (!message.place.file.empty())
    locations.push_back(locationOf(message.place));
  addFix(message, fixes);
  for (const Message &note : message.notes) {
    Object location = locationOf(note.place);
    location["id"] = related.size();
    location["message"] = textOf(note);
    related.push_back(std::move(location));
    addFix(note, fixes);
  }
  const Severity level = message.severity == Severity::Remark ? Severity::Note : message.severity;
  return Object{{"ruleId", message.name},
                {"level", std::string(nameOf(level))},
                {"message", textOf(message)},
                {"locations", std::move(locations)},
                {"relatedLocations", std::move(related)},
                {"fixes", std::move(fixes)}};
}

} // namespace

std::string formatSarif(std::span<const Message> messages, const std::string &toolVersion) {
  Array results, rules;
  std::set<std::string> names;
  for (const Message &message : messages) {
    results.push_back(resultOf(message));
    if (names.insert(message.name).second)
      rules.push_back(Object{{"id", message.name}});
  }
  Object driver{{"name", "cu2cpp"}, {"version", toolVersion}, {"rules", std::move(rules)}};
  Object run{{"tool", Object{{"driver", std::move(driver)}}},
             {"columnKind", "utf16CodeUnits"},
             {"results", std::move(results)}};
  const llvm::json::Value log = Object{{"version", "2.1.0"}, {"runs", Array{std::move(run)}}};
  return llvm::formatv("{0:2}\n", log);
}

} // namespace cu2cpp
