// The documents that an editor has open, and what cu2cpp makes of each.
#include "Editor/Documents.h"

#include "Editor/Database.h"
#include "Sarif/Uri.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace cu2cpp {
namespace {

namespace fs = std::filesystem;

std::string withoutEscapes(llvm::StringRef text) {
  std::string result;
  while (!text.empty()) {
    uint8_t byte = text.front();
    const bool isEscape =
        byte == '%' && text.size() >= 3 && llvm::tryGetHexFromNibbles(text[1], text[2], byte);
    result += static_cast<char>(byte);
    text = text.drop_front(isEscape ? 3 : 1);
  }
  return result;
}

/// Moves each remark to the nearest line that reads as its own did, or drops it if there is none.
void followLines(std::vector<Message> &remarks, llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> lines;
  text.split(lines, '\n');
  for (Message &remark : remarks) {
    const int old = int(std::exchange(remark.place.line, 0));
    for (int line = 1; line <= int(lines.size()); ++line)
      if (lines[line - 1].rtrim('\r') == remark.place.lineText &&
          (remark.place.line == 0 || std::abs(line - old) < std::abs(int(remark.place.line) - old)))
        remark.place.line = line;
    remark.notes.clear(); // Their lines may have moved too.
  }
  std::erase_if(remarks, [](const Message &remark) { return remark.place.line == 0; });
}

/// A message keeps only the start of a very long line.
constexpr size_t kComparedBytes = 1024;

/// The file's name and the line's number as messages give them, and the line's text.
using LineKey = std::tuple<std::string, unsigned, std::string>;

LineKey keyOf(llvm::StringRef file, unsigned line, llvm::StringRef text) {
  return {file.str(), line, text.take_front(kComparedBytes).str()};
}

struct Inclusion {
  Place directive;         ///< The name in the document's #include that first leads to it.
  std::set<LineKey> lines; ///< If #line renames it. A repair adds the line that it mends.
};

/// By the header's path.
using Inclusions = std::map<std::string, Inclusion>;

/// Files that are generated from one source all take its name, so the line decides.
const Inclusion *headerOf(const Place &place, const Inclusions &inclusions) {
  const LineKey key = keyOf(place.file, place.line, place.lineText);
  for (const auto &[path, header] : inclusions)
    if (header.lines.contains(key))
      return &header;
  const auto named = inclusions.find(place.file);
  return named == inclusions.end() ? nullptr : &named->second;
}

class InclusionWatcher : public clang::PPCallbacks {
public:
  InclusionWatcher(const clang::SourceManager &sources, Inclusions &found)
      : sources_(sources), found_(found) {}

  void FileChanged(clang::SourceLocation start, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind, clang::FileID previous) override {
    // Only at its end are all of a header's #line directives known.
    if (reason == ExitFile && renamed_.erase(previous))
      recordLines(previous);
    // Messages use the name that a #line has given to a header.
    if ((reason != EnterFile && reason != RenameFile) || sources_.isWrittenInMainFile(start))
      return;
    clang::SourceLocation name = start;
    while (name.isValid() && !sources_.isWrittenInMainFile(name))
      name = sources_.getFileLoc(sources_.getIncludeLoc(sources_.getFileID(name)));
    if (name.isInvalid())
      return;
    const clang::PresumedLoc place = sources_.getPresumedLoc(name, false);
    const llvm::StringRef line =
        llvm::StringRef(sources_.getCharacterData(name) - (place.getColumn() - 1))
            .take_until([](char one) { return one == '\r' || one == '\n'; });
    const llvm::StringRef path = sources_.getFilename(start);
    if (const auto [entry, isNew] = found_.try_emplace(path.str()); isNew)
      entry->second.directive = {place.getFilename(), place.getLine(), place.getColumn(),
                                 unsigned(line.size() + 1), line.str()};
    if (sources_.getPresumedLoc(start).getFilename() != path)
      renamed_.insert(sources_.getFileID(start));
  }

  /// A fatal error can end the parse inside a header, which is then never left.
  void EndOfMainFile() override {
    for (const clang::FileID file : renamed_)
      recordLines(file);
  }

private:
  void recordLines(clang::FileID file) {
    const clang::SourceLocation start = sources_.getLocForStartOfFile(file);
    const llvm::StringRef text = sources_.getBufferData(file);
    Inclusion &header = found_[sources_.getFilename(start).str()];
    for (size_t offset = 0; offset < text.size();) {
      const llvm::StringRef line = text.substr(offset).split('\n').first;
      const clang::PresumedLoc place = sources_.getPresumedLoc(start.getLocWithOffset(int(offset)));
      header.lines.insert(keyOf(place.getFilename(), place.getLine(), line.rtrim('\r')));
      offset += line.size() + 1;
    }
  }

