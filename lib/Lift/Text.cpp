#include "Lift/Text.h"

#include "clang/Basic/SourceManager.h"

#include <optional>

using namespace clang;

namespace cu2cpp {
namespace {

constexpr llvm::StringLiteral kMarkedDirective = "\2#line ";

/// A trailing backslash would make the comment swallow the next line.
std::string commentLine(StringRef text) { return text.trim().rtrim("\\ \t").str() + '\n'; }

} // namespace

std::string Quoter::operator()(StringRef text) const {
  std::string result = "\"";
  for (const char one : text) {
    if (one == '\n')
      result += "\\n";
    else if (one == '\r')
      result += "\\r";
    else
      result += one == '"' || one == '\\' || one == '?' ? std::string{'\\', one} : std::string{one};
  }
  return result + '"';
}

std::string lineDirective(const SourceManager &sources, SourceLocation location) {
  const PresumedLoc place = sources.getPresumedLoc(sources.getExpansionLoc(location));
  return '\n' + kMarkedDirective.str() + std::to_string(place.getLine()) + ' ' +
         quoted(place.getFilename()) + '\n';
}

std::string tidyLineDirectives(StringRef text) {
  std::string result;
  StringRef file, wantedFile;
  unsigned number = 0;
  std::optional<unsigned> wanted;
  while (!text.empty()) {
    StringRef line;
    std::tie(line, text) = text.split('\n');
    if (line.consume_front(kMarkedDirective)) {
      line.consumeInteger(10, wanted.emplace());
      wantedFile = line;
      continue;
    }
    if (wanted && (*wanted != number || wantedFile != file)) {
      if (line.empty()) {
        ++*wanted;
        continue;
      }
      // An empty line takes no more room than the directive would.
      if (wantedFile == file && *wanted == number + 1)
        result += '\n';
      else
        result += "#line " + std::to_string(*wanted) +
                  (wantedFile == file ? "" : wantedFile.str()) + '\n';
      number = *wanted;
      file = wantedFile;
    }
    wanted.reset();
    result += line.str() + '\n';
    ++number;
    // The user's own directive leaves us not knowing where we are.
    if (line = line.ltrim();
        line.consume_front("#") &&
        (line.ltrim().starts_with("line") || line.ltrim().find_first_of("0123456789") == 0))
      file = "";
  }
  return result;
}

std::string withoutLineDirectives(StringRef text) {
  std::string result;
  while (!text.empty()) {
    const auto [before, directive] = text.split(kMarkedDirective);
    result += before;
    text = directive.split('\n').second;
  }
  return result;
}

std::string commentsAt(const SourceManager &sources, SourceLocation location) {
  if (!location.isFileID())
    return "";
  const auto [file, offset] = sources.getDecomposedLoc(location);
  const StringRef text = sources.getBufferData(file);
  auto [above, start] = text.take_front(offset).rsplit('\n');
  if (!start.trim().empty())
    return "";
  std::string result;
  for (StringRef line; std::tie(above, line) = above.rsplit('\n'), line.trim().starts_with("//");)
    if (!line.contains("*/"))
      result.insert(0, commentLine(line));
  const StringRef own = text.drop_front(offset).split('\n').first;
  if (const size_t slashes = own.find("//");
      slashes != StringRef::npos && own.take_front(slashes).find_first_of("\"'") == StringRef::npos)
    result += commentLine(own.drop_front(slashes));
  return result;
}

} // namespace cu2cpp
