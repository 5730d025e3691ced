#include "Lift/Access.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cu2cpp {
namespace {

bool isHidden(const Decl &decl) {
  return decl.getAccess() == AS_private || decl.getAccess() == AS_protected;
}

/// Such as the constructors and operators that std::is_constructible and its kin ask about.
bool showsInTraits(const Decl *member) {
  const FunctionDecl *function = member->getAsFunction();
  return function && isHidden(*member) && !function->getIdentifier();
}

/// Whether the program might take another course once all of the class's members are public.
bool couldTell(const Probes &probes, const CXXRecordDecl &written) {
  if (probes.asksForLayout && (written.hasPrivateFields() || written.hasProtectedFields()))
    return true;
  return llvm::any_of(written.decls(), [&](const Decl *member) {
    const auto *named = dyn_cast<NamedDecl>(member);
    return named && isHidden(*member) && probes.members.contains(named->getDeclName());
  });
}

} // namespace

bool canOpen(const CXXRecordDecl &written) {
  const SourceManager &sources = written.getASTContext().getSourceManager();
  if (!written.hasDefinition() || !written.getIdentifier() || written.getParentFunctionOrMethod() ||
      sources.isInSystemHeader(sources.getExpansionLoc(written.getLocation())) ||
      llvm::any_of(written.decls(), showsInTraits))
    return false;
  // A derived class uses the padding at the end of a base that is no plain C struct. Another file
  // must not see it otherwise.
  const bool mayBecomePlain = (written.hasPrivateFields() || written.hasProtectedFields()) &&
                              !written.hasUserDeclaredConstructor() && written.getNumBases() == 0;
  return !mayBecomePlain || sources.isInMainFile(written.getLocation());
}

bool isPublic(const Decl &decl) { return !isHidden(decl); }

bool Opener::gainAccess(const Decl &decl) {
  if (!isHidden(decl))
    return true;
  const auto *owner = dyn_cast<CXXRecordDecl>(decl.getDeclContext()->getRedeclContext());
  while (owner && !owner->getIdentifier() && !owner->isLambda())
    owner = dyn_cast<CXXRecordDecl>(owner->getDeclContext());
  if (owner && owner->getTemplateInstantiationPattern())
    owner = owner->getTemplateInstantiationPattern();
  if (!owner || !canOpen(*owner))
    return false;
  if (!probes_)
    probes_ = findProbes(decl.getASTContext());
  if (couldTell(*probes_, *owner))
    return false;
  opened_.insert(owner->getQualifiedNameAsString());
  return true;
}

} // namespace cu2cpp
