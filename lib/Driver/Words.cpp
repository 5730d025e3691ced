// Splits and joins the text of command lines.
#include "Driver/Words.h"

#include "Driver/Error.h"

#include <cctype>
#include <utility>

namespace cu2cpp::driver {
namespace {

constexpr std::string_view kSpecialInQuotes = "\"\\$`";

bool isPlain(unsigned char c) {
  return std::isalnum(c) || std::string_view("-_+=.,/:@%").find(char(c)) != std::string_view::npos;
}

/// Appends the quoted text that opens at `open` to `word`, and returns where it closes.
size_t readQuoted(std::string_view text, size_t open, std::string &word) {
  const char quote = text[open];
  for (size_t i = open + 1; i < text.size(); ++i) {
    if (text[i] == quote)
      return i;
    if (quote == '"' && text[i] == '\\' && i + 1 < text.size() &&
        kSpecialInQuotes.find(text[i + 1]) != std::string_view::npos)
      ++i;
    word += text[i];
  }
  throw UsageError("a quote is not closed in: " + std::string(text.substr(open, 60)));
}

} // namespace

Words splitWords(std::string_view text) {
  Words words;
  bool inWord = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (std::isspace(static_cast<unsigned char>(c))) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true))
      words.emplace_back();
    if (c == '"' || c == '\'')
      i = readQuoted(text, i, words.back());
    else
      words.back() += c == '\\' && i + 1 < text.size() ? text[++i] : c;
  }
  return words;
}

Words splitList(std::string_view text) {
  Words items(1);
  bool quoted = false;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (text.substr(i).starts_with("\\,")) {
      items.back() += text[++i];
      continue;
    }
    if (c == ',' && !quoted && depth <= 0) {
      items.emplace_back();
      continue;
    }
    if (c == '"')
      quoted = !quoted;
    else if (!quoted && (c == '(' || c == '['))
      ++depth;
    else if (!quoted && (c == ')' || c == ']'))
      --depth;
    items.back() += c;
  }
  std::erase(items, "");
  return items;
}

std::string joinWords(const Words &words) {
  std::string line;
  for (const std::string &word : words) {
    if (!line.empty())
      line += ' ';
    if (!word.empty() && std::ranges::all_of(word, isPlain)) {
      line += word;
      continue;
    }
    line += '"';
    for (const char c : word) {
      if (kSpecialInQuotes.find(c) != std::string_view::npos)
        line += '\\';
      line += c;
    }
    line += '"';
  }
  return line;
}

} // namespace cu2cpp::driver
