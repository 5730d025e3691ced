// Gathers Clang's diagnostics and ours as messages that point into the user's files.
#include "Rules/Collector.h"

#include "Rules/Diagnostics.h"
#include "Rules/Rewording.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

#include <algorithm>
#include <map>

namespace cu2cpp {
namespace {

using clang::SourceLocation;
using clang::SourceManager;

constexpr size_t kMaxKeptLineBytes = 1 << 14;

/// The place of `length` bytes at a location in a file, cut at the end of the line.
Place placeOf(const SourceManager &sources, SourceLocation location, unsigned length) {
  const clang::PresumedLoc presumed = sources.getPresumedLoc(location);
  if (presumed.isInvalid())
    return {};
  const auto [file, offset] = sources.getDecomposedLoc(location);
  const unsigned column = presumed.getColumn();
  llvm::StringRef line =
      sources.getBufferData(file).substr(offset - (column - 1), kMaxKeptLineBytes);
  line = line.substr(0, line.find_first_of("\r\n"));
  const unsigned mark = line.consume_front("\xef\xbb\xbf") && column > 3 ? 3 : 0;
  const unsigned end = std::min<size_t>(column - mark + length, line.size() + 1);
  return {presumed.getFilename(), presumed.getLine(), column - mark, std::max(end, column - mark),
          line.str()};
}

Place placeOfToken(const SourceManager &sources, SourceLocation location) {
  return placeOf(sources, location,
                 clang::Lexer::MeasureTokenLength(location, sources, clang::LangOptions()));
}

/// The fix-its, unless one of them lies in a macro or spans lines. After a #line, an editor would
/// apply one in the wrong place.
std::vector<FixIt> fixItsOf(const clang::Diagnostic &diagnostic) {
  std::vector<FixIt> fixes;
  for (const clang::FixItHint &hint : diagnostic.getFixItHints()) {
    const SourceManager &sources = diagnostic.getSourceManager();
    const clang::CharSourceRange range =
        clang::Lexer::makeFileCharRange(hint.RemoveRange, sources, clang::LangOptions());
    if (range.isInvalid() || hint.InsertFromRange.isValid())
      return {};
    const unsigned length =
        sources.getFileOffset(range.getEnd()) - sources.getFileOffset(range.getBegin());
    Place place = placeOf(sources, range.getBegin(), length);
    const clang::PresumedLoc real = sources.getPresumedLoc(range.getBegin(), false);
    if (place.endColumn - place.column != length || real.isInvalid() ||
        place.line != real.getLine() || place.file != real.getFilename())
      return {};
    fixes.push_back({std::move(place), hint.CodeToInsert});
  }
  return fixes;
}

std::string format(const clang::Diagnostic &diagnostic, std::string_view text) {
  llvm::SmallString<128> result;
  diagnostic.FormatDiagnostic(text.data(), text.data() + text.size(), result);
  return result.str().str();
}

Message messageOf(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &diagnostic) {
  if (const std::optional<Diag> id = reportedEntry(diagnostic))
    return messageAbout("", *id, format(diagnostic, entryOf(*id).text));
  llvm::SmallString<128> text;
  diagnostic.FormatDiagnostic(text);
  return messageAbout("", level == clang::DiagnosticsEngine::Note ? Diag::Note : Diag::Cxx,
                      text.str().str());
}

/// Where the user wrote the construct: for a macro's body, where the macro is used.
SourceLocation writtenAt(const clang::Diagnostic &diagnostic) {
  return diagnostic.getLocation().isValid()
             ? diagnostic.getSourceManager().getFileLoc(diagnostic.getLocation())
             : SourceLocation();
}

Message noteAt(Place place, std::string text) {
  return {Severity::Note, "", std::move(text), std::move(place), {}, {}};
}

} // namespace

bool Collector::isInToolkit(const Place &place) const {
  // Clang names its own buffers as we name the standard input, in angle brackets.
  return place.file.starts_with(options_.parsing.toolkitInclude) ||
         (place.file.starts_with('<') && place.file != options_.parsing.input);
}

/// Of the errors in a library that no note traces to the user's code, only the first is of use:
/// Clang names the instantiation once for all that follow from it.
void Collector::settleLatest() {
  if (std::exchange(seeksUserPlace_, false) && sawLibraryError_)
    messages_.pop_back();
  sawLibraryError_ |= std::exchange(aroseInLibrary_, false);
  keepsNotes_ = false;
}

void Collector::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                 const clang::Diagnostic &diagnostic) {
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  Message message = messageOf(level, diagnostic);
  if (const SourceLocation location = writtenAt(diagnostic); location.isValid()) {
    message.place = placeOfToken(diagnostic.getSourceManager(), location);
    message.fixIts = fixItsOf(diagnostic);
  }
  if (!reportedEntry(diagnostic))
    reword(diagnostic.getID(), message);
  if (message.severity != Severity::Note)
    addMessage(std::move(message), diagnostic);
  else if (keepsNotes_)
    addNote(std::move(message), diagnostic);
}

