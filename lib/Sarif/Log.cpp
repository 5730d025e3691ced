// Writes SARIF 2.1.0.
#include "Sarif/Log.h"

#include "Sarif/Uri.h"

#include <algorithm>
#include <bit>
#include <cstdio>

namespace cu2cpp::sarif {
namespace {

/// The text of a JSON value. An empty one is left out of the object that would hold it.
using Json = std::string;

/// The length of the UTF-8 character that starts `text`; 0 if there is no valid one.
size_t characterLength(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  const size_t length = std::countl_one(first);
  if (length == 0)
    return 1;
  if (length == 1 || length > 4 || length > text.size())
    return 0;
  uint32_t code = first & (0x7f >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (next & 0x3f);
  }
  const bool isOverlong = code < (length == 2 ? 0x80U : length == 3 ? 0x800U : 0x10000U);
  const bool isSurrogate = code >= 0xd800 && code <= 0xdfff;
  return isOverlong || isSurrogate || code > 0x10ffff ? 0 : length;
}

Json string(std::string_view text) {
  Json result = "\"";
  while (!text.empty()) {
    const size_t length = characterLength(text);
    const auto first = static_cast<unsigned char>(text.front());
    if (length == 0 || first < ' ' || first == '"' || first == '\\') {
      char escape[8];
      std::snprintf(escape, sizeof escape, "\\u%04x", length == 0 ? 0xfffd : first);
      result += escape;
    } else {
      result += text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result + '"';
}

Json unlessZero(uint64_t number) { return number == 0 ? "" : std::to_string(number); }

Json object(std::initializer_list<std::pair<const char *, Json>> members) {
  Json result;
  for (const auto &[name, value] : members)
    if (!value.empty())
      result += (result.empty() ? "" : ", ") + string(name) + ": " + value;
  return '{' + result + '}';
}

template <class Item, class Write>
Json array(const std::vector<Item> &items, Write write, const char *separator = ", ") {
  Json result;
  for (const Item &item : items)
    result += (result.empty() ? "" : separator) + write(item);
  return '[' + result + ']';
}

/// SARIF keeps single braces for placeholders, so those of the text are doubled.
Json message(std::string_view text) {
  std::string doubled;
  for (const char character : text)
    doubled.append(character == '{' || character == '}' ? 2 : 1, character);
  return object({{"text", string(doubled)}});
}

Json artifact(const Location &location) { return object({{"uri", string(uriOf(location.file))}}); }

Json region(const Location &location) {
  return location.line == 0 ? ""
                            : object({{"startLine", unlessZero(location.line)},
                                      {"startColumn", unlessZero(location.column)},
                                      {"endColumn", unlessZero(location.endColumn)}});
}

Json physicalLocation(const Location &location) {
  return location.file.empty()
             ? ""
             : object({{"artifactLocation", artifact(location)}, {"region", region(location)}});
}

Json fix(const Fix &fix) {
  const auto replacement = [](const Passage &passage) {
    return object({{"deletedRegion", region(passage.location)},
                   {"insertedContent", object({{"text", string(passage.text)}})}});
  };
  const Json change = object({{"artifactLocation", artifact(fix.replacements.front().location)},
                              {"replacements", array(fix.replacements, replacement)}});
  return object(
      {{"description", message(fix.description)}, {"artifactChanges", '[' + change + ']'}});
}

Json result(const Result &result) {
  // Related locations must all differ, which their numbers see to.
  const auto related = [&](const Passage &note) {
    return object({{"id", std::to_string(&note - result.notes.data())},
                   {"message", message(note.text)},
                   {"physicalLocation", physicalLocation(note.location)}});
  };
  const Json place = physicalLocation(result.message.location);
  return object(
      {{"ruleId", string(result.rule)},
       {"level", string(result.level)},
       {"message", message(result.message.text)},
       {"occurrenceCount", unlessZero(result.occurrences)},
       {"locations", place.empty() ? "[]" : '[' + object({{"physicalLocation", place}}) + ']'},
       {"relatedLocations", array(result.notes, related)},
       {"fixes", array(result.fixes, fix)}});
}

Json rule(const Rule &rule) {
  return object({{"id", string(rule.name)}, {"help", rule.help.empty() ? "" : message(rule.help)}});
}

} // namespace

std::string render(const Log &log) {
  const Json driver = object({{"name", string("cu2cpp")},
                              {"version", log.toolVersion.empty() ? "" : string(log.toolVersion)},
                              {"rules", array(log.rules, rule, ",\n")}});
  const Json run = object({{"tool", object({{"driver", driver}})},
                           {"columnKind", string("utf16CodeUnits")},
                           {"results", '\n' + array(log.results, result, ",\n")}});
  return object({{"version", string("2.1.0")}, {"runs", '[' + run + ']'}}) + '\n';
}

} // namespace cu2cpp::sarif
