// Changes the spellings that nvcc reads and Clang does not into ones that both read.
#include "Frontend/Respell.h"

#include "clang/Lex/Lexer.h"

#include <algorithm>
#include <span>
#include <vector>

namespace cu2cpp {
namespace {

constexpr size_t kChevrons = 3;
/// How many tokens `#define NAME #pragma` has.
constexpr size_t kPragmaInDefinition = 5;
constexpr std::array kLaunchTypes = {"dim3", "dim3", "size_t", "cudaStream_t"};
constexpr std::array<std::string_view, 6> kQualifiers = {
    "__shared__", "__device__", "__constant__", "__managed__", "__host__", "__global__"};
constexpr std::array<std::string_view, 4> kSpecifiers = {"static", "extern", "inline",
                                                         "__forceinline__"};

/// Rules out most files without lexing them.
bool mayNeedRespelling(llvm::StringRef text) {
  for (size_t at = 0; (at = text.find("pragma", at + 1)) != llvm::StringRef::npos;)
    if (text.slice(text.rfind('\n', at) + 1, at).contains("define"))
      return true;
  size_t run = 0;
  for (const char c : text) {
    if (c == '<' && ++run == kChevrons)
      return true;
    if (c != '<' && c != '\\' && c > ' ')
      run = 0;
  }
  return (text.contains("alignas") || text.contains("[[") || text.contains("asm")) &&
         llvm::any_of(kQualifiers, [&](std::string_view name) { return text.contains(name); });
}

class Respeller {
public:
  explicit Respeller(std::string_view text) : text_(text), result_(text) {}

  std::string run() {
    clang::LangOptions language;
    language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
    language.LineComment = language.RawStringLiterals = true;
    clang::Lexer lexer({}, language, text_.data(), text_.data(), text_.data() + text_.size());
    clang::Token token;
    do {
      lexer.LexFromRawLexer(token);
      // A token includes the line continuations before it.
      const llvm::StringRef whole(lexer.getBufferLocation() - token.getLength(), token.getLength());
      const std::string_view word = whole.ltrim("\\\r\n");
      const size_t start = word.data() - text_.data();
      // A specifier may end a directive, and nothing may move into or out of one.
      if (token.isAtStartOfLine() && std::exchange(inDirective_, word == "#"))
        declaration_ = {};
      followDefinition(token, word, start);
      followLaunch(word, start);
      followDeclaration(word, start);
      followAssembly(word, start);
      previous_ = word;
      previousEnd_ = start + word.size();
    } while (token.isNot(clang::tok::eof));

    std::ranges::sort(insertions_);
    std::string result;
    size_t copied = 0;
    for (const auto &[offset, inserted] : insertions_) {
      result.append(result_, copied, offset - copied).append(inserted);
      copied = offset;
    }
    return result.append(result_, copied);
  }

private:
  /// nvcc preprocesses device code twice, so a macro can expand to a pragma there.
  void followDefinition(const clang::Token &token, std::string_view word, size_t start) {
    if (token.isAtStartOfLine() || token.is(clang::tok::eof)) {
      if (line_.size() > kPragmaInDefinition && line_[0] == "#" && line_[1] == "define" &&
          line_[3] == "#" && line_[4] == "pragma") {
        const size_t hash = line_[3].data() - text_.data(), name = line_[4].data() - text_.data();
        result_[hash] = ' ';
        result_[name] = 'P';
        insertions_.emplace_back(name, "_");
        insertions_.emplace_back(line_[5].data() - text_.data(), "(R\"(");
        insertions_.emplace_back(previousEnd_, ")\")");
      }
      line_.clear();
    }
    if (line_.size() <= kPragmaInDefinition)
      line_.push_back(text_.substr(start, word.size()));
  }

  void followLaunch(std::string_view word, size_t start) {
    const bool isChevron = word == "<" || word == "<<" || word == ">" || word == ">>";
    if (!row_.empty() && (!isChevron || word[0] != text_[row_[0]]))
      finishRow();
    if (isChevron) {
      if (row_.empty())
        rowFollowsOperator_ = previous_ == "operator";
      for (size_t i = 0; i < word.size(); ++i)
        row_.push_back(start + i);
      return;
    }
    if (launchDepth_ == depth_ && word == ",")
      ++launchParameter_;
    if (launchDepth_ == depth_ && word == "{" && launchParameter_ < kLaunchTypes.size() &&
        (previous_ == "," || previous_.ends_with('<')))
      insertions_.emplace_back(start, kLaunchTypes[launchParameter_]);
    depth_ += (word == "(" || word == "{") - (word == ")" || word == "}");
    if (word == ";")
      launchDepth_.reset();
  }

