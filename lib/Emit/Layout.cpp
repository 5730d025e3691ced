#include "Emit/Layout.h"

#include "Lift/Text.h"
#include "Rules/Diagnostics.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Format/Format.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// What is left of a qualifier in plain C++, and whether it has arguments; nothing for other words.
std::optional<std::pair<StringRef, bool>> plainFormOf(StringRef word) {
  if (word == "__forceinline__")
    return {{"inline", false}};
  if (llvm::is_contained({"__launch_bounds__", "__maxnreg__"}, word))
    return {{"", true}};
  if (llvm::is_contained({"__global__", "__device__", "__host__", "__constant__", "__managed__",
                          "__shared__", "__grid_constant__", "__inline_hint__"},
                         word))
    return {{"", false}};
  return std::nullopt;
}

struct RawToken {
  StringRef text;
  bool isInDirective;
  /// In a directive, anywhere but in the body of a macro, where a qualifier is not used but tested.
  bool isOperand;
};

std::vector<RawToken> rawTokensOf(const std::string &text, const LangOptions &language) {
  Lexer lexer(SourceLocation(), language, text.data(), text.data(), text.data() + text.size());
  std::vector<RawToken> result;
  size_t position = 0; // Of the token in its directive, from one; zero outside directives.
  bool defines = false;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    const StringRef word(lexer.getBufferLocation() - token.getLength(), token.getLength());
    position = token.isAtStartOfLine() ? token.is(tok::hash) : position + (position != 0);
    defines = position == 2 ? word == "define" : defines;
    result.push_back({word, position != 0, position != 0 && (!defines || position <= 3)});
  }
  return result;
}

std::string withoutQualifiers(const std::string &text, const LangOptions &language) {
  const std::vector<RawToken> tokens = rawTokensOf(text, language);
  std::string result;
  const char *copied = text.data();
  for (size_t i = 0; i < tokens.size(); ++i) {
    const auto plain = tokens[i].isOperand ? std::nullopt : plainFormOf(tokens[i].text);
    // Without its argument, a macro would be called with none.
    const bool isArgument = i > 0 && i + 1 < tokens.size() && tokens[i - 1].text == "(" &&
                            (tokens[i + 1].text == ")" || tokens[i + 1].text == ",");
    if (!plain || isArgument ||
        (plain->second && (i + 1 == tokens.size() || tokens[i + 1].text != "(")))
      continue;
    result.append(copied, tokens[i].text.begin()) += plain->first;
    for (int depth = 0; plain->second && i + 1 < tokens.size();)
      if (++i; (depth += int(tokens[i].text == "(") - int(tokens[i].text == ")")) == 0)
        break;
    StringRef rest = StringRef(text).drop_front(tokens[i].text.end() - text.data());
    if (plain->first.empty())
      rest = tokens[i].isInDirective || rest.ltrim().starts_with("#") ? rest.ltrim(" \t")
                                                                      : rest.ltrim();
    copied = rest.begin();
  }
  return result.append(copied, text.data() + text.size());
}

/// The macros that turn an argument into a string, in which white space shows.
std::vector<std::string> quotingMacros(const Preprocessor &preprocessor) {
  std::set<const IdentifierInfo *> found;
  for (size_t known = -1; known != found.size();) {
    known = found.size();
    for (const auto &[name, state] : preprocessor.macros())
      for (const MacroDirective *one = preprocessor.getLocalMacroDirectiveHistory(name); one;
           one = one->getPrevious())
        if (one->getMacroInfo() &&
            llvm::any_of(one->getMacroInfo()->tokens(), [&](const Token &token) {
              return token.is(tok::hash) ||
                     (!token.isLiteral() && found.contains(token.getIdentifierInfo()));
            }))
          found.insert(name);
  }
  std::vector<std::string> names;
  names.reserve(found.size());
  for (const IdentifierInfo *name : found)
    names.push_back(name->getName().str());
  return names;
}

/// For a user who has no style: LLVM's, indented as the first block of the source is.
format::FormatStyle styleLike(StringRef source) {
  format::FormatStyle style = format::getLLVMStyle();
  style.ColumnLimit = 100;
  for (StringRef line; !source.empty();) {
    std::tie(line, source) = source.split('\n');
    const StringRef indent = source.take_while([](char one) { return one == ' ' || one == '\t'; });
    if (!line.rtrim().ends_with("{") || indent.empty() || indent.size() > 8)
      continue;
    style.UseTab = indent == "\t" ? format::FormatStyle::UT_ForIndentation : style.UseTab;
    style.IndentWidth = indent == "\t" ? style.TabWidth : indent.size();
    break;
  }
  return style;
}