  const clang::SourceManager &sources_;
  Inclusions &found_;
  std::set<clang::FileID> renamed_;
};

/// As checkFile(), and gives each message about a header a note on the document's #include, where
/// the editor can show it.
std::vector<Message> checkDocument(const CheckOptions &options,
                                   const ParseObserver &observe = nullptr,
                                   const std::function<void(const Program &)> &onValid = nullptr) {
  Inclusions inclusions;
  const auto watch = [&](Side side, clang::Preprocessor &preprocessor) {
    if (observe)
      observe(side, preprocessor);
    preprocessor.addPPCallbacks(
        std::make_unique<InclusionWatcher>(preprocessor.getSourceManager(), inclusions));
  };
  std::vector<Message> messages = checkFile(options, watch, onValid);
  for (Message &message : messages)
    if (const Inclusion *header = headerOf(message.place, inclusions);
        header && message.place.file != options.parsing.input)
      message.notes.push_back({Severity::Note,
                               message.name,
                               "the header is included from here",
                               header->directive,
                               {},
                               {}});
  return messages;
}

} // namespace

std::string pathOf(std::string_view uri) {
  if (uri.empty())
    return "";
  llvm::StringRef rest = uri;
  if (!rest.consume_front_insensitive("file:")) {
    std::string name = sarif::uriOf(uri);
    std::ranges::replace(name, '/', '+');
    return fs::current_path() / (name + ".cu");
  }
  if (rest.consume_front("//")) // The name of a host, which may be empty.
    rest = rest.substr(rest.find('/'));
  return fs::path("/" / fs::path(withoutEscapes(rest))).lexically_normal();
}

Documents::Documents(CheckOptions options, TranslateOptions translation, std::string buildFolder)
    : options_(std::move(options)), translation_(std::move(translation)),
      buildFolder_(std::move(buildFolder)) {
  translation_.sides = Sides::Auto; // As under cu2cc, which is what runs the program.
}

void Documents::update(const std::string &uri, int64_t version, std::string text) {
  const std::string path = pathOf(uri);
  documents_[path].uri = uri;
  documents_[path].version = version;
  options_.parsing.unsavedFiles[path] = std::move(text);
}

void Documents::close(const std::string &path) {
  documents_.erase(path);
  options_.parsing.unsavedFiles.erase(path);
}

std::vector<std::string> Documents::paths() const {
  std::vector<std::string> result;
  result.reserve(documents_.size());
  for (const auto &[path, document] : documents_)
    result.push_back(path);
  return result;
}

std::string Documents::uriOf(const std::string &file) const {
  const std::string path = fs::absolute(file).lexically_normal();
  return isOpen(path) ? documents_.at(path).uri : sarif::uriOf(path);
}

/// The database is read anew each time, so that a change to the build needs no restart.
CheckOptions Documents::optionsFor(const std::string &path) const {
  CheckOptions options = options_;
  options.parsing.input = path;
  const std::optional<Database> database(buildFolder_.empty()
                                             ? Database::locate(fs::path(path).parent_path())
                                             : fs::path(buildFolder_));
  const CompileCommand *command = database ? database->findClosest(path) : nullptr;
  return command ? command->applyTo(options) : options;
}

std::vector<Message> Documents::check(const std::string &path) const {
  try {
    return checkDocument(optionsFor(path));
  } catch (const std::runtime_error &error) {
    return {messageAbout(path, Diag::Database, error.what())};
  }
}

Translation Documents::translate(const std::string &path, const TranslateOptions &how) const {
  Translation result;
  try {
    CheckOptions options = optionsFor(path);
    options.parsing.checkOnly = false;
    Translator translator(options.parsing, how);
    result.messages = checkDocument(options, translator.observer(), [&](const Program &program) {
      result.text = translator.translate(program);
    });
  } catch (const std::runtime_error &error) {
    result.messages = {messageAbout(path, Diag::Database, error.what())};
  }
  return result;
}

Translation Documents::translate(const std::string &path) const {
  TranslateOptions how = translation_;
  how.readable = true;
  how.sanitize.clear();
  return translate(path, how);
}

const std::vector<Message> &Documents::explain(const std::string &path) {
  Document &document = at(path);
  if (!std::exchange(document.areRemarksStale, false))
    return document.remarks;
  TranslateOptions how = translation_;
  how.readable = false;
  how.explain = how.explicitVectors = true;
  std::vector<Message> messages =
      hasErrors(document.diagnostics) ? document.diagnostics : translate(path, how).messages;
  if (hasErrors(messages)) {
    followLines(document.remarks, options_.parsing.unsavedFiles.at(path));
    // Some errors, such as PTX that we lack, are found only by translating.
    if (!hasErrors(document.diagnostics))
      llvm::copy_if(messages, std::back_inserter(document.diagnostics),
                    [](const Message &message) { return message.severity == Severity::Error; });
  } else {
    std::erase_if(messages, [&](const Message &message) {
      return message.severity != Severity::Remark || message.place.file != path;
    });
    document.remarks = std::move(messages);
  }
  return document.remarks;
}

} // namespace cu2cpp
