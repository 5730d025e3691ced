// Edits to the logged tokens, and the text that results. Text that no edit touches is copied, with
// its comments and macros; a macro is expanded only where an edit falls inside it.
#pragma once

#include "Emit/SourceLog.h"
#include "Lift/Text.h"

#include <map>
#include <set>
#include <string>

namespace cu2cpp {

class Rewrite {
public:
  /// With `keepsLines`, every token stays on the line that it came from, by padding or by #line.
  explicit Rewrite(const SourceLog &log, bool keepsLines = true)
      : log_(log), keepsLines_(keepsLines) {}

  /// Puts text around the range, once however often it is asked. Of two wraps of one range, the
  /// one with the lower `depth` is outside.
  void wrap(TokenRange range, std::string before, std::string after, int depth = 0);
  /// Replaces the range, and with it the edits strictly inside.
  void replace(TokenRange range, std::string text);
  /// Adds lines ahead of an inactive arm of a conditional.
  void insertBefore(const Directive &skipped, const std::string &lines);
  bool touches(TokenRange range) const;
  bool insertsBefore(const Directive &skipped) const { return insertions_.contains(&skipped); }

  /// The whole main file, with the user's headers taken in, but for those in `included`.
  std::string printFile(std::set<clang::FileID> included = {}) const;
  /// Device code: conditionals are resolved, definitions left out, and the macros that they or
  /// `unstableMacros` name are expanded, so the text means the same wherever it is put.
  std::string printResolved(TokenRange range, std::set<std::string> unstableMacros = {}) const;
  /// In the same way, the comments and white space between this token and the one before it.
  std::string printGapBefore(unsigned token, std::set<std::string> unstableMacros) const;
  /// The tokens on one line, with all macros expanded.
  std::string printInline(TokenRange range) const;

private:
  class Printer;
  struct Wrap {
    unsigned length;
    int depth;
    std::string before, after;
    /// Outermost first.
    bool operator<(const Wrap &other) const {
      return std::tie(other.length, depth, before) < std::tie(length, other.depth, other.before);
    }
  };
  struct Replacement {
    unsigned last;
    std::string text;
  };

  const SourceLog &log_;
  bool keepsLines_;
  std::map<unsigned, std::set<Wrap>> opening_, closing_;
  std::map<unsigned, Replacement> replacements_;
  std::map<const Directive *, std::string> insertions_;
};

} // namespace cu2cpp
