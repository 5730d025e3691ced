// Finds the macros by name: those in the text of device code, in the macros and declarations that
// it names, and in the conditionals around any of these.
#include "Emit/MacroChecks.h"

#include "Analysis/Spaces.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// From an #if to its #endif, with all its arms.
struct Conditional {
  Span span;
  std::vector<StringRef> tested, defined;
  bool startsWithIfndef;
  bool matters = false;
};

void forEachToken(const Span &span, const SourceLog &log,
                  llvm::function_ref<void(const Token &, unsigned offset)> visit) {
  const StringRef text = log.sources->getBufferData(span.file);
  Lexer lexer(log.sources->getLocForStartOfFile(span.file), log.macros->getLangOpts(), text.begin(),
              text.begin() + span.begin, text.end());
  Token token;
  for (lexer.LexFromRawLexer(token);
       token.isNot(tok::eof) && log.sources->getFileOffset(token.getLocation()) < span.end;
       lexer.LexFromRawLexer(token))
    visit(token, log.sources->getFileOffset(token.getLocation()));
}

void appendConditionals(FileID file, const SourceLog &log, std::vector<Conditional> &result) {
  std::vector<size_t> open;
  StringRef directive;
  unsigned position = 0; // Of the token in its directive, from one; zero outside directives.
  const Span whole{file, 0, unsigned(log.sources->getBufferData(file).size())};
  forEachToken(whole, log, [&](const Token &token, unsigned offset) {
    position = token.isAtStartOfLine() ? token.is(tok::hash) : position + (position != 0);
    const StringRef word = token.is(tok::raw_identifier) ? token.getRawIdentifier() : "";
    if (position == 2) {
      directive = word;
      if (word.starts_with("if")) {
        open.push_back(result.size());
        result.push_back({{file, offset, whole.end}, {}, {}, word == "ifndef"});
      } else if (word == "endif" && !open.empty()) {
        result[open.back()].span.end = offset;
        open.pop_back();
      }
    } else if (position > 2 && !word.empty() && word != "defined" && !open.empty()) {
      if (directive.starts_with("if") || directive.starts_with("elif"))
        result[open.back()].tested.push_back(word);
      else if (position == 3 && (directive == "define" || directive == "undef"))
        for (const size_t index : open)
          result[index].defined.push_back(word);
    }
  });
}

/// The text that decides what device code means.
class Influence {
public:
  explicit Influence(View view) : log_(view.log) {
    appendConditionals(log_.sources->getMainFileID(), log_, conditionals_);
    for (const Directive &one : log_.directives)
      if (one.kind == Directive::Kind::Enter)
        appendConditionals(one.included, log_, conditionals_);
      else if (one.kind == Directive::Kind::Definition)
        meanings_.emplace(one.name, one.span);
    for (const auto *list : {&view.inventory.declarations, &view.inventory.lambdaContext})
      for (const Decl *decl : *list)
        noteDeclaration(*decl);
    for (const auto &[start, function] : view.inventory.functions)
      if (spaceOf(*function.written) != FunctionSpace::Host)
        addDeviceCode(function);
    for (size_t known = -1; known != names_.size();) {
      known = names_.size();
      while (!pending_.empty())
        add(pending_.pop_back_val());
      std::ranges::for_each(conditionals_, [&](Conditional &one) { consider(one); });
    }
  }

  bool mentions(StringRef name) const { return names_.contains(name); }
  const std::vector<Conditional> &conditionals() const { return conditionals_; }

private:
  Span spanOf(TokenRange range) const {
    const Span &first = log_.spanOf(range.first), &last = log_.spanOf(range.last);
    return {first.file, first.begin, first.file == last.file ? last.end : first.end};
  }

  void addDeviceCode(const FunctionText &function) {
    add(spanOf(log_.rangeOf(function.written->getSourceRange()).value_or(function.body)));
    // Template arguments bring in types that the text does not name.
    for (const FunctionDecl *instance : function.instances)
      for (const std::string name = fullName(*instance); const StringRef word : wordsOf(name))
        mention(word);
  }

  void noteDeclaration(const Decl &decl) {
    const auto *named = dyn_cast<NamedDecl>(&decl);
    const auto *variable = dyn_cast<VarDecl>(&decl);
    const FunctionDecl *function = decl.getAsFunction();
    if (!named || isa<NamespaceDecl>(decl) ||
        (function && !function->isConstexpr() && spaceOf(*function) == FunctionSpace::Host))
      return;
    const Span span = spanOf(extentOf(decl, log_));
    meanings_.emplace(named->getNameAsString(), span);
    if (const auto *values = dyn_cast<EnumDecl>(&decl))
      for (const EnumConstantDecl *value : values->enumerators())
        meanings_.emplace(value->getName(), span);
    // These take effect without being named.
    if (isa<UsingDirectiveDecl>(decl) || (variable && spaceOf(*variable) != VariableSpace::Host))
      pending_.push_back(span);
  }

  void mention(StringRef name) {
    if (names_.insert(name).second)
      for (auto [meaning, end] = meanings_.equal_range(name); meaning != end; ++meaning)
        pending_.push_back(meaning->second);
  }

  /// For a name that is pasted together.
  void mentionAllStartingWith(StringRef start) {
    for (auto meaning = meanings_.lower_bound(start);
         meaning != meanings_.end() && meaning->first.starts_with(start); ++meaning)
      mention(meaning->first);
  }

