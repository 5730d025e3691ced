#include "Emit/Declarators.h"

#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace cu2cpp {
namespace {

bool isQualifier(tok::TokenKind kind) {
  return kind == tok::kw_const || kind == tok::kw_volatile || kind == tok::kw_restrict;
}

/// The first of the stars, ampersands and parentheses ahead of the name.
unsigned startOfDeclarator(unsigned name, const SourceLog &log) {
  unsigned start = name;
  for (unsigned i = name - 1;; --i)
    if (llvm::is_contained({tok::star, tok::amp, tok::ampamp, tok::l_paren}, log.tokens[i].kind))
      start = i;
    else if (!isQualifier(log.tokens[i].kind))
      return start;
}

/// Fills in `initialiser` and `isPlain`.
void findEndOfType(Declarator &one, const SourceLog &log) {
  unsigned &end = one.initialiser = one.name + 1;
  while (log.tokens[end].kind == tok::l_square || log.tokens[end].kind == tok::r_paren)
    end = log.closing(end) + 1;
  // After a parenthesis, another starts the parameters of a function type.
  const tok::TokenKind next = log.tokens[end].kind;
  one.isPlain = !one.hasInitialiser() || next == tok::equal || next == tok::l_brace ||
                (next == tok::l_paren && log.tokens[end - 1].kind != tok::r_paren);
  // Without its name, `int (z)` is another type. g++ takes `{"ab"}` for an array only in a
  // declaration.
  const unsigned start = end + (next == tok::equal);
  if (log.tokens[one.name + 1].kind == tok::r_paren ||
      (log.tokens[start].kind == tok::l_brace && tok::isStringLiteral(log.tokens[start + 1].kind)))
    one.isPlain = false;
  for (const TokenRange part : {one.specifiers, TokenRange{one.tokens.first, end - 1}})
    for (unsigned i = part.first; i <= part.last; ++i)
      if (const LoggedToken &token = log.tokens[i];
          !token.hidden &&
          (llvm::is_contained({tok::kw___attribute, tok::kw_alignas, tok::kw_auto}, token.kind) ||
           (token.kind == tok::l_square && log.tokens[i + 1].kind == tok::l_square)))
        one.isPlain = false;
}

/// The `const` that applies to the variable itself: the one after the last star, if there is a
/// star.
std::optional<unsigned> ownConst(const Declarator &one, const SourceLog &log) {
  const TokenRange part =
      one.tokens.first < one.name ? TokenRange{one.tokens.first, one.name} : one.specifiers;
  std::optional<unsigned> found;
  int depth = 0; // Of template arguments.
  for (unsigned i = part.first; i <= part.last; i = log.closing(i) + 1) {
    const tok::TokenKind kind = log.tokens[i].kind;
    depth += int(kind == tok::less) - int(kind == tok::greater);
    if (depth == 0 && (kind == tok::kw_const || kind == tok::star))
      found = kind == tok::star ? std::nullopt : std::optional(i);
  }
  return found;
}

} // namespace

std::vector<Declarator> splitDeclaration(const DeclStmt &declaration, TokenRange tokens,
                                         const SourceLog &log) {
  std::vector<Declarator> result;
  for (const Decl *decl : declaration.decls()) {
    const auto *variable = dyn_cast<VarDecl>(decl);
    const std::optional<unsigned> name = log.indexOf(decl->getLocation());
    if (!variable || isa<DecompositionDecl>(variable) || !name)
      return {};
    const unsigned start = startOfDeclarator(*name, log);
    const tok::TokenKind before = log.tokens[start - 1].kind;
    // `::` marks a pointer to a member, whose class would be taken for a specifier.
    if (result.empty() ? before == tok::coloncolon || start <= tokens.first : before != tok::comma)
      return {};
    if (!result.empty())
      result.back().tokens.last = start - 2;
    const TokenRange specifiers =
        result.empty() ? TokenRange{tokens.first, start - 1} : result.front().specifiers;
    result.push_back({variable, specifiers, {start, tokens.last - 1}, *name, 0, false});
  }
  for (Declarator &one : result)
    findEndOfType(one, log);
  return result;
}

std::string typeOf(const Declarator &declarator, bool keepsConst, const SourceLog &log,
                   const Rewrite &edits, const std::set<std::string> &unstableMacros) {
  const std::optional<unsigned> dropped = keepsConst ? std::nullopt : ownConst(declarator, log);
  const auto belongs = [&](unsigned i) {
    return i != declarator.name && i != dropped && !log.tokens[i].hidden &&
           !llvm::is_contained({tok::kw_static, tok::kw_extern, tok::kw_register},
                               log.tokens[i].kind);
  };
  std::string text;
  for (const TokenRange part :
       {declarator.specifiers, TokenRange{declarator.tokens.first, declarator.initialiser - 1}})
    for (unsigned first = part.first; first <= part.last; ++first) {
      if (!belongs(first))
        continue;
      unsigned last = first;
      while (last < part.last && belongs(last + 1))
        ++last;
      text += (text.empty() ? "" : " ") + edits.printResolved({first, last}, unstableMacros);
      first = last;
    }
  return text;
}

} // namespace cu2cpp
