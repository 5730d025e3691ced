// A record of what the preprocessor did with the user's files: the tokens that the parser saw, the
// text that each came from, and the directives between them.
#pragma once

#include "clang/Basic/SourceLocation.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
class SourceManager;
class Token;
} // namespace clang

namespace cu2cpp {

/// Indices into SourceLog::tokens, both ends included.
struct TokenRange {
  unsigned first, last;
  auto operator<=>(const TokenRange &) const = default;
};

/// Bytes [begin, end) of one inclusion of a file.
struct Span {
  clang::FileID file;
  unsigned begin = 0, end = 0;
};

struct LoggedToken {
  clang::SourceLocation location;
  clang::tok::TokenKind kind; ///< `>>` and `>>>` are logged as single `>` tokens.
  std::string spelling;
  bool spaced = false;  ///< Has white space before it.
  bool hidden = false;  ///< Belongs to an annotation that exists only while we parse.
  bool isMacro = false; ///< Would be expanded again if it were printed.
  unsigned chunk = 0;
};

/// A token as written, or one outermost use of a macro.
struct Chunk {
  Span span;
  TokenRange tokens;
  bool isMacro;
};

struct Directive {
  enum class Kind {
    Enter,       ///< An #include of a file that the output takes in.
    Leave,       ///< The end of that file.
    Repeated,    ///< An #include of such a file that had no effect.
    System,      ///< An #include that stays one.
    Conditional, ///< #if and its kin.
    Skipped,     ///< Inactive text, with the conditionals around it.
    Definition,  ///< #define or #undef of `name`.
    Pragma,      ///< `name` is the text after the word.
    Expansion,   ///< An outermost use of a macro, which may have given no tokens.
  };
  Kind kind;
  Span span;
  unsigned nextToken;
  std::string name;
  clang::FileID included;
};

class SourceLog {
public:
  /// Starts a new record. The log must outlive the preprocessor's work.
  void attach(clang::Preprocessor &preprocessor, const std::string &toolkitInclude);
  /// Takes in the headers whose tokens differ between the two logs, neither of them finished.
  void takeInDifferences(SourceLog &other);
  /// Takes in a header of this log's, here and in `other`, neither of them finished. Returns false
  /// if that changes nothing, or cannot be done since one of the toolkit's headers includes it.
  bool takeIn(clang::FileID file, SourceLog &other);
  /// Ends the record, and keeps only the files that the output takes in.
  void finish();

  /// Nothing for a place in a file that stays an #include.
  std::optional<unsigned> indexOf(clang::SourceLocation location) const;
  std::optional<TokenRange> rangeOf(clang::SourceRange range) const;
  /// The bracket that closes the one at `open`.
  unsigned closing(unsigned open) const;
  /// The first token of `kind` from `from` on, outside any brackets that open on the way.
  unsigned next(unsigned from, clang::tok::TokenKind kind) const;
  /// The directives that stand between the tokens of `range`.
  llvm::ArrayRef<Directive> directivesIn(TokenRange range) const;
  llvm::StringRef text(Span span) const;
  /// The tokens of `range` that are not hidden.
  std::vector<llvm::StringRef> spellings(TokenRange range) const;
  const Span &spanOf(unsigned token) const { return chunks[tokens[token].chunk].span; }
  /// Names an inclusion of a file in a way that holds across the host's and the device's log.
  const std::string &identity(clang::FileID file) const { return identities_.at(file); }
  /// Whether expanding the macro at `span` involves any of `names`.
  bool expands(const Span &span, const std::set<std::string> &names) const;

  const clang::SourceManager *sources = nullptr;
  const clang::Preprocessor *macros = nullptr;
  bool usesOpenMp = false; ///< Whether any file has one of its pragmas.
  std::vector<LoggedToken> tokens;
  std::vector<Chunk> chunks;
  std::vector<Directive> directives;
  /// The Enter of each file that is taken in.
  llvm::DenseMap<clang::FileID, const Directive *> inclusions;
  /// {includer, included}, where only the includer's own folder leads to the file.
  std::vector<std::pair<clang::FileID, clang::FileID>> siblings;

private:
  class Recorder;
  void record(const clang::Token &token, clang::Preprocessor &preprocessor);
  /// Adds the files that must be taken in if these are.
  std::set<clang::FileID> withDependents(std::set<clang::FileID> files) const;
  void dropFilesThatStay();
  bool startsAnnotation(unsigned token) const;
  void hideAnnotations();

  std::map<clang::FileID, std::string> identities_;
  std::set<clang::FileID> takenIn_;
  std::set<clang::FileID> includedByToolkit_; ///< Directly or not, after their first inclusion.
  Span pragma_;                               ///< The latest one.
  std::map<std::pair<clang::FileID, unsigned>, std::set<std::string>> macrosUsed_;
  llvm::DenseMap<clang::SourceLocation, unsigned> indices_;
};

} // namespace cu2cpp
