// Shows messages in one document as the protocol's diagnostics, code actions and code lenses.
#include "Editor/Presenter.h"

#include "Editor/Json.h"

namespace cu2cpp {
namespace {

using llvm::json::Array;
using llvm::json::Object;

Object rangeOf(const Place &place) {
  const auto position = [&](unsigned column) {
    return Object{{"line", std::max(place.line, 1U) - 1},
                  {"character", utf16Offset(place, column)}};
  };
  return Object{{"start", position(place.column)}, {"end", position(place.endColumn)}};
}

std::string titleOf(const FixIt &fix) {
  const std::string old =
      fix.place.lineText.substr(fix.place.column - 1, fix.place.endColumn - fix.place.column);
  return old.empty()               ? "Insert '" + fix.replacement + "'"
         : fix.replacement.empty() ? "Remove '" + old + "'"
                                   : "Change to '" + fix.replacement + "'";
}

} // namespace

/// A message about a header goes on the first note in the document, or else on its first line.
Place Presenter::placeOf(const Message &message) const {
  if (message.place.file == path_)
    return message.place;
  for (const Message &note : message.notes)
    if (note.place.file == path_)
      return note.place;
  return {};
}

unsigned Presenter::lineOf(const Message &message) const {
  return std::max(placeOf(message).line, 1U);
}

Object Presenter::related(const Message &message) const {
  const std::string &file = message.place.file.empty() ? path_ : message.place.file;
  return Object{
      {"location", Object{{"uri", documents_.uriOf(file)}, {"range", rangeOf(message.place)}}},
      {"message", jsonText(message.text)}};
}

Object Presenter::diagnostic(const Message &message) const {
  Array others;
  std::string text = message.text;
  if (message.place.file != path_) {
    text = "in " + message.place.file + ": " + text;
    others.push_back(related(message));
  }
  for (const Message &note : message.notes)
    others.push_back(related(note));
  return Object{{"range", rangeOf(placeOf(message))},
                {"severity", message.severity == Severity::Error ? 1 : 2},
                {"source", "cu2cpp"},
                {"code", message.name},
                {"message", jsonText(text)},
                {"relatedInformation", std::move(others)}};
}

void Presenter::addActions(const Message &message, Array &actions) const {
  const auto add = [&](const std::vector<FixIt> &fixes) {
    if (fixes.empty())
      return;
    Array edits;
    for (const FixIt &fix : fixes)
      edits.push_back(
          Object{{"range", rangeOf(fix.place)}, {"newText", jsonText(fix.replacement)}});
    Object changes{{documents_.uriOf(fixes.front().place.file), std::move(edits)}};
    actions.push_back(Object{{"title", jsonText(titleOf(fixes.front()))},
                             {"kind", "quickfix"},
                             {"diagnostics", Array{diagnostic(message)}},
                             {"edit", Object{{"changes", std::move(changes)}}}});
  };
  add(message.fixIts);
  for (const Message &note : message.notes)
    add(note.fixIts);
}

Object Presenter::lens(const Message &remark) const {
  std::string title = remark.text;
  for (const Message &note : remark.notes)
    if (note.place.file == path_)
      title += " (line " + std::to_string(note.place.line) + ")";
  // With no command's name, editors show the title as plain text.
  return Object{{"range", rangeOf(remark.place)},
                {"command", Object{{"title", jsonText(title)}, {"command", ""}}}};
}

} // namespace cu2cpp
