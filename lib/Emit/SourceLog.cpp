#include "Emit/SourceLog.h"

#include "Frontend/Identity.h"
#include "Frontend/SourceFiles.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cu2cpp {
namespace {

using Kind = Directive::Kind;

/// Whether a system header must be translated, and so cannot stay an #include.
bool holdsCuda(StringRef path, StringRef text) {
  return text.contains("__global__") || text.contains("__shared__") ||
         text.contains(kIdentityMark) || text.contains(kRepairMark) ||
         (text.contains("__device__") && !path.starts_with("/usr/include/"));
}

Span spanOfTokens(CharSourceRange range, const Preprocessor &preprocessor) {
  const SourceManager &sources = preprocessor.getSourceManager();
  const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
  return {file, begin,
          sources.getFileOffset(range.getEnd()) +
              Lexer::MeasureTokenLength(range.getEnd(), sources, preprocessor.getLangOpts())};
}

} // namespace

class SourceLog::Recorder : public PPCallbacks {
public:
  Recorder(SourceLog &log, Preprocessor &preprocessor, std::string toolkit)
      : log_(log), preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()),
        toolkit_(std::move(toolkit)) {}

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind kind,
                        FileID previous, SourceLocation /*location*/) override {
    if (reason == LexedFileChangeReason::ExitFile) {
      if (logged(previous))
        add(Kind::Leave, {previous, 0, 0});
      return;
    }
    const OptionalFileEntryRef entry = sources_.getFileEntryRefForID(file);
    const bool isMain = file == sources_.getMainFileID();
    if (!entry || (!isMain && (!including_ || entry->getName().starts_with(toolkit_))))
      return;
    log_.identities_[file] =
        entry->getName().str() + '#' + std::to_string(inclusions_[&entry->getFileEntry()]++);
    latest_[&entry->getFileEntry()] = file;
    if (kind == SrcMgr::C_User || holdsCuda(entry->getName(), sources_.getBufferData(file)))
      log_.takenIn_.insert(file);
    if (!isMain)
      resolveInclude(Kind::Enter, file);
  }

  void FileSkipped(const FileEntryRef &file, const Token & /*name*/,
                   SrcMgr::CharacteristicKind /*kind*/) override {
    const auto seen = latest_.find(&file.getFileEntry());
    if (seen == latest_.end())
      return;
    if (including_)
      resolveInclude(Kind::Repeated, seen->second);
    else
      log_.includedByToolkit_.insert(seen->second);
  }

  void InclusionDirective(SourceLocation hash, const Token & /*keyword*/, StringRef name,
                          bool angled, CharSourceRange /*range*/, OptionalFileEntryRef file,
                          StringRef /*searchPath*/, StringRef /*relativePath*/,
                          const Module * /*module*/, bool /*imported*/,
                          SrcMgr::CharacteristicKind /*kind*/) override {
    const FileID includer = sources_.getFileID(hash);
    const bool fromFlag = includer == preprocessor_.getPredefinesFileID() && file &&
                          !file->getName().starts_with(toolkit_);
    including_ = fromFlag || logged(includer);
    const OptionalFileEntryRef from = sources_.getFileEntryRefForID(includer);
    includesSibling_ =
        !angled && file && from && file->getName() == (from->getDir().getName() + "/" + name).str();
    if (fromFlag)
      add(Kind::System, {sources_.getMainFileID(), 0, 0}, file->getName().str());
    else if (including_)
      add(Kind::System, lineAt(hash));
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation endif) override {
    const auto [file, begin] = sources_.getDecomposedLoc(range.getBegin());
    if (!logged(file))
      return;
    std::vector<Directive> &all = log_.directives;
    while (!all.empty() && all.back().span.file == file && all.back().span.begin >= begin &&
           all.back().kind != Kind::System && all.back().kind != Kind::Enter)
      all.pop_back();
    add(Kind::Skipped, {file, begin, lineAt(endif).end});
  }

  void If(SourceLocation at, SourceRange, ConditionValueKind) override { conditional(at); }
  void Elif(SourceLocation at, SourceRange, ConditionValueKind, SourceLocation) override {
    conditional(at);
  }
  void Ifdef(SourceLocation at, const Token &, const MacroDefinition &) override {
    conditional(at);
  }
  void Ifndef(SourceLocation at, const Token &, const MacroDefinition &) override {
    conditional(at);
  }
  void Else(SourceLocation at, SourceLocation) override { conditional(at); }
  void Endif(SourceLocation at, SourceLocation) override { conditional(at); }

  void MacroDefined(const Token &name, const MacroDirective *) override { definition(name); }
  void MacroUndefined(const Token &name, const MacroDefinition &, const MacroDirective *) override {
    definition(name);
  }

  void PragmaDirective(SourceLocation at, PragmaIntroducerKind introducer) override {
    if (const auto *lexer = static_cast<Lexer *>(preprocessor_.getCurrentLexer()))
      log_.usesOpenMp |= StringRef(lexer->getBufferLocation(),
                                   lexer->getBuffer().end() - lexer->getBufferLocation())
                             .ltrim(" \t")
                             .starts_with("omp");
    if (introducer != PIK_HashPragma || !logged(sources_.getFileID(at)))
      return;
    log_.pragma_ = lineAt(at);
    add(Kind::Pragma, log_.pragma_, log_.text(log_.pragma_).split("pragma").second.trim().str());
  }

  void MacroExpands(const Token &name, const MacroDefinition &, SourceRange range,
                    const MacroArgs *) override {
    const auto place = sources_.getDecomposedExpansionLoc(name.getLocation());
    if (!logged(place.first) || preprocessor_.isParsingIfOrElifDirective())
      return;
    log_.macrosUsed_[place].insert(name.getIdentifierInfo()->getName().str());
    if (range.getBegin().isFileID() && range.getEnd().isFileID())
      add(Kind::Expansion, spanOfTokens(CharSourceRange::getTokenRange(range), preprocessor_));
  }

