#include "Emit/Rewrite.h"

#include "Emit/Shield.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"

#include <ranges>

using namespace clang;

namespace cu2cpp {
namespace {

using Kind = Directive::Kind;

/// Pragmas that are meant for nvcc, or that lose their sense in a file that was taken in.
bool isDroppedPragma(StringRef text) {
  return llvm::any_of(std::initializer_list<StringRef>{"once", "unroll", "nounroll", "nv_", "diag_",
                                                       "hd_warning", "GCC system_header"},
                      [&](StringRef word) { return text.starts_with(word); });
}

bool mayPaste(char left, char right) {
  const auto separates = [](char one) { return StringRef("()[]{};, \n").contains(one); };
  const auto isWord = [](char one) {
    return isAsciiIdentifierContinue(one, true) || !isASCII(one) || one == '"' || one == '\'';
  };
  return !separates(left) && !separates(right) && isWord(left) == isWord(right);
}

} // namespace

class Rewrite::Printer {
public:
  enum class Mode { File, Resolved, Inline };

  Printer(const Rewrite &edits, Mode mode, std::set<std::string> unstable = {})
      : edits_(edits), log_(edits.log_), sources_(*log_.sources), mode_(mode),
        unstable_(std::move(unstable)) {}

  std::string file(std::set<FileID> included) && {
    included_ = std::move(included);
    enter(sources_.getMainFileID());
    if (!log_.tokens.empty()) {
      gapBefore(0);
      tokens({0, unsigned(log_.tokens.size() - 1)});
    }
    gapBefore(log_.tokens.size());
    finishFile();
    return std::move(out_);
  }

  std::string range(TokenRange range) && {
    moveTo(log_.spanOf(range.first).file, log_.spanOf(range.first).begin);
    line_ = lineOfCursor();
    tokens(range);
    return std::move(out_);
  }

  std::string gap(unsigned token) && {
    if (log_.tokens[token].chunk == log_.tokens[token - 1].chunk)
      return "";
    moveTo(log_.spanOf(token - 1).file, log_.spanOf(token - 1).end);
    line_ = lineOfCursor();
    gapBefore(token);
    return std::move(out_);
  }

private:
  void tokens(TokenRange range) {
    for (unsigned i = range.first; i <= range.last; ++i) {
      const Chunk &chunk = log_.chunks[log_.tokens[i].chunk];
      const bool startsChunk = i == chunk.tokens.first;
      if (i != range.first && startsChunk && mode_ != Mode::Inline)
        gapBefore(i);
      else if (i != range.first && log_.tokens[i].spaced)
        write(" ");
      const unsigned first = i;
      if (const auto wraps = edits_.opening_.find(i); wraps != edits_.opening_.end())
        for (const Wrap &wrap : wraps->second)
          if (i + wrap.length <= range.last)
            writeEdit(wrap.before);
      i = piece(i, range);
      if (const auto wraps = edits_.closing_.find(i); wraps != edits_.closing_.end())
        for (const Wrap &wrap : wraps->second | std::views::reverse)
          if (i - wrap.length >= range.first)
            writeEdit(wrap.after);
      if (mode_ == Mode::File && i > first)
        keepDirectives({first, i});
      moveTo(log_.spanOf(i).file, log_.spanOf(i).end);
    }
  }

  /// Prints the token at `index`, or a replacement or a whole macro that starts there, and returns
  /// the last token that this took care of.
  unsigned piece(unsigned index, TokenRange limit) {
    if (const auto found = edits_.replacements_.find(index);
        found != edits_.replacements_.end() && found->second.last <= limit.last) {
      writeEdit(found->second.text);
      return found->second.last;
    }
    const LoggedToken &token = log_.tokens[index];
    const Chunk &chunk = log_.chunks[token.chunk];
    if (index == chunk.tokens.first && chunk.tokens.last <= limit.last && canCopy(chunk)) {
      writeApart(log_.text(chunk.span));
      return chunk.tokens.last;
    }
    if (token.isMacro)
      write("\n#pragma push_macro(\"" + token.spelling + "\")\n#undef " + token.spelling + "\n" +
            token.spelling + "\n#pragma pop_macro(\"" + token.spelling + "\")\n");
    else if (index > 0 && !token.spaced && !edits_.touches({index - 1, index}) &&
             log_.tokens[index - 1].location.getLocWithOffset(
                 int(log_.tokens[index - 1].spelling.size())) == token.location &&
             !token.hidden)
      write(token.spelling);
    else if (!token.hidden)
      writeApart(token.spelling);
    return index;
  }

