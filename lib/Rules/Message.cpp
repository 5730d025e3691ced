// The table of diagnostics, and the text form of a message.
#include "Rules/Message.h"

#include <algorithm>
#include <array>

namespace cu2cpp {
namespace {

constexpr std::array kTable = {
#define DIAG(id, severity, name, text) DiagEntry{Severity::severity, name, text},
#include "Rules/Diagnostics.def"
};

constexpr size_t kMaxShownColumns = 160;

std::string paint(std::string_view text, std::string_view code, bool colored) {
  return colored ? "\x1b[" + std::string(code) + "m" + std::string(text) + "\x1b[0m"
                 : std::string(text);
}

/// `filler` for each character of `text`, with tabs kept so that it lines up under the text.
std::string under(std::string_view text, char filler) {
  std::string result;
  for (char c : text)
    if ((c & 0xc0) != 0x80)
      result += c == '\t' ? c : filler;
  return result;
}

std::string formatSnippet(const Message &message, bool colored) {
  const Place &place = message.place;
  if (place.lineText.empty() || place.column == 0 || place.column > place.lineText.size() + 1)
    return "";
  const size_t caret = place.column - 1;
  const size_t start = caret < kMaxShownColumns ? 0 : caret - kMaxShownColumns / 2;
  std::string shown = place.lineText.substr(start, kMaxShownColumns);
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' && c != '\t'; }, ' ');

  std::string number = std::to_string(place.line);
  number.insert(0, 5 - std::min<size_t>(number.size(), 5), ' ');
  const auto lineAt = [&](size_t offset, const std::string &text) {
    return std::string(number.size(), ' ') + " | " + under(shown.substr(0, offset - start), ' ') +
           paint(text, "1;32", colored) + "\n";
  };
  const std::string range = under(shown.substr(caret - start, place.endColumn - place.column), '~');
  std::string result = number + " | " + shown + "\n";
  result += lineAt(caret, "^" + range.substr(range.empty() ? 0 : 1));
  for (const FixIt &fix : message.fixIts)
    if (fix.place.line == place.line && fix.place.column > start && !fix.replacement.empty())
      result += lineAt(fix.place.column - 1, fix.replacement);
  return result;
}

} // namespace

const DiagEntry &entryOf(Diag id) { return kTable[static_cast<size_t>(id)]; }

bool isWarningFlag(std::string_view flag) {
  if (flag == "all" || flag == "extra" || flag == "no-everything")
    return true;
  for (const std::string_view prefix : {"no-", "error="})
    if (flag.starts_with(prefix))
      flag.remove_prefix(prefix.size());
  return flag == "error" || std::ranges::any_of(kTable, [&](const DiagEntry &entry) {
           return entry.severity == Severity::Warning && entry.name == flag;
         });
}

std::optional<Severity> severityOfWarning(const std::string &name,
                                          const std::vector<std::string> &flags) {
  bool enabled = true, allAreErrors = false;
  std::optional<bool> isError;
  for (const std::string &flag : flags) {
    if (flag == "error" || flag == "no-error")
      allAreErrors = flag == "error";
    else if (flag == name || flag == "no-" + name || flag == "no-everything")
      enabled = flag == name;
    else if (flag == "error=" + name)
      isError = enabled = true;
    else if (flag == "no-error=" + name)
      isError = false;
  }
  if (!enabled)
    return std::nullopt;
  return isError.value_or(allAreErrors) ? Severity::Error : Severity::Warning;
}

Message messageAbout(const std::string &file, Diag id, std::string text) {
  Message message;
  message.severity = entryOf(id).severity;
  message.name = entryOf(id).name;
  message.text = std::move(text);
  message.place.file = file;
  return message;
}

bool hasErrors(std::span<const Message> messages) {
  return std::ranges::count(messages, Severity::Error, &Message::severity) != 0;
}

std::string_view nameOf(Severity severity) {
  constexpr std::array kNames = {"note", "remark", "warning", "error"};
  return kNames[static_cast<size_t>(severity)];
}

std::string formatText(const Message &message, bool colored) {
  constexpr std::array kColors = {"1;36", "1;34", "1;35", "1;31"};
  const Place &place = message.place;
  std::string where = place.file.empty() ? "cu2cpp" : place.file;
  if (place.line != 0)
    where += ":" + std::to_string(place.line) + ":" + std::to_string(place.column);
  std::string result = paint(where + ": ", "1", colored) +
                       paint(std::string(nameOf(message.severity)) + ": ",
                             kColors[static_cast<size_t>(message.severity)], colored) +
                       message.text + " [" + message.name + "]\n";
  if (message.severity != Severity::Remark)
    result += formatSnippet(message, colored);
  for (const Message &note : message.notes)
    result += formatText(note, colored);
  return result;
}

} // namespace cu2cpp
