// Serves diagnostics and fix-its for an editor's buffers, by the Language Server Protocol.
#include "Editor/LanguageServer.h"

#include "Editor/Channel.h"
#include "Editor/Database.h"
#include "Editor/Json.h"

#include <map>

namespace cu2cpp {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

/// How long typing must pause before a check starts.
constexpr int kPauseMilliseconds = 150;
constexpr int kParseError = -32700, kMethodNotFound = -32601;
constexpr int kFullTextSync = 1;

/// The member at the end of a chain of names; null if one is missing.
const Value *memberAt(const Value &value, std::initializer_list<llvm::StringRef> names) {
  const Value *member = &value;
  for (const llvm::StringRef name : names)
    member = member && member->getAsObject() ? member->getAsObject()->get(name) : nullptr;
  return member;
}

std::string textAt(const Value &value, std::initializer_list<llvm::StringRef> names) {
  const Value *member = memberAt(value, names);
  return member ? member->getAsString().value_or("").str() : "";
}

int64_t numberAt(const Value &value, std::initializer_list<llvm::StringRef> names) {
  const Value *member = memberAt(value, names);
  return member ? member->getAsInteger().value_or(0) : 0;
}

Object rangeOf(const Place &place) {
  const auto position = [&](unsigned column) {
    return Object{{"line", std::max(place.line, 1U) - 1},
                  {"character", utf16Offset(place, column)}};
  };
  return Object{{"start", position(place.column)}, {"end", position(place.endColumn)}};
}

std::string fileUriOf(const Place &place) {
  return uriOf(std::filesystem::absolute(place.file).lexically_normal());
}

Object relatedTo(const Message &message) {
  return Object{
      {"location", Object{{"uri", fileUriOf(message.place)}, {"range", rangeOf(message.place)}}},
      {"message", jsonText(message.text)}};
}

/// Where the document shows a message: one about a header goes on the first note in the document,
/// or else on its first line.
Place placeIn(const std::string &path, const Message &message) {
  if (message.place.file == path)
    return message.place;
  for (const Message &note : message.notes)
    if (note.place.file == path)
      return note.place;
  return {};
}

Object diagnosticOf(const std::string &path, const Message &message) {
  Array related;
  std::string text = message.text;
  if (message.place.file != path) {
    text = "in " + message.place.file + ": " + text;
    related.push_back(relatedTo(message));
  }
  for (const Message &note : message.notes)
    related.push_back(relatedTo(note));
  return Object{{"range", rangeOf(placeIn(path, message))},
                {"severity", message.severity == Severity::Error ? 1 : 2},
                {"source", "cu2cpp"},
                {"code", message.name},
                {"message", jsonText(text)},
                {"relatedInformation", std::move(related)}};
}

void addAction(const Message &owner, const Object &diagnostic, Array &actions) {
  if (owner.fixIts.empty())
    return;
  Array edits;
  for (const FixIt &fix : owner.fixIts)
    edits.push_back(Object{{"range", rangeOf(fix.place)}, {"newText", jsonText(fix.replacement)}});
  const FixIt &first = owner.fixIts.front();
  const std::string old = first.place.lineText.substr(first.place.column - 1,
                                                      first.place.endColumn - first.place.column);
  const std::string title = old.empty()                 ? "Insert '" + first.replacement + "'"
                            : first.replacement.empty() ? "Remove '" + old + "'"
                                                        : "Change to '" + first.replacement + "'";
  actions.push_back(
      Object{{"title", jsonText(title)},
             {"kind", "quickfix"},
             {"diagnostics", Array{Object(diagnostic)}},
             {"edit", Object{{"changes", Object{{fileUriOf(first.place), std::move(edits)}}}}}});
}

class Server {
public:
  Server(CheckOptions options, std::string buildFolder)
      : options_(std::move(options)), buildFolder_(std::move(buildFolder)) {}

  bool run() {
    for (;;) {
      while (!stale_.empty() && !channel_.hasInput(kPauseMilliseconds))
        check(std::string(stale_.back()));
      const std::optional<std::string> body = channel_.receive();
      if (!body)
        return isShutDown_;
      llvm::Expected<Value> message = parseJson(*body);
      if (!message)
        refuse(nullptr, kParseError, toString(message.takeError()));
      else if (textAt(*message, {"method"}) == "exit")
        return isShutDown_;
      else if (const Value *id = memberAt(*message, {"id"}))
        answer(*id, *message);
      else
        takeNotice(*message);
    }
  }

private:
  struct Document {
    std::string uri;
    int64_t version = 0;
    std::vector<Message> messages;
  };

  static void refuse(const Value &id, int code, const std::string &why) {
    Channel::send(
        Object{{"id", id}, {"error", Object{{"code", code}, {"message", jsonText(why)}}}});
  }

