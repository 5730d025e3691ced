#include "Frontend/Identity.h"

#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <array>
#include <mutex>
#include <vector>

namespace cu2cpp {
namespace {

using llvm::StringRef;

constexpr std::array<StringRef, 6> kClangMacros = {"__clang__",         "__clang_major__",
                                                   "__clang_minor__",   "__clang_patchlevel__",
                                                   "__clang_version__", "__llvm__"};

/// As in 12.2.0. Empty for another compiler: only g++ has the option.
std::string askForGccVersion(const std::string &compiler) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(compiler);
  llvm::SmallString<64> path;
  if (!program || llvm::sys::fs::createTemporaryFile("cu2cpp", "txt", path))
    return "";
  const llvm::FileRemover remover(path);
  if (llvm::sys::ExecuteAndWait(*program, {*program, "-dumpfullversion"}, std::nullopt,
                                {StringRef(), path.str(), StringRef()}) != 0)
    return "";
  const auto answer = llvm::MemoryBuffer::getFile(path);
  return answer ? (*answer)->getBuffer().trim().str() : "";
}

std::string gccVersion(const std::string &compiler) {
  static std::mutex mutex;
  static llvm::StringMap<std::string> known;
  const std::lock_guard lock(mutex);
  const auto [entry, isNew] = known.try_emplace(compiler);
  if (isNew)
    entry->second = askForGccVersion(compiler);
  return entry->second;
}

/// The value of a macro that both compilers define; empty for any other name.
std::string gccValue(StringRef macro, StringRef version) {
  const auto [major, rest] = version.split('.');
  const auto [minor, patch] = rest.split('.');
  if (macro == "__VERSION__")
    return '"' + version.str() + '"';
  return (macro == "__GNUC__" || macro == "__GNUG__" ? major
          : macro == "__GNUC_MINOR__"                ? minor
          : macro == "__GNUC_PATCHLEVEL__"           ? patch
                                                     : "")
      .str();
}

/// Calls `visit` with the text of each token.
void forEachToken(StringRef text, llvm::function_ref<void(StringRef)> visit) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  clang::Lexer lexer({}, language, text.begin(), text.begin(), text.end());
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token))
    // A token includes the line continuations before it.
    visit(StringRef(lexer.getBufferLocation() - token.getLength(), token.getLength())
              .ltrim("\\\r\n"));
}

/// The innermost blocks of statements around each __PRETTY_FUNCTION__. Code that takes a type's
/// name out of that string asks for the compiler to learn its format, and needs the true answer.
std::vector<StringRef> blocksWithPrettyFunction(StringRef text) {
  struct Braces {
    const char *begin;
    bool hasStatement = false, hasName = false;
  };
  std::vector<Braces> open;
  std::vector<StringRef> blocks;
  forEachToken(text, [&](StringRef word) {
    if (word == "{")
      open.push_back({word.begin()});
    if (open.empty())
      return;
    open.back().hasStatement |= word == ";";
    open.back().hasName |= word == "__PRETTY_FUNCTION__";
    if (word != "}")
      return;
    const Braces closed = open.back();
    open.pop_back();
    if (closed.hasName && closed.hasStatement)
      blocks.emplace_back(closed.begin, word.end() - closed.begin);
    else if (closed.hasName && !open.empty()) // The braces of an initialiser.
      open.back().hasName = true;
  });
  return blocks;
}

} // namespace

std::optional<std::string> adoptCompilerIdentity(StringRef text, const std::string &hostCompiler) {
  if (llvm::none_of(std::array{"__clang", "__llvm__", "__GNU", "__VERSION__"},
                    [&](const char *part) { return text.contains(part); }))
    return std::nullopt;
  const std::string version = gccVersion(hostCompiler);
  if (version.empty())
    return std::nullopt;

  const std::vector<StringRef> exempt = blocksWithPrettyFunction(text);
  const auto isHiddenMacro = [&](StringRef word) {
    return llvm::is_contained(kClangMacros, word) && llvm::none_of(exempt, [&](StringRef block) {
             return block.begin() < word.begin() && word.end() < block.end();
           });
  };
  std::string result;
  const char *copied = text.begin();
  StringRef previous;
  forEachToken(text, [&](StringRef word) {
    const bool needsName = llvm::is_contained(
        std::array{"defined", "ifdef", "ifndef", "elifdef", "elifndef", "define", "undef"},
        previous);
    const std::string value = needsName ? "" : gccValue(word, version);
    if (!value.empty() || isHiddenMacro(word)) {
      const std::string marked = (kIdentityMark + word.drop_front(2)).str();
      result.append(copied, word.begin())
          .append(value.empty() ? marked : value + "/*" + marked + "*/");
      copied = word.end();
    }
    if (word != "(" || previous != "defined")
      previous = word;
  });
  if (result.empty())
    return std::nullopt;
  return result.append(copied, text.end());
}

} // namespace cu2cpp
