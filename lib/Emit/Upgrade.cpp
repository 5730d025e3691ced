#include "Emit/Upgrade.h"

#include "Emit/Format.h"

#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cu2cpp {
namespace {

using Tokens = ArrayRef<StringRef>;

/// Each token is a piece of `text`. Working on these keeps comments and strings from matching.
std::vector<StringRef> tokensOf(const std::string &text) {
  LangOptions language;
  std::vector<std::string> impliedIncludes;
  LangOptions::setLangDefaults(language, Language::CXX, llvm::Triple(), impliedIncludes,
                               LangStandard::lang_gnucxx17);
  Lexer lexer(SourceLocation(), language, text.data(), text.data(), text.data() + text.size());
  std::vector<StringRef> result;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);)
    result.emplace_back(lexer.getBufferLocation() - token.getLength(), token.getLength());
  return result;
}

/// The tokens from the first match of `wanted` on; none if there is no match.
Tokens from(Tokens tokens, Tokens wanted) {
  return {std::search(tokens.begin(), tokens.end(), wanted.begin(), wanted.end()), tokens.end()};
}

Tokens fromInclude(Tokens tokens, StringRef header) {
  return from(tokens, {"#", "include", "<", "cu2cpp", "/", header, ".", "h", ">"});
}

/// Copies a text, with changes that are made from its start to its end.
class Copy {
public:
  explicit Copy(StringRef text) : rest_(text) {}

  void replace(const char *begin, const char *end, const std::string &replacement) {
    result_.append(rest_.begin(), begin) += replacement;
    rest_ = rest_.drop_front(end - rest_.begin());
  }

  /// Widens the range to whole lines, as far as only blanks share those with it.
  void replaceLines(const char *begin, const char *end, const std::string &replacement) {
    StringRef after = rest_.drop_front(end - rest_.begin()).ltrim(" \t");
    after.consume_front("\r");
    after.consume_front("\n");
    replace(rest_.take_front(begin - rest_.begin()).rtrim(" \t").end(), after.begin(), replacement);
  }

  std::string finish() && { return result_ + rest_.str(); }

private:
  std::string result_;
  StringRef rest_;
};

/// A directive with the effect that those in `form` have on the line after it; empty if it has
/// none.
std::string lineDirectiveFor(Tokens form, const std::string &lineEnd) {
  StringRef number, file;
  for (Tokens rest = form; (rest = from(rest, {"#", "line"})).size() > 3; rest = rest.slice(3)) {
    number = rest[2];
    if (rest[3].starts_with("\""))
      file = rest[3];
  }
  size_t line = 0;
  if (number.getAsInteger(10, line))
    return "";
  line += std::count(number.end(), form.back().end(), lineEnd.back());
  return "#line " + std::to_string(line) + (file.empty() ? "" : ' ' + file.str()) + lineEnd;
}

} // namespace

llvm::Expected<std::string> upgrade(const std::string &text) {
  const std::vector<StringRef> tokens = tokensOf(text);
  const Tokens prelude = fromInclude(tokens, "prelude");
  if (prelude.empty())
    return llvm::createStringError("cu2cpp did not write this file: it does not include "
                                   "<cu2cpp/prelude.h>. To translate CUDA, leave out --upgrade");
  if (const Tokens stated = from(tokens, {"#", "define", "CU2CPP_FORMAT"}); stated.size() > 3) {
    if (stated[3] == std::to_string(kFormat))
      return text;
    return llvm::createStringError("this file is in format " + stated[3] +
                                   ", and this release of cu2cpp knows formats up to " +
                                   llvm::Twine(kFormat));
  }

  const StringRef firstLineEnd = StringRef(text).substr(text.find_first_of("\r\n"), 2);
  const std::string lineEnd = firstLineEnd == "\r\n" ? "\r\n" : firstLineEnd.take_front().str();
  Copy copy(text);
  copy.replace(prelude[0].begin(), prelude[0].begin(), formatDirective() + lineEnd);
  Tokens rest = prelude;
  if (const Tokens helpers = fromInclude(rest, "lowered"); !helpers.empty()) {
    copy.replaceLines(helpers[0].begin(), from(helpers, {">"})[0].end(), "");
    rest = helpers;
  }
  // Each form ends with `using cu2cpp_lowered = ...;`, and the launch that follows names it.
  while (!(rest = from(rest, {"CU2CPP_LOWERED_BEGIN"})).empty()) {
    const Tokens end = from(from(rest, {"CU2CPP_LOWERED_END", "using", "cu2cpp_lowered"}), {";"});
    const Tokens use = from(end, {",", "cu2cpp_lowered", ">"});
    if (use.empty() || from(rest.drop_front(), {"CU2CPP_LOWERED_BEGIN"}).size() > use.size())
      return llvm::createStringError(
          "the lowered form at line " +
          llvm::Twine(1 + std::count(text.data(), rest[0].begin(), '\n')) +
          " has been cut short or edited; translate the CUDA source again");
    const Tokens form = rest.drop_back(end.size() - 1);
    copy.replaceLines(form.front().begin(), form.back().end(), lineDirectiveFor(form, lineEnd));
    copy.replace(use[0].begin(), use[1].end(), "");
    rest = use;
  }
  return std::move(copy).finish();
}

} // namespace cu2cpp