void Collector::clear() {
  DiagnosticConsumer::clear();
  settleLatest();
  messages_.clear();
  seen_.clear();
  sawLibraryError_ = false;
}

void Collector::addMessage(Message message, const clang::Diagnostic &diagnostic) {
  settleLatest();
  const std::optional<Severity> severity =
      message.severity == Severity::Warning ? severityOfWarning(message.name, options_.warningFlags)
                                            : message.severity;
  const Place &place = message.place;
  keepsNotes_ = severity && seen_
                                .insert(place.file + ":" + std::to_string(place.line) + ":" +
                                        std::to_string(place.column) + message.text)
                                .second;
  if (!severity || !keepsNotes_)
    return;
  message.severity = *severity;

  if (SourceLocation location = writtenAt(diagnostic); location.isValid()) {
    const SourceManager &sources = diagnostic.getSourceManager();
    const SourceLocation spelling = sources.getSpellingLoc(diagnostic.getLocation());
    if (sources.isInSystemHeader(location)) {
      // Until a note names the user's code, blame the #include.
      aroseInLibrary_ = seeksUserPlace_ = !reportedEntry(diagnostic);
      if (!isInToolkit(place))
        message.notes.push_back(noteAt(place, "the library's code is here"));
      while (location.isValid() && !sources.isWrittenInBuiltinFile(location) &&
             sources.isInSystemHeader(location))
        location = sources.getFileLoc(sources.getIncludeLoc(sources.getFileID(location)));
      if (location.isInvalid() || sources.isWrittenInBuiltinFile(location))
        location = sources.getLocForStartOfFile(sources.getMainFileID());
      message.place = placeOfToken(sources, location);
      message.fixIts.clear();
    } else if (spelling != location && !sources.isInSystemHeader(spelling) &&
               sources.getFileEntryRefForID(sources.getFileID(spelling))) {
      message.notes.push_back(noteAt(placeOfToken(sources, spelling), "expanded from this macro"));
    }
  } else {
    message.place.file = options_.parsing.input;
  }
  messages_.push_back(std::move(message));
}

void Collector::addNote(Message note, const clang::Diagnostic &diagnostic) {
  Message &parent = messages_.back();
  const SourceLocation location = writtenAt(diagnostic);
  if (seeksUserPlace_ && location.isValid() &&
      !diagnostic.getSourceManager().isInSystemHeader(location)) {
    parent.place = note.place;
    seeksUserPlace_ = false;
  }
  if (!reportedEntry(diagnostic))
    explainWith(note, parent);
  if (isInToolkit(note.place))
    return addReason(note, parent);
  if (location.isInvalid())
    note.place = parent.place;
  if (note.fixIts.empty() && note.place.file == parent.place.file &&
      note.place.line == parent.place.line && note.place.column == parent.place.column)
    note.place.lineText.clear();
  parent.notes.push_back(std::move(note));
}

std::vector<Message> Collector::take() {
  settleLatest();
  std::map<std::string, size_t> fileOrder;
  std::multimap<std::pair<size_t, unsigned>, Message> sorted;
  for (Message &message : messages_) {
    for (Message &note : message.notes)
      note.name = message.name;
    const size_t file = fileOrder.try_emplace(message.place.file, fileOrder.size()).first->second;
    sorted.emplace(std::pair(file, message.place.line ? message.place.line : ~0U),
                   std::move(message));
  }
  messages_.clear();
  std::vector<Message> result;
  result.reserve(sorted.size());
  for (auto &[position, message] : sorted)
    result.push_back(std::move(message));
  return result;
}

} // namespace cu2cpp