  void finishRow() {
    if (row_.size() >= kChevrons) {
      if (text_[row_[0]] == '>') {
        if (launchDepth_ == depth_) {
          join(std::span(row_).last(kChevrons));
          launchDepth_.reset();
        }
      } else if (!rowFollowsOperator_) {
        join(std::span(row_).first(kChevrons));
        launchDepth_ = depth_;
        launchParameter_ = 0;
      } else if (row_[2] == row_[0] + 2) {
        insertions_.emplace_back(row_[2], " ");
      }
    }
    row_.clear();
  }

  /// Moves the chevrons at these offsets next to the first of them.
  void join(std::span<const size_t> offsets) {
    for (size_t i = 1; i < kChevrons; ++i)
      moveBack(offsets[i], offsets[i] + 1, offsets[0] + i);
  }

  /// Clang takes a standard attribute only before all the specifiers of a declaration.
  void followDeclaration(std::string_view word, size_t start) {
    Declaration &open = declaration_;
    const size_t end = start + word.size();
    if (open.attribute) {
      open.depth += (word == "(" || word == "[") - (word == ")" || word == "]");
      if (open.depth == 0) {
        const size_t moved = end - open.specifiersEnd;
        moveBack(*open.attribute, end, open.specifiersEnd);
        moveBack(open.specifiersEnd, end, *open.start);
        *open.start += moved;
        open.specifiersEnd = end;
        open.attribute.reset();
      }
    } else if (llvm::is_contained(kQualifiers, word) || llvm::is_contained(kSpecifiers, word)) {
      if (!open.start && previous_ != "define")
        open.start = start;
      open.hasQualifier |= open.start && llvm::is_contained(kQualifiers, word);
      open.specifiersEnd = end;
    } else if (open.hasQualifier && (word == "alignas" || text_.substr(start, 2) == "[[")) {
      open.attribute = start;
      open.depth = word == "[";
    } else {
      open = {};
    }
  }

  /// nvcc needs no comma between two operands of an asm statement.
  void followAssembly(std::string_view word, size_t start) {
    if (word == "asm" || word == "__asm__" || word == ";") {
      inAssembly_ = word != ";";
      operandDepth_.reset();
    } else if (inAssembly_ && word == "(" && previous_.ends_with('"')) {
      operandDepth_ = depth_ - 1;
    } else if (operandDepth_ &&
               (operandDepth_ > depth_ || (operandDepth_ == depth_ && word != ")"))) {
      if (word.starts_with('"'))
        insertions_.emplace_back(start, ",");
      operandDepth_.reset();
    }
  }

  /// Moves the text from `begin` to `end` back to `target`, and what lay between behind it.
  void moveBack(size_t begin, size_t end, size_t target) {
    std::rotate(result_.data() + target, result_.data() + begin, result_.data() + end);
  }

  /// The specifiers that were just read.
  struct Declaration {
    std::optional<size_t> start;
    size_t specifiersEnd = 0;
    bool hasQualifier = false;
    std::optional<size_t> attribute; ///< Where one starts that follows them.
    int depth = 0;                   ///< Of brackets in that attribute.
  };

  std::string_view text_, previous_;
  size_t previousEnd_ = 0;
  std::vector<std::string_view> line_; ///< Its first words.
  std::string result_;                 ///< As long as the text, until the insertions are made.
  std::vector<std::pair<size_t, const char *>> insertions_;
  std::vector<size_t> row_; ///< The offsets of the latest unbroken row of like chevrons.
  bool rowFollowsOperator_ = false;
  int depth_ = 0;
  std::optional<int> launchDepth_; ///< The depth of brackets at an open <<<.
  size_t launchParameter_ = 0;
  bool inDirective_ = false;
  Declaration declaration_;
  bool inAssembly_ = false;
  std::optional<int> operandDepth_; ///< The depth of brackets around the operand being read.
};

} // namespace

std::optional<std::string> respell(std::string_view text) {
  if (!mayNeedRespelling(text))
    return std::nullopt;
  std::string result = Respeller(text).run();
  if (result == text)
    return std::nullopt;
  return result;
}

} // namespace cu2cpp