std::optional<format::FormatStyle> styleFor(const SourceLog &log) {
  const SourceManager &sources = *log.sources;
  const FileID main = sources.getMainFileID();
  const auto note = [](const llvm::SMDiagnostic &, void *) {};
  llvm::Expected<format::FormatStyle> style = format::getStyle(
      "file", sources.getFileEntryRefForID(main)->getName(), "none", "", nullptr, true, note);
  if (!style) {
    report(log.macros->getDiagnostics(), sources.getLocForStartOfFile(main), Diag::File)
        << "cannot use the style for this file: " +
               StringRef(toString(style.takeError())).trim().str();
    return std::nullopt;
  }
  if (style->DisableFormat)
    *style = styleLike(sources.getBufferData(main));
  style->StatementMacros.insert(
      style->StatementMacros.end(),
      {"CU2CPP_FUSED", "CU2CPP_FUSED_UNLIKE_HOST", "CU2CPP_KERNEL_FACTS"});
  llvm::append_range(style->WhitespaceSensitiveMacros, quotingMacros(*log.macros));
  style->BreakStringLiterals = false;
  style->RawStringFormats.clear();
  style->LineEnding = format::FormatStyle::LE_LF; // As all the other lines end.
  return *style;
}

llvm::StringSet<> linesOfSources(const SourceLog &log) {
  std::vector<FileID> files = {log.sources->getMainFileID()};
  llvm::append_range(files, llvm::make_first_range(log.inclusions));
  llvm::StringSet<> lines;
  for (const FileID file : files) {
    StringRef text = log.sources->getBufferData(file);
    text.consume_front("\xEF\xBB\xBF");
    for (const StringRef line : llvm::split(text, '\n'))
      lines.insert(line.rtrim());
  }
  return lines;
}

} // namespace

void spellOutPlaces(const SourceLog &log, const std::set<FileID> &included, Rewrite &edits) {
  const SourceManager &sources = *log.sources;
  for (unsigned i = 0; i < log.tokens.size(); ++i) {
    SourceLocation place = log.tokens[i].location;
    if (!tok::isLiteral(log.tokens[i].kind) || included.contains(log.spanOf(i).file))
      continue;
    while (sources.isMacroArgExpansion(place))
      place = sources.getImmediateSpellingLoc(place);
    if (place.isFileID() ||
        (place = sources.getImmediateExpansionRange(place).getBegin()).isMacroID())
      continue;
    const StringRef name = Lexer::getSourceText(CharSourceRange::getTokenRange(place), sources,
                                                log.macros->getLangOpts());
    if (name == "__LINE__" || name == "__FILE__")
      edits.replace({i, i}, log.tokens[i].spelling);
  }
}

std::string layOut(const std::string &text, const SourceLog &log) {
  const std::optional<format::FormatStyle> style = styleFor(log);
  if (!style)
    return "";
  const llvm::StringSet<> original = linesOfSources(log);
  const std::string marked =
      withoutQualifiers(withoutLineDirectives(text), log.macros->getLangOpts());
  std::string plain;
  std::vector<tooling::Range> ranges;
  size_t open = 0;
  for (const StringRef whole : llvm::split(marked, '\n')) {
    std::string line = whole.str();
    const auto take = [&](StringRef mark) {
      size_t count = 0;
      for (size_t at = 0; (at = line.find(mark, at)) != std::string::npos; ++count)
        line.erase(at, mark.size());
      return count;
    };
    const bool isNew = (open += take(kStartOfNew)) != 0;
    open -= take(kEndOfNew);
    // A range that reached the line's end would take in the next line.
    if (const StringRef code = StringRef(line).trim();
        !code.empty() && (isNew || !original.contains(StringRef(line).rtrim()))) {
      const unsigned start = plain.size() + (code.data() - line.data());
      if (isNew && !ranges.empty() &&
          ranges.back().getOffset() + ranges.back().getLength() + 1 >= plain.size())
        ranges.back() = {ranges.back().getOffset(),
                         unsigned(start + code.size() - ranges.back().getOffset())};
      else
        ranges.emplace_back(start, code.size());
    }
    plain += line + '\n';
  }
  plain.pop_back();
  return llvm::cantFail(
      tooling::applyAllReplacements(plain, format::reformat(*style, plain, ranges)));
}

} // namespace cu2cpp