private:
  bool logged(FileID file) const { return log_.identities_.contains(file); }

  void add(Kind kind, Span span, std::string name = "") {
    log_.directives.push_back({kind, span, unsigned(log_.tokens.size()), std::move(name), {}});
  }

  void resolveInclude(Kind kind, FileID file) {
    log_.directives.back().kind = kind;
    log_.directives.back().included = file;
    if (includesSibling_)
      log_.siblings.emplace_back(log_.directives.back().span.file, file);
  }

  void conditional(SourceLocation at) {
    if (logged(sources_.getFileID(at)))
      add(Kind::Conditional, lineAt(at));
  }

  void definition(const Token &name) {
    if (logged(sources_.getFileID(name.getLocation())))
      add(Kind::Definition, lineAt(name.getLocation()), name.getIdentifierInfo()->getName().str());
  }

  /// The directive that `inside` is part of, from its `#` to its last token.
  Span lineAt(SourceLocation inside) const {
    const auto [file, offset] = sources_.getDecomposedLoc(inside);
    const StringRef text = sources_.getBufferData(file);
    const unsigned begin = text.rfind('#', offset + 1);
    Lexer lexer(sources_.getLocForStartOfFile(file), preprocessor_.getLangOpts(), text.begin(),
                text.begin() + begin, text.end());
    unsigned end = begin;
    Token token;
    for (lexer.LexFromRawLexer(token);
         token.isNot(tok::eof) && (end == begin || !token.isAtStartOfLine());
         lexer.LexFromRawLexer(token))
      end = sources_.getFileOffset(token.getEndLoc());
    return {file, begin, end};
  }

  SourceLog &log_;
  Preprocessor &preprocessor_;
  const SourceManager &sources_;
  std::string toolkit_;
  bool including_ = false, includesSibling_ = false;
  std::map<const FileEntry *, unsigned> inclusions_;
  std::map<const FileEntry *, FileID> latest_;
};

void SourceLog::attach(Preprocessor &preprocessor, const std::string &toolkitInclude) {
  *this = SourceLog();
  sources = &preprocessor.getSourceManager();
  macros = &preprocessor;
  preprocessor.addPPCallbacks(std::make_unique<Recorder>(*this, preprocessor, toolkitInclude));
  preprocessor.setTokenWatcher(
      [this, &preprocessor](const Token &token) { record(token, preprocessor); });
}