  bool canCopy(const Chunk &chunk) const {
    if (mode_ == Mode::Inline || log_.expands(chunk.span, unstable_))
      return false;
    const auto [first, last] = chunk.tokens;
    const auto within = [](const auto &edits, unsigned from, unsigned to) {
      const auto next = edits.lower_bound(from);
      return next != edits.end() && next->first < to;
    };
    const bool hasDirective = mode_ == Mode::Resolved && log_.text(chunk.span).contains("#if");
    // A wrap that starts or ends with the macro can stay outside it, unless its other end is in.
    return !hasDirective && !within(edits_.replacements_, first, last + 1) &&
           !within(edits_.opening_, first + 1, last + 1) && !within(edits_.closing_, first, last);
  }

  /// Prints what stands between the cursor and the token at `index`.
  void gapBefore(unsigned index) {
    resynchronise();
    const bool atEnd = index == log_.tokens.size();
    const auto [first, last] =
        std::ranges::equal_range(log_.directives, index, {}, &Directive::nextToken);
    for (const Directive &one : std::ranges::subrange(first, last)) {
      const bool insideMacro = !atEnd && one.span.file == log_.spanOf(index).file &&
                               one.span.begin >= log_.spanOf(index).begin && one.span.end > 0;
      if (!insideMacro)
        directive(one);
    }
    if (!atEnd)
      copyTo(log_.spanOf(index).begin);
  }

  void directive(const Directive &one) {
    switch (one.kind) {
    case Kind::Enter:
      copyTo(included_.contains(one.included) ? one.span.end : one.span.begin);
      starts_[one.included] = out_.size();
      enter(one.included);
      return;
    case Kind::Leave:
      leave();
      return;
    case Kind::System:
      if (!one.name.empty() && one.span.end == 0) {
        write("#include \"" + one.name + "\"\n");
        resynchronise();
      }
      return;
    case Kind::Skipped:
      if (const auto lines = edits_.insertions_.find(&one); lines != edits_.insertions_.end()) {
        copyTo(one.span.begin);
        write(lines->second);
        lost_ = true;
        resynchronise();
      }
      [[fallthrough]];
    case Kind::Conditional:
    case Kind::Definition:
      if (mode_ == Mode::Resolved)
        drop(one.span);
      return;
    case Kind::Repeated:
      drop(one.span);
      return;
    case Kind::Pragma:
      if (isDroppedPragma(one.name))
        drop(one.span);
      return;
    case Kind::Expansion:
      if (log_.expands(one.span, unstable_))
        drop(one.span);
      return;
    }
  }

  /// A replaced range may hold definitions, or half of a conditional, that later text needs.
  void keepDirectives(TokenRange replaced) {
    std::string lines;
    int depth = 0;
    bool needed = false;
    for (const Directive &one : log_.directivesIn(replaced)) {
      if (one.kind != Kind::Definition && one.kind != Kind::Conditional &&
          one.kind != Kind::Skipped)
        continue;
      const StringRef text = log_.text(one.span);
      lines += '\n' + text.str();
      if (one.kind != Kind::Definition) {
        const auto word = [](StringRef line) { return line.drop_front().ltrim(); };
        const bool opens = word(text).starts_with("if");
        needed = needed || (!opens && depth == 0);
        depth += int(opens) - int(word(text.substr(text.rfind('#'))).starts_with("endif"));
      }
      needed = needed || one.kind == Kind::Definition;
    }
    if (needed || depth != 0) {
      write(lines + '\n');
      lost_ = true;
    }
  }

  void enter(FileID file) {
    moveTo(file, sources_.getBufferData(file).starts_with("\xEF\xBB\xBF") ? 3 : 0);
    lost_ = true;
    resynchronise();
  }

  void finishFile() {
    copyTo(sources_.getBufferData(file_).size());
    // A last line that ends in a backslash would swallow the next one.
    if (!StringRef(out_).ends_with("\n") || StringRef(out_).ends_with("\\\n"))
      write(StringRef(out_).ends_with("\\") ? "\n\n" : "\n");
  }

  void leave() {
    finishFile();
    const Directive *entry = log_.inclusions.lookup(file_);
    if (!entry)
      return;
    if (entry->span.end == 0) {
      enter(entry->span.file);
      return;
    }
    if (included_.contains(file_))
      out_.resize(starts_.at(file_));
    moveTo(entry->span.file, entry->span.end);
    dropLineIfEmpty();
    lost_ = true;
    resynchronise();
  }

  void moveTo(FileID file, unsigned offset) {
    file_ = file;
    offset_ = offset;
  }

  void copyTo(unsigned end) {
    if (end > offset_)
      write(log_.text({file_, std::exchange(offset_, end), end}));
  }

