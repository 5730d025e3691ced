// Spells the chevrons of launches in the one way that Clang reads.
#include "Frontend/Chevrons.h"

#include "clang/Lex/Lexer.h"

#include <algorithm>
#include <span>
#include <vector>

namespace cu2cpp {
namespace {

constexpr size_t kChevrons = 3;

/// Rules out most files without lexing them.
bool mayHoldLaunch(std::string_view text) {
  size_t run = 0;
  for (char c : text) {
    if (c == '<' && ++run == kChevrons)
      return true;
    if (c != '<' && c != '\\' && c > ' ')
      run = 0;
  }
  return false;
}

class Respacer {
public:
  explicit Respacer(std::string_view text) : text_(text), result_(text) {}

  std::string run() {
    clang::LangOptions language;
    language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
    language.LineComment = language.RawStringLiterals = true;
    clang::Lexer lexer({}, language, text_.data(), text_.data(), text_.data() + text_.size());
    clang::Token token;
    do {
      lexer.LexFromRawLexer(token);
      const size_t end = lexer.getBufferLocation() - text_.data();
      take(text_.substr(end - token.getLength(), token.getLength()));
    } while (token.isNot(clang::tok::eof));
    std::ranges::reverse(splits_);
    for (size_t offset : splits_)
      result_.insert(offset, " ");
    return std::move(result_);
  }

private:
  void take(std::string_view token) {
    const bool isChevron = token == "<" || token == "<<" || token == ">" || token == ">>";
    if (!run_.empty() && (!isChevron || token[0] != text_[run_[0]]))
      finishRun();
    if (isChevron) {
      for (const char &c : token)
        run_.push_back(&c - text_.data());
      return;
    }
    afterOperator_ = token == "operator";
    if (token == "(")
      ++depth_;
    else if (token == ")")
      --depth_;
    else if (token == ";")
      launchDepth_.reset();
  }

  void finishRun() {
    if (run_.size() >= kChevrons) {
      if (text_[run_[0]] == '>') {
        if (launchDepth_ == depth_) {
          join(std::span(run_).last(kChevrons));
          launchDepth_.reset();
        }
      } else if (!afterOperator_) {
        join(std::span(run_).first(kChevrons));
        launchDepth_ = depth_;
      } else if (run_[2] == run_[0] + 2) {
        splits_.push_back(run_[2]);
      }
    }
    run_.clear();
  }

  /// Moves the chevrons at these offsets next to the first of them.
  void join(std::span<const size_t> offsets) {
    char *const start = result_.data();
    for (size_t i = 1; i < kChevrons; ++i)
      std::rotate(start + offsets[0] + i, start + offsets[i], start + offsets[i] + 1);
  }

  std::string_view text_;
  std::string result_;
  std::vector<size_t> run_;    ///< The offsets of the latest unbroken row of like chevrons.
  std::vector<size_t> splits_; ///< Where a space is to be inserted.
  bool afterOperator_ = false;
  int depth_ = 0;
  std::optional<int> launchDepth_; ///< The depth of parentheses at an open <<<.
};

} // namespace

std::optional<std::string> respaceChevrons(std::string_view text) {
  if (!mayHoldLaunch(text))
    return std::nullopt;
  std::string result = Respacer(text).run();
  if (result == text)
    return std::nullopt;
  return result;
}

} // namespace cu2cpp
