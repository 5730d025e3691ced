// The Language Server Protocol's requests and notifications, and when each is dealt with.
//
// There is one thread, and parsing takes far longer than a keystroke. So messages are only noted as
// they come, and the work is done when the editor pauses: first checks, and then translations.
#include "Editor/LanguageServer.h"

#include "Editor/Channel.h"
#include "Editor/Json.h"
#include "Editor/Presenter.h"

#include <deque>

namespace cu2cpp {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

/// How long typing must pause before a check starts, and then before a translation does.
constexpr int kCheckPauseMilliseconds = 150, kTranslatePauseMilliseconds = 350;
constexpr int kFullTextSync = 1;

enum class Refusal {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  RequestFailed = -32803,
};

constexpr const char *kCodeLens = "textDocument/codeLens";
/// Our own request: the result is the document as C++.
constexpr const char *kTranslation = "cu2cpp/translation";

void reply(const Value &id, Value result) {
  Channel::send(Object{{"id", id}, {"result", std::move(result)}});
}

void refuse(const Value &id, Refusal code, const std::string &why) {
  Channel::send(
      Object{{"id", id}, {"error", Object{{"code", int(code)}, {"message", jsonText(why)}}}});
}

Object capabilities() {
  Object sync{{"openClose", true}, {"change", kFullTextSync}, {"save", true}};
  return Object{{"textDocumentSync", std::move(sync)},
                {"codeActionProvider", true},
                {"codeLensProvider", Object{}}};
}

std::string documentPath(const Value &message) {
  return pathOf(textAt(message, {"params", "textDocument", "uri"}));
}

/// Whether a request for code actions allows our only kind. The empty kind includes all others.
bool wantsQuickFixes(const Value &request) {
  const Array *kinds = arrayAt(request, {"params", "context", "only"});
  return !kinds || llvm::is_contained(*kinds, Value("quickfix")) ||
         llvm::is_contained(*kinds, Value(""));
}

class Server {
public:
  explicit Server(Documents documents) : documents_(std::move(documents)) {}

  bool run() {
    for (;;) {
      workWhileIdle();
      const std::optional<std::string> body = channel_.receive();
      if (!body)
        return stage_ == Stage::ShutDown;
      llvm::Expected<Value> message = parseJson(*body);
      if (!message)
        refuse(nullptr, Refusal::ParseError, toString(message.takeError()));
      else if (textAt(*message, {"method"}) == "exit")
        return stage_ == Stage::ShutDown;
      else
        take(*message);
    }
  }

private:
  enum class Stage { New, Serving, ShutDown };

  /// A request that needs a translation, and so waits for a pause.
  struct Deferred {
    Value id;
    std::string method, path;
  };

  void workWhileIdle() {
    while (!stale_.empty() && !channel_.hasInput(kCheckPauseMilliseconds))
      check(std::string(stale_.back()));
    while (!deferred_.empty() && stale_.empty() &&
           !channel_.hasInput(kTranslatePauseMilliseconds)) {
      answerDeferred(deferred_.front());
      deferred_.pop_front();
    }
  }

  void take(const Value &message) {
    const std::string method = textAt(message, {"method"});
    const Value *id = memberAt(message, {"id"});
    const bool isResponse = memberAt(message, {"result"}) || memberAt(message, {"error"});
    if (method.empty() && !isResponse)
      refuse(id ? *id : nullptr, Refusal::InvalidRequest, "the message names no method");
    else if (!method.empty() && id)
      answer(*id, method, message);
    else if (stage_ == Stage::Serving)
      takeNotification(method, message);
  }

  void answer(const Value &id, const std::string &method, const Value &request) {
    if (stage_ == Stage::ShutDown)
      refuse(id, Refusal::InvalidRequest, "the server has been shut down");
    else if (method == "initialize")
      initialize(id, request);
    else if (stage_ == Stage::New)
      refuse(id, Refusal::ServerNotInitialized, "the first request must be initialize");
    else if (method == "shutdown")
      shutDown(id);
    else if (method == "textDocument/codeAction")
      reply(id, actionsFor(request));
    else if (method == kCodeLens || method == kTranslation)
      deferred_.push_back({id, method, documentPath(request)});
    else
      refuse(id, Refusal::MethodNotFound, "cu2cpp does not serve " + method);
  }

  void initialize(const Value &id, const Value &request) {
    if (stage_ != Stage::New)
      return refuse(id, Refusal::InvalidRequest, "the server is initialized already");
    stage_ = Stage::Serving;
    editorCanWatch_ = isTrueAt(request, {"params", "capabilities", "workspace",
                                         "didChangeWatchedFiles", "dynamicRegistration"});
    editorCanRefresh_ =
        isTrueAt(request, {"params", "capabilities", "workspace", "codeLens", "refreshSupport"});
    reply(id, Object{{"serverInfo", Object{{"name", "cu2cpp"}}}, {"capabilities", capabilities()}});
  }

  void shutDown(const Value &id) {
    stage_ = Stage::ShutDown;
    stale_.clear();
    while (!deferred_.empty())
      cancel(Value(deferred_.front().id));
    reply(id, nullptr);
  }

  void cancel(const Value &id) {
    if (std::erase_if(deferred_, [&](const Deferred &request) { return request.id == id; }) != 0)
      refuse(id, Refusal::RequestCancelled, "the request was cancelled");
  }

  /// Sends a request whose answer is of no interest.
  void ask(const char *method, std::optional<Object> parameters = std::nullopt) {
    Object request{{"id", ++requestsSent_}, {"method", method}};
    if (parameters)
      request["params"] = std::move(*parameters);
    Channel::send(std::move(request));
  }

