// Splits inline PTX into tokens, and groups those into statements.
#include "Ptx/Syntax.h"

#include <algorithm>
#include <charconv>

namespace cu2cpp::ptx {
namespace {

constexpr unsigned kMostRegistersInARange = 1024;

bool isDigit(char c) { return c >= '0' && c <= '9'; }

bool continuesWord(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         c == '.';
}

bool isWord(std::string_view token) {
  return !token.empty() && (continuesWord(token[0]) || token[0] == '%');
}

/// Whether `start` is a decimal number that has got as far as the `e` of its exponent.
bool awaitsExponent(std::string_view start) {
  return isDigit(start[0]) && (start.back() == 'e' || start.back() == 'E') &&
         start.find_first_not_of("0123456789.") == start.size() - 1;
}

size_t wordLength(std::string_view text) {
  size_t length = 1;
  while (length < text.size()) {
    const char next = text[length];
    if (continuesWord(next) ||
        ((next == '-' || next == '+') && awaitsExponent(text.substr(0, length))))
      ++length;
    else if (text.substr(length, 2) == "::" || text.substr(length, 2) == "%=")
      length += 2;
    else
      break;
  }
  return length;
}

/// The length of the white space or comment that `text` starts with.
size_t blankLength(std::string_view text) {
  if (text.starts_with("//"))
    return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*") && text.find("*/", 2) != std::string_view::npos)
    return text.find("*/", 2) + 2;
  return std::min(text.find_first_not_of(" \t\r\n"), text.size());
}

std::vector<std::string> tokenize(std::string_view text) {
  std::vector<std::string> tokens;
  while (!text.empty()) {
    if (const size_t blank = blankLength(text)) {
      text.remove_prefix(blank);
      continue;
    }
    if (text.starts_with("%%"))
      text.remove_prefix(1);
    const size_t length = isWord(text) ? wordLength(text) : 1;
    tokens.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return tokens;
}

class Parser {
public:
  explicit Parser(std::string_view text) : tokens_(tokenize(text)) {}

  Parsed run() && {
    while (going() && !peek().empty())
      statement();
    if (depth_ > 0)
      fail("'}'");
    return std::move(parsed_);
  }

private:
  bool going() const { return parsed_.error.empty(); }
  std::string_view peek() const {
    return next_ < tokens_.size() ? std::string_view(tokens_[next_]) : "";
  }

  void fail(const std::string &expected) {
    if (!going())
      return;
    const std::string found(peek());
    const bool printable = !found.empty() && found[0] > ' ' && found[0] <= '~';
    parsed_.error = "malformed PTX: expected " + expected +
                    (found.empty() ? " at the end"
                     : printable   ? " before '" + found + "'"
                                   : " before a stray byte");
  }

  bool accept(std::string_view token) {
    const bool found = going() && peek() == token;
    next_ += found ? 1 : 0;
    return found;
  }

  void expect(const std::string &token) {
    if (!accept(token))
      fail("'" + token + "'");
  }

  std::string word(const std::string &description) {
    if (isWord(peek()))
      return tokens_[next_++];
    fail(description);
    return {};
  }

  Term term() {
    const char prefix = accept("-") ? '-' : accept("!") ? '!' : '\0';
    return {prefix, word("an operand")};
  }

  Operand operand() {
    Operand result;
    if (accept("{")) {
      result.shape = Operand::Shape::Vector;
      do
        result.terms.push_back(term());
      while (accept(","));
      expect("}");
    } else if (accept("[")) {
      result.shape = Operand::Shape::Address;
      do
        result.terms.push_back(term());
      while (going() && (accept("+") || peek() == "-"));
      expect("]");
    } else {
      result.terms.push_back(term());
      if (accept("|")) {
        result.shape = Operand::Shape::Pair;
        result.terms.push_back(term());
      }
    }
    return result;
  }

  unsigned rangeLength() {
    const std::string digits = word("a count");
    unsigned count = 0;
    const char *end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, count).ptr != end || count == 0 ||
        count > kMostRegistersInARange)
      fail("a count from 1 to " + std::to_string(kMostRegistersInARange));
    expect(">");
    return going() ? count : 0;
  }

  void registers(Statement &result) {
    result.kind = Statement::Kind::Registers;
    result.word = result.word == ".reg" ? word("a type") : result.word.substr(4);
    const auto declare = [&](const std::string &name) {
      result.operands.push_back({Operand::Shape::Scalar, {{0, name}}});
    };
    do {
      const std::string name = word("a register");
      if (!accept("<"))
        declare(name);
      else
        for (unsigned i = 0, count = rangeLength(); i < count; ++i)
          declare(name + std::to_string(i));
    } while (accept(","));
    expect(";");
  }

  void instructionOrLabel(Statement &result) {
    if (accept("@"))
      result.guard = term();
    result.word = word("an instruction");
    const bool guarded = !result.guard.word.empty();
    if (!guarded && accept(":")) {
      result.kind = Statement::Kind::Label;
    } else if (!guarded && (result.word == ".reg" || result.word.starts_with(".reg."))) {
      registers(result);
    } else if (result.word.starts_with('.')) {
      parsed_.error = "PTX directive '" + result.word + "' is not supported by cu2cpp";
    } else if (!accept(";")) {
      do
        result.operands.push_back(operand());
      while (accept(","));
      expect(";");
    }
  }

  void statement() {
    if (accept(";"))
      return;
    Statement result;
    if (accept("{")) {
      result.kind = Statement::Kind::Open;
      ++depth_;
    } else if (depth_ > 0 && accept("}")) {
      result.kind = Statement::Kind::Close;
      --depth_;
    } else {
      instructionOrLabel(result);
    }
    parsed_.statements.push_back(std::move(result));
  }

  std::vector<std::string> tokens_;
  size_t next_ = 0;
  unsigned depth_ = 0;
  Parsed parsed_;
};

} // namespace

bool isNumber(std::string_view word) { return !word.empty() && isDigit(word[0]); }

Parsed parse(std::string_view text) { return Parser(text).run(); }

} // namespace cu2cpp::ptx
