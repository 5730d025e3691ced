#include "Emit/Classes.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cu2cpp {

void openClasses(const OpenedClasses &opened, View view, Rewrite &edits) {
  const std::string keyword = "public /* to the kernels */";
  for (const Decl *decl : view.inventory.declarations) {
    const auto *generic = dyn_cast<ClassTemplateDecl>(decl);
    const auto *record = generic ? generic->getTemplatedDecl() : dyn_cast<CXXRecordDecl>(decl);
    if (!record || !record->isThisDeclarationADefinition() ||
        !opened.contains(record->getQualifiedNameAsString()) || !canOpen(*record))
      continue;
    if (const auto brace = view.log.indexOf(record->getBraceRange().getBegin());
        brace && record->isClass())
      edits.wrap({*brace, *brace}, "", ' ' + keyword + ':');
    for (const Decl *member : record->decls())
      if (isa<AccessSpecDecl>(member) && member->getAccess() != AS_public)
        if (const auto word = view.log.indexOf(member->getLocation()))
          edits.replace({*word, *word}, keyword);
  }
}

} // namespace cu2cpp