void SourceLog::record(const Token &token, Preprocessor &preprocessor) {
  if (token.isAnnotation() || token.isOneOf(tok::eof, tok::eod) || token.getLocation().isInvalid())
    return;
  const auto [file, offset] = sources->getDecomposedExpansionLoc(token.getLocation());
  if (!identities_.contains(file))
    return;
  // The parser is handed the words of some pragmas.
  if (file == pragma_.file && offset >= pragma_.begin && offset < pragma_.end)
    return;

  const bool fromMacro = token.getLocation().isMacroID();
  const Span span =
      fromMacro ? spanOfTokens(sources->getExpansionRange(token.getLocation()), preprocessor)
                : Span{file, offset, offset + token.getLength()};
  LoggedToken logged{token.getLocation(), token.getKind(), preprocessor.getSpelling(token),
                     token.hasLeadingSpace() || token.isAtStartOfLine()};
  if (token.isExpandDisabled())
    if (const MacroInfo *macro = preprocessor.getMacroInfo(token.getIdentifierInfo()))
      logged.isMacro = macro->getNumTokens() != 1;
  const unsigned parts =
      token.isOneOf(tok::greatergreater, tok::greatergreatergreater) ? logged.spelling.size() : 1;
  if (chunks.empty() || chunks.back().span.file != file || chunks.back().span.end <= span.begin)
    chunks.push_back({span, {unsigned(tokens.size()), 0}, fromMacro});
  chunks.back().span.end = std::max(chunks.back().span.end, span.end);
  logged.chunk = chunks.size() - 1;
  if (parts > 1) {
    logged.kind = tok::greater;
    logged.spelling = ">";
  }
  for (unsigned part = 0; part < parts; ++part) {
    tokens.push_back(logged);
    logged.location = logged.location.getLocWithOffset(1);
    logged.spaced = false;
  }
  chunks.back().tokens.last = tokens.size() - 1;
}

void SourceLog::takeInDifferences(SourceLog &other) {
  const auto digests = [](const SourceLog &log) {
    std::map<FileID, llvm::hash_code> result;
    for (const auto &[file, identity] : log.identities_)
      if (!isOfTheSystem(identity))
        result.try_emplace(file, 0);
    for (const LoggedToken &token : log.tokens)
      if (const auto digest = result.find(log.chunks[token.chunk].span.file);
          digest != result.end())
        digest->second = llvm::hash_combine(digest->second, token.spelling);
    return result;
  };
  std::map<StringRef, std::pair<FileID, llvm::hash_code>> others;
  for (const auto &[file, digest] : digests(other))
    others.try_emplace(other.identity(file), file, digest);
  for (const auto &[file, digest] : digests(*this))
    if (const auto found = others.find(identity(file));
        found != others.end() && found->second.second != digest) {
      takenIn_.insert(file);
      other.takenIn_.insert(found->second.first);
    }
  // A library's header that one side alone includes differs too. Includers come first in the list.
  for (const auto &[log, rest] : {std::pair(this, &other), std::pair(&other, this)}) {
    std::set<StringRef> shared;
    for (const auto &[file, name] : rest->identities_)
      shared.insert(name);
    for (const Directive &one : log->directives) {
      if (one.kind != Kind::Enter || isOfTheSystem(log->identity(one.included)) ||
          shared.contains(log->identity(one.included)))
        continue;
      // The header that chooses may have no other difference, or no tokens at all.
      const FileID includer = one.span.file;
      if (!log->takenIn_.contains(includer) && !isOfTheSystem(log->identity(includer)))
        log->takeIn(includer, *rest);
      if (log->takenIn_.contains(includer))
        log->takenIn_.insert(one.included);
    }
  }
}

bool SourceLog::takeIn(FileID file, SourceLog &other) {
  if (!identities_.contains(file))
    return false;
  const auto sameIn = [&](const SourceLog &log) {
    std::set<FileID> files;
    for (const auto &[one, name] : log.identities_)
      if (name == identity(file))
        files.insert(one);
    return files;
  };
  for (const SourceLog *log : {this, &other})
    for (const FileID needed : log->withDependents(sameIn(*log)))
      if (log->includedByToolkit_.contains(needed))
        return false;
  const bool isNew = takenIn_.insert(file).second;
  other.takenIn_.merge(sameIn(other));
  return isNew;
}

std::set<FileID> SourceLog::withDependents(std::set<FileID> files) const {
  // A header that stays an #include would find the untranslated original of one that does not.
  for (size_t known = 0; known != files.size();) {
    known = files.size();
    for (const Directive &one : directives)
      if (files.contains(one.included))
        files.insert(one.span.file);
    // The output does not stand in the folder of a header that it takes in.
    for (const auto &[includer, included] : siblings)
      if (files.contains(includer))
        files.insert(included);
  }
  return files;
}

