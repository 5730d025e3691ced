#include "Frontend/UnusedTemplates.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cu2cpp {

void forEachFunction(const Decl &decl, llvm::function_ref<void(const FunctionDecl &)> visit) {
  if (const auto *function = dyn_cast<FunctionDecl>(&decl)) {
    visit(*function);
  } else if (const auto *befriended = dyn_cast<FriendDecl>(&decl)) {
    if (befriended->getFriendDecl() && befriended->getFriendDecl()->getAsFunction())
      forEachFunction(*befriended->getFriendDecl(), visit);
  } else if (const auto *functions = dyn_cast<FunctionTemplateDecl>(&decl)) {
    for (const FunctionDecl *instance : functions->specializations())
      visit(*instance);
  } else if (const auto *classes = dyn_cast<ClassTemplateDecl>(&decl)) {
    if (classes->isFirstDecl())
      for (const ClassTemplateSpecializationDecl *instance : classes->specializations())
        forEachFunction(*instance, visit);
  } else if (const auto *scope = dyn_cast<DeclContext>(&decl)) {
    for (const Decl *member : scope->decls())
      forEachFunction(*member, visit);
  }
}

const FunctionDecl *enclosingTemplate(const DeclContext *scope) {
  const FunctionDecl *outermost = nullptr;
  for (; scope; scope = scope->getLexicalParent())
    if (const auto *function = dyn_cast<FunctionDecl>(scope))
      outermost = function;
  return outermost && outermost->isDependentContext() ? outermost : nullptr;
}

void dropInstantiated(Functions &templates, ASTContext &context) {
  if (templates.empty())
    return;
  forEachFunction(*context.getTranslationUnitDecl(), [&](const FunctionDecl &function) {
    if (function.isUsed() || function.doesThisDeclarationHaveABody())
      if (const FunctionDecl *pattern = function.getTemplateInstantiationPattern())
        templates.remove(pattern);
  });
}

std::vector<Token> tokensOfBody(const FunctionDecl &function) {
  const auto *body = dyn_cast_or_null<CompoundStmt>(function.getBody());
  if (!body || !body->getLBracLoc().isFileID() || !body->getRBracLoc().isFileID())
    return {};
  const SourceManager &sources = function.getASTContext().getSourceManager();
  const auto [file, offset] = sources.getDecomposedLoc(body->getLBracLoc());
  const StringRef text = sources.getBufferData(file);
  Lexer lexer(sources.getLocForStartOfFile(file), function.getLangOpts(), text.begin(),
              text.begin() + offset + 1, text.end());
  std::vector<Token> result;
  bool inDirective = false;
  Token token;
  for (lexer.LexFromRawLexer(token); token.getLocation() != body->getRBracLoc();
       lexer.LexFromRawLexer(token)) {
    if (token.is(tok::eof))
      return {};
    if (token.isAtStartOfLine())
      inDirective = token.is(tok::hash);
    if (!inDirective)
      result.push_back(token);
  }
  return result;
}

} // namespace cu2cpp