  void drop(const Span &span) {
    copyTo(span.begin);
    offset_ = std::max(offset_, span.end);
    dropLineIfEmpty();
    resynchronise();
  }

  /// Where lines need not keep their numbers, a directive that goes takes its line with it.
  void dropLineIfEmpty() {
    const StringRef before = StringRef(out_).rtrim(" \t");
    const StringRef after = sources_.getBufferData(file_).drop_front(offset_).ltrim(" \t\r");
    if (edits_.keepsLines_ || !before.ends_with("\n") || !after.starts_with("\n"))
      return;
    out_.resize(before.size());
    offset_ = after.data() + 1 - sources_.getBufferData(file_).data();
  }

  SourceLocation cursor() const { return sources_.getComposedLoc(file_, offset_); }
  unsigned lineOfCursor() const { return sources_.getPresumedLineNumber(cursor()); }

  /// Brings the output to the line that the cursor is on.
  void resynchronise() {
    constexpr unsigned kMostBlankLines = 8;
    if (!edits_.keepsLines_)
      return;
    const unsigned wanted = lineOfCursor();
    if (lost_ || line_ > wanted || wanted - line_ > kMostBlankLines) {
      out_ += lineDirective(sources_, cursor()).substr(out_.empty() || out_.back() == '\n' ? 1 : 0);
    } else {
      out_.append(wanted - line_, '\n');
    }
    line_ = wanted;
    lost_ = false;
  }

  void write(StringRef text) {
    for (size_t i = 0; i < text.size(); ++i)
      if (text[i] != '\r' || !text.substr(i + 1).starts_with("\n"))
        out_ += text[i];
    line_ += text.count('\n');
    lost_ = lost_ || text.contains("#line");
  }

  /// Writes text that must not join the token before it.
  void writeApart(StringRef text) {
    if (!out_.empty() && !text.empty() && mayPaste(out_.back(), text.front()) && !adjoins(text))
      out_ += ' ';
    write(text);
  }

  void writeEdit(const std::string &text) {
    writeApart(mode_ == Mode::Inline ? text : shieldOurNames(text, *log_.macros));
  }

  /// Whether `text` is the source's own continuation of what was copied last.
  bool adjoins(StringRef text) const {
    return mode_ != Mode::Inline && text.data() == sources_.getBufferData(file_).data() + offset_ &&
           offset_ > 0 && text.data()[-1] == out_.back();
  }

  const Rewrite &edits_;
  const SourceLog &log_;
  const SourceManager &sources_;
  Mode mode_;
  std::set<std::string> unstable_;
  std::set<FileID> included_;       ///< The headers whose #include stays, in place of their text.
  std::map<FileID, size_t> starts_; ///< Where each header's text starts in the output.
  std::string out_;
  FileID file_;
  unsigned offset_ = 0;
  unsigned line_ = 0; ///< The line that a compiler takes the end of the output to be on.
  bool lost_ = false; ///< Whether that is unknown.
};

void Rewrite::wrap(TokenRange range, std::string before, std::string after, int depth) {
  const Wrap wrap{range.last - range.first, depth, std::move(before), std::move(after)};
  opening_[range.first].insert(wrap);
  closing_[range.last].insert(wrap);
}

void Rewrite::replace(TokenRange range, std::string text) {
  const auto known = replacements_.find(range.first);
  if (known == replacements_.end() || known->second.last <= range.last)
    replacements_[range.first] = {range.last, std::move(text)};
}

void Rewrite::insertBefore(const Directive &skipped, const std::string &lines) {
  insertions_[&skipped] += lines;
}

bool Rewrite::touches(TokenRange range) const {
  const auto within = [&](const auto &edits) {
    const auto next = edits.lower_bound(range.first);
    return next != edits.end() && next->first <= range.last;
  };
  return within(replacements_) || within(opening_) || within(closing_);
}

std::string Rewrite::printFile(std::set<FileID> included) const {
  return Printer(*this, Printer::Mode::File).file(std::move(included));
}

std::string Rewrite::printResolved(TokenRange range, std::set<std::string> unstableMacros) const {
  for (const Directive &one : log_.directivesIn(range))
    if (one.kind == Kind::Definition)
      unstableMacros.insert(one.name);
  return Printer(*this, Printer::Mode::Resolved, std::move(unstableMacros)).range(range);
}

std::string Rewrite::printGapBefore(unsigned token, std::set<std::string> unstableMacros) const {
  return Printer(*this, Printer::Mode::Resolved, std::move(unstableMacros)).gap(token);
}

std::string Rewrite::printInline(TokenRange range) const {
  return Printer(*this, Printer::Mode::Inline).range(range);
}

} // namespace cu2cpp