void SourceLog::dropFilesThatStay() {
  // A library may write CUDA's qualifiers through macros of its own.
  for (unsigned i = 0; i < tokens.size(); ++i)
    if (startsAnnotation(i) && !isOfTheSystem(identity(spanOf(i).file)))
      takenIn_.insert(spanOf(i).file);
  takenIn_ = withDependents(std::move(takenIn_));
  std::vector<LoggedToken> keptTokens;
  std::vector<Chunk> keptChunks;
  std::vector<unsigned> renumbered;
  for (const Chunk &chunk : chunks) {
    const bool keep = takenIn_.contains(chunk.span.file);
    const unsigned first = keptTokens.size();
    for (unsigned i = chunk.tokens.first; i <= chunk.tokens.last; ++i) {
      renumbered.push_back(keptTokens.size());
      if (keep)
        keptTokens.emplace_back(std::move(tokens[i])).chunk = keptChunks.size();
    }
    if (keep)
      keptChunks.push_back({chunk.span, {first, unsigned(keptTokens.size() - 1)}, chunk.isMacro});
  }
  renumbered.push_back(keptTokens.size());
  tokens = std::move(keptTokens);
  chunks = std::move(keptChunks);
  std::erase_if(directives,
                [&](const Directive &one) { return !takenIn_.contains(one.span.file); });
  for (Directive &one : directives) {
    one.nextToken = renumbered[one.nextToken];
    if (one.included.isValid() && !takenIn_.contains(one.included))
      one.kind = Kind::System;
  }
}

bool SourceLog::startsAnnotation(unsigned token) const {
  return token + 3 < tokens.size() && tokens[token].kind == tok::kw___attribute &&
         (tokens[token + 3].spelling == "annotate" || tokens[token + 3].spelling == "global");
}

void SourceLog::hideAnnotations() {
  for (unsigned i = 0; i < tokens.size(); ++i)
    if (startsAnnotation(i) &&
        !takenIn_.contains(sources->getFileID(sources->getSpellingLoc(tokens[i].location))))
      for (unsigned part = i, last = closing(i + 1); part <= last; ++part)
        tokens[part].hidden = true;
}

void SourceLog::finish() {
  takenIn_.insert(sources->getMainFileID());
  dropFilesThatStay();
  hideAnnotations();
  for (unsigned i = 0; i < tokens.size(); ++i)
    indices_[tokens[i].location] = i;
  for (const Directive &one : directives)
    if (one.kind == Directive::Kind::Enter)
      inclusions.try_emplace(one.included, &one);
}

std::optional<unsigned> SourceLog::indexOf(SourceLocation location) const {
  if (const auto found = indices_.find(location); found != indices_.end())
    return found->second;
  // The parser gives each part of a `>>` that it splits a location of its own.
  if (location.isMacroID())
    if (const CharSourceRange whole = sources->getImmediateExpansionRange(location);
        whole.isCharRange())
      return indexOf(whole.getBegin());
  return std::nullopt;
}

std::optional<TokenRange> SourceLog::rangeOf(SourceRange range) const {
  const std::optional<unsigned> first = indexOf(range.getBegin());
  const std::optional<unsigned> last = indexOf(range.getEnd());
  if (!first || !last || *last < *first)
    return std::nullopt;
  return TokenRange{*first, *last};
}

unsigned SourceLog::closing(unsigned open) const {
  int depth = 0;
  for (unsigned i = open; i < tokens.size(); ++i) {
    const tok::TokenKind kind = tokens[i].kind;
    depth += int(kind == tok::l_paren || kind == tok::l_square || kind == tok::l_brace) -
             int(kind == tok::r_paren || kind == tok::r_square || kind == tok::r_brace);
    if (depth <= 0)
      return i;
  }
  return tokens.size() - 1;
}

unsigned SourceLog::next(unsigned from, tok::TokenKind kind) const {
  while (from + 1 < tokens.size() && tokens[from].kind != kind)
    from = closing(from) + 1;
  return std::min<unsigned>(from, tokens.size() - 1);
}

ArrayRef<Directive> SourceLog::directivesIn(TokenRange range) const {
  const auto after = [&](unsigned token) {
    return std::ranges::upper_bound(directives, token, {}, &Directive::nextToken);
  };
  return {std::to_address(after(range.first)), std::to_address(after(range.last))};
}

StringRef SourceLog::text(Span span) const {
  return sources->getBufferData(span.file).slice(span.begin, span.end);
}

std::vector<StringRef> SourceLog::spellings(TokenRange range) const {
  std::vector<StringRef> result;
  for (unsigned i = range.first; i <= range.last; ++i)
    if (!tokens[i].hidden)
      result.emplace_back(tokens[i].spelling);
  return result;
}

bool SourceLog::expands(const Span &span, const std::set<std::string> &names) const {
  if (names.empty())
    return false;
  for (auto use = macrosUsed_.lower_bound({span.file, span.begin});
       use != macrosUsed_.end() && use->first < std::pair(span.file, span.end); ++use)
    if (llvm::any_of(use->second, [&](const std::string &name) { return names.contains(name); }))
      return true;
  return false;
}

} // namespace cu2cpp
