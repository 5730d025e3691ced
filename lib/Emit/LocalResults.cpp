#include "Emit/LocalResults.h"

#include "Analysis/Spaces.h"
#include "Rules/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cu2cpp {
namespace {

bool mentionsLocal(const TemplateArgument &argument, const FunctionDecl &function) {
  const auto anyOf = [&](ArrayRef<TemplateArgument> all) {
    return llvm::any_of(all,
                        [&](const TemplateArgument &one) { return mentionsLocal(one, function); });
  };
  if (argument.getKind() == TemplateArgument::Pack)
    return anyOf(argument.pack_elements());
  if (argument.getKind() != TemplateArgument::Type)
    return false;
  const TagDecl *tag =
      argument.getAsType().getNonReferenceType()->getPointeeOrArrayElementType()->getAsTagDecl();
  const auto *instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(tag);
  return tag &&
         (function.Encloses(tag) || (instance && anyOf(instance->getTemplateArgs().asArray())));
}

/// In the order of the text, with those that are nested in others.
std::set<TokenRange> innerBodies(const FunctionDecl &function, const SourceLog &log) {
  std::set<TokenRange> bodies;
  const auto add = [&](const Stmt *body) {
    if (const auto range = body ? log.rangeOf(body->getSourceRange()) : std::nullopt)
      bodies.insert(*range);
  };
  forEachStatement(function, [&](const Stmt &node) {
    if (const auto *lambda = dyn_cast<LambdaExpr>(&node))
      add(lambda->getBody());
    else if (const auto *declarations = dyn_cast<DeclStmt>(&node))
      for (const Decl *decl : declarations->decls())
        if (const auto *record = dyn_cast<CXXRecordDecl>(decl))
          for (const CXXMethodDecl *method : record->methods())
            add(method->isUserProvided() ? method->getBody() : nullptr);
  });
  return bodies;
}

} // namespace

bool returnsLocalType(const FunctionText &function) {
  return spaceOf(*function.written) == FunctionSpace::HostDevice &&
         llvm::any_of(function.instances, [](const FunctionDecl *one) {
           // The types of template libraries are large, so the cheap questions come first.
           return one->getDeclaredReturnType()->getContainedAutoType() &&
                  llvm::any_of(one->decls(), llvm::IsaPred<TagDecl>) &&
                  mentionsLocal(one->getReturnType(), *one);
         });
}

std::optional<std::vector<TokenRange>>
editedInnerBodies(const FunctionText &function, const SourceLog &log, const Rewrite &edits) {
  std::vector<TokenRange> result;
  // The opening brace carries only the leave to fuse multiplications and additions.
  unsigned next = function.body.first + 1;
  for (const TokenRange body : innerBodies(*function.written, log)) {
    if (body.first < next)
      continue;
    if (edits.touches({next, body.first - 1}))
      return std::nullopt;
    if (edits.touches(body))
      result.push_back(body);
    next = body.last + 1;
  }
  return edits.touches({next, function.body.last - 1}) ? std::nullopt : std::optional(result);
}

void reportLocalResult(const FunctionDecl &function) {
  DiagnosticsEngine &diagnostics = function.getASTContext().getDiagnostics();
  report(diagnostics, function.getLocation(), Diag::TwoSides);
  report(diagnostics, function.getLocation(), Diag::Note)
      << "the function returns a type that it declares, and needs another body on the device";
}

} // namespace cu2cpp