  void add(const Span &span) {
    spans_[span.file].emplace(span.begin, span.end);
    StringRef previous;
    forEachToken(span, log_, [&](const Token &token, unsigned /*offset*/) {
      if (token.is(tok::hashhash) && !previous.empty())
        mentionAllStartingWith(previous);
      previous = token.is(tok::raw_identifier) ? token.getRawIdentifier() : "";
      if (!previous.empty())
        mention(previous);
    });
    for (const Directive *entry = log_.inclusions.lookup(span.file); entry;
         entry = log_.inclusions.lookup(entry->span.file))
      spans_[entry->span.file].emplace(entry->span.begin, entry->span.end);
  }

  void consider(Conditional &one) {
    const auto overlaps = [&](const std::pair<unsigned, unsigned> &span) {
      return span.first < one.span.end && one.span.begin < span.second;
    };
    if (one.matters || (llvm::none_of(spans_[one.span.file], overlaps) &&
                        llvm::none_of(one.defined, [&](StringRef name) { return mentions(name); })))
      return;
    one.matters = true;
    for (const StringRef name : one.tested)
      mention(name);
  }

  const SourceLog &log_;
  std::vector<Conditional> conditionals_;
  std::multimap<std::string, Span, std::less<>> meanings_;
  std::map<FileID, std::set<std::pair<unsigned, unsigned>>> spans_;
  SmallVector<Span> pending_;
  llvm::StringSet<> names_;
};

/// The compiler's own macros describe the machine, and do not change what a kernel computes.
bool isSetByCompiler(StringRef name) {
  return name.starts_with("__") ||
         llvm::is_contained(std::array{"_OPENMP", "_REENTRANT", "_FORTIFY_SOURCE"}, name);
}

const MacroDirective *firstDirectiveOf(StringRef name, const Preprocessor &preprocessor) {
  const MacroDirective *first =
      preprocessor.getLocalMacroDirectiveHistory(preprocessor.getIdentifierInfo(name));
  while (first && first->getPrevious())
    first = first->getPrevious();
  return first;
}

/// `value` is nothing if the macro was not defined.
std::string checkOf(const std::string &name, const std::optional<std::string> &value) {
  const std::string message = quoted("device code was translated " +
                                     (value ? "with " + name + '=' + *value : "without " + name) +
                                     "; give cu2cpp the same -D flags as the compiler");
  if (!value)
    return "#ifdef " + name + "\n#error " + message + "\n#endif\n";
  if (!value->empty() && llvm::all_of(*value, isDigit))
    return "#if defined(" + name + ") && (" + name + " + 0) != " + *value + "\n#error " + message +
           "\n#endif\n";
  // The preprocessor compares only integers.
  return "#ifdef " + name + "\n#include <cu2cpp/macro_text.h>\nstatic_assert(CU2CPP_SPELT_AS(" +
         name + ", " + quoted(*value) + "), " + message + ");\n#endif\n";
}

/// The value of a macro that is defined as one token.
std::optional<std::string> plainValueOf(const MacroInfo &macro, const Preprocessor &preprocessor) {
  if (macro.isFunctionLike() || macro.getNumTokens() != 1)
    return std::nullopt;
  return preprocessor.getSpelling(macro.getReplacementToken(0));
}

} // namespace

std::string macroChecks(View device, const std::vector<std::string> &flags) {
  const Influence influence(device);
  const Preprocessor &preprocessor = *device.log.macros;
  const SourceManager &sources = *device.log.sources;
  std::map<std::string, std::optional<std::string>> values;
  for (StringRef flag : flags) {
    const bool defines = flag.consume_front("-D");
    if (!defines && !flag.consume_front("-U"))
      continue;
    if (const auto [name, value] = flag.split('\n').first.split('=');
        influence.mentions(name) || (name == "NDEBUG" && influence.mentions("assert")))
      values[name.str()] =
          defines ? std::optional(flag.contains('=') ? value.trim().str() : "1") : std::nullopt;
  }
  if (influence.mentions("assert") && !firstDirectiveOf("NDEBUG", preprocessor))
    values.try_emplace("NDEBUG");
  for (const Conditional &one : influence.conditionals())
    for (const StringRef name : one.matters ? one.tested : std::vector<StringRef>()) {
      const MacroDirective *first = firstDirectiveOf(name, preprocessor);
      const MacroInfo *macro = first ? first->getMacroInfo() : nullptr;
      // A definition that comes first overrides the flag, for both sides.
      if ((first &&
           (first->getLocation().isInvalid() ||
            sources.isBeforeInTranslationUnit(
                first->getLocation(), sources.getComposedLoc(one.span.file, one.span.begin)))) ||
          (macro && macro->isUsedForHeaderGuard()))
        continue;
      // A flag may repeat the default that `#ifndef NAME` gives.
      const bool isDefault = macro && one.startsWithIfndef && llvm::is_contained(one.defined, name);
      values.try_emplace(name.str(), isDefault ? plainValueOf(*macro, preprocessor) : std::nullopt);
    }
  std::string result;
  for (const auto &[name, value] : values)
    // Any definition of NDEBUG turns assertions off.
    if (!isSetByCompiler(name) && (name != "NDEBUG" || !value))
      result += checkOf(name, value);
  return result;
}

} // namespace cu2cpp