  static std::string documentPath(const Value &message) {
    return pathOf(textAt(message, {"params", "textDocument", "uri"}));
  }

  void answer(const Value &id, const Value &request) {
    const std::string method = textAt(request, {"method"});
    Value result = nullptr;
    if (method == "initialize") {
      Object sync{{"openClose", true}, {"change", kFullTextSync}, {"save", true}};
      result = Object{{"serverInfo", Object{{"name", "cu2cpp"}}},
                      {"capabilities", Object{{"textDocumentSync", std::move(sync)},
                                              {"codeActionProvider", true}}}};
    } else if (method == "shutdown") {
      isShutDown_ = true;
    } else if (method == "textDocument/codeAction") {
      result = actionsFor(request);
    } else {
      return refuse(id, kMethodNotFound, "cu2cpp does not serve " + method);
    }
    Channel::send(Object{{"id", id}, {"result", std::move(result)}});
  }

  void takeNotice(const Value &notice) {
    const std::string method = textAt(notice, {"method"}), path = documentPath(notice);
    if (path.empty())
      return;
    std::map<std::string, std::string> &texts = options_.parsing.unsavedFiles;
    const Value *changes = memberAt(notice, {"params", "contentChanges"});
    if (method == "textDocument/didOpen") {
      texts[path] = textAt(notice, {"params", "textDocument", "text"});
    } else if (method == "textDocument/didChange" && changes && changes->getAsArray()) {
      for (const Value &change : *changes->getAsArray())
        texts[path] = textAt(change, {"text"});
    } else if (method == "textDocument/didClose" && documents_.contains(path)) {
      documents_[path].messages.clear();
      publish(path);
      texts.erase(path);
      documents_.erase(path);
    }
    if (texts.contains(path) && method != "textDocument/didSave") {
      documents_[path].uri = textAt(notice, {"params", "textDocument", "uri"});
      documents_[path].version = numberAt(notice, {"params", "textDocument", "version"});
    }
    // A header may be part of any other document. The one in hand is checked first.
    if (!path.ends_with(".cu") || method == "textDocument/didSave")
      for (const auto &[other, document] : documents_)
        markStale(other);
    markStale(path);
  }

  void markStale(const std::string &path) {
    std::erase(stale_, path);
    if (documents_.contains(path))
      stale_.push_back(path);
  }

  /// The database is read anew each time, so that a change to the build needs no restart.
  std::vector<Message> messagesFor(const std::string &path) const {
    CheckOptions options = options_;
    options.parsing.input = path;
    const std::optional<std::filesystem::path> location =
        buildFolder_.empty() ? Database::locate(std::filesystem::path(path).parent_path())
                             : std::filesystem::path(buildFolder_);
    try {
      const std::optional<Database> database(location);
      if (const CompileCommand *command = database ? database->findClosest(path) : nullptr)
        options = command->applyTo(options);
    } catch (const std::runtime_error &error) {
      return {messageAbout(path, Diag::Database, error.what())};
    }
    return checkFile(options);
  }

  void check(const std::string &path) {
    std::erase(stale_, path);
    documents_[path].messages = messagesFor(path);
    publish(path);
  }

  void publish(const std::string &path) const {
    const Document &document = documents_.at(path);
    Array diagnostics;
    for (const Message &message : document.messages)
      diagnostics.push_back(diagnosticOf(path, message));
    Channel::send(Object{{"method", "textDocument/publishDiagnostics"},
                         {"params", Object{{"uri", document.uri},
                                           {"version", document.version},
                                           {"diagnostics", std::move(diagnostics)}}}});
  }

  Array actionsFor(const Value &request) {
    const std::string path = documentPath(request);
    if (!documents_.contains(path))
      return {};
    if (llvm::is_contained(stale_, path))
      check(path);
    const int64_t first = numberAt(request, {"params", "range", "start", "line"}) + 1;
    const int64_t last = numberAt(request, {"params", "range", "end", "line"}) + 1;
    Array actions;
    for (const Message &message : documents_[path].messages) {
      const int64_t line = std::max(placeIn(path, message).line, 1U);
      if (line < first || line > last)
        continue;
      const Object diagnostic = diagnosticOf(path, message);
      addAction(message, diagnostic, actions);
      for (const Message &note : message.notes)
        addAction(note, diagnostic, actions);
    }
    return actions;
  }

  CheckOptions options_; ///< Its unsaved files are the open documents' texts.
  std::string buildFolder_;
  Channel channel_;
  std::map<std::string, Document> documents_;
  std::vector<std::string> stale_; ///< The documents to check, the most urgent last.
  bool isShutDown_ = false;
};

} // namespace

bool serveEditor(const CheckOptions &options, const std::string &buildFolder) {
  return Server(options, buildFolder).run();
}

} // namespace cu2cpp