  void watchFiles() {
    Array watchers;
    for (const char *pattern :
         {"**/*.{cu,cuh,h,hh,hpp,hxx,inc,inl,rsp}", "**/compile_commands.json"})
      watchers.push_back(Object{{"globPattern", pattern}});
    Object registration{{"id", "files"},
                        {"method", "workspace/didChangeWatchedFiles"},
                        {"registerOptions", Object{{"watchers", std::move(watchers)}}}};
    ask("client/registerCapability", Object{{"registrations", Array{std::move(registration)}}});
  }

  void takeNotification(const std::string &method, const Value &message) {
    const std::string uri = textAt(message, {"params", "textDocument", "uri"}), path = pathOf(uri);
    const int64_t version = numberAt(message, {"params", "textDocument", "version"});
    if (method == "initialized" && std::exchange(editorCanWatch_, false)) {
      watchFiles();
    } else if (method == "$/cancelRequest" && memberAt(message, {"params", "id"})) {
      cancel(*memberAt(message, {"params", "id"}));
    } else if (method == "workspace/didChangeWatchedFiles") {
      noteChangesOnDisk(arrayAt(message, {"params", "changes"}));
    } else if (method == "textDocument/didOpen" && !path.empty()) {
      documents_.update(uri, version, textAt(message, {"params", "textDocument", "text"}));
      noteChange(path);
    } else if (documents_.isOpen(path)) {
      const Array *changes = arrayAt(message, {"params", "contentChanges"});
      if (method == "textDocument/didChange" && changes && !changes->empty()) {
        documents_.update(uri, version, textAt(changes->back(), {"text"}));
        noteChange(path);
      } else if (method == "textDocument/didSave") {
        markAllStale();
        markStale(path);
      } else if (method == "textDocument/didClose") {
        publish(path, {});
        documents_.close(path);
        noteChange(path);
      }
    }
  }

  /// The text of an open document is the editor's, whatever the disk holds.
  void noteChangesOnDisk(const Array *changes) {
    if (changes && llvm::any_of(*changes, [&](const Value &change) {
          return !documents_.isOpen(pathOf(textAt(change, {"uri"})));
        }))
      markAllStale();
  }

  /// A header may be part of any other document. The one in hand is checked first.
  void noteChange(const std::string &path) {
    if (!path.ends_with(".cu"))
      markAllStale();
    markStale(path);
  }

  void markAllStale() {
    for (const std::string &path : documents_.paths())
      markStale(path);
    // An editor asks again by itself only for the document that was edited.
    needsRefresh_ = editorCanRefresh_;
  }

  void markStale(const std::string &path) {
    std::erase(stale_, path);
    if (!documents_.isOpen(path))
      return;
    stale_.push_back(path);
    documents_.at(path).areRemarksStale = true;
  }

  void check(const std::string &path) {
    std::erase(stale_, path);
    publish(path, documents_.check(path));
    if (stale_.empty() && std::exchange(needsRefresh_, false))
      ask("workspace/codeLens/refresh");
  }

  void publish(const std::string &path, std::vector<Message> messages) {
    Document &document = documents_.at(path);
    document.diagnostics = std::move(messages);
    Array diagnostics;
    for (const Message &message : document.diagnostics)
      diagnostics.push_back(Presenter(documents_, path).diagnostic(message));
    Channel::send(Object{{"method", "textDocument/publishDiagnostics"},
                         {"params", Object{{"uri", document.uri},
                                           {"version", document.version},
                                           {"diagnostics", std::move(diagnostics)}}}});
  }

  Array actionsFor(const Value &request) {
    const std::string path = documentPath(request);
    if (!documents_.isOpen(path) || !wantsQuickFixes(request))
      return {};
    if (llvm::is_contained(stale_, path))
      check(path);
    const int64_t first = numberAt(request, {"params", "range", "start", "line"}) + 1;
    const int64_t last = numberAt(request, {"params", "range", "end", "line"}) + 1;
    const Presenter presenter(documents_, path);
    Array actions;
    for (const Message &message : documents_.at(path).diagnostics)
      if (const int64_t line = presenter.lineOf(message); first <= line && line <= last)
        presenter.addActions(message, actions);
    return actions;
  }

  void answerDeferred(const Deferred &request) {
    if (request.method == kCodeLens)
      return reply(request.id, lensesFor(request.path));
    if (!documents_.isOpen(request.path))
      return refuse(request.id, Refusal::InvalidParams, "the document is not open");
    const Translation translation = documents_.translate(request.path);
    const auto error = std::ranges::find(translation.messages, Severity::Error, &Message::severity);
    if (error != translation.messages.end())
      return refuse(request.id, Refusal::RequestFailed, formatText(*error, false));
    reply(request.id, jsonText(translation.text));
  }

  Array lensesFor(const std::string &path) {
    Array lenses;
    if (!documents_.isOpen(path))
      return lenses;
    const std::vector<Message> &diagnostics = documents_.at(path).diagnostics;
    const size_t published = diagnostics.size();
    for (const Message &remark : documents_.explain(path))
      lenses.push_back(Presenter(documents_, path).lens(remark));
    if (diagnostics.size() != published) // Translating has found errors that checking cannot.
      publish(path, diagnostics);
    return lenses;
  }

  Documents documents_;
  Channel channel_;
  Stage stage_ = Stage::New;
  std::vector<std::string> stale_; ///< The documents to check, the most urgent last.
  std::deque<Deferred> deferred_;
  bool editorCanWatch_ = false, editorCanRefresh_ = false, needsRefresh_ = false;
  int requestsSent_ = 0;
};

} // namespace

bool serveEditor(const CheckOptions &options, const TranslateOptions &translation,
                 const std::string &buildFolder) {
  return Server(Documents(options, translation, buildFolder)).run();
}

} // namespace cu2cpp
