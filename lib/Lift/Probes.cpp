#include "Lift/Probes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cu2cpp {
namespace {

class ProbeFinder : public RecursiveASTVisitor<ProbeFinder> {
  using Base = RecursiveASTVisitor<ProbeFinder>;

public:
  Probes probes;

  bool TraverseDecl(Decl *decl) {
    if (!decl || decl->getASTContext().getSourceManager().isInSystemHeader(decl->getLocation()))
      return true;
    const llvm::SaveAndRestore enter(inProbe_, inProbe_ || isa<NonTypeTemplateParmDecl>(decl));
    return Base::TraverseDecl(decl);
  }
  bool TraverseTypeLoc(TypeLoc type) {
    const llvm::SaveAndRestore enter(inProbe_, true);
    return Base::TraverseTypeLoc(type);
  }
  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &argument) {
    const llvm::SaveAndRestore enter(inProbe_, true);
    return Base::TraverseTemplateArgumentLoc(argument);
  }
  bool TraverseConceptRequirement(concepts::Requirement *requirement) {
    const llvm::SaveAndRestore enter(inProbe_, true);
    return Base::TraverseConceptRequirement(requirement);
  }

  bool VisitCXXDependentScopeMemberExpr(const CXXDependentScopeMemberExpr *access) {
    // A class may always see its own members.
    return access->isImplicitAccess() || isa<CXXThisExpr>(access->getBase()) ||
           member(access->getMember());
  }
  bool VisitDependentScopeDeclRefExpr(const DependentScopeDeclRefExpr *name) {
    return member(name->getDeclName());
  }
  bool VisitDependentNameType(const DependentNameType *type) {
    return member(type->getIdentifier());
  }
  bool VisitDependentTemplateSpecializationType(const DependentTemplateSpecializationType *type) {
    return member(type->getIdentifier());
  }

  bool VisitTemplateSpecializationType(const TemplateSpecializationType *type) {
    const TemplateDecl *generic = type->getTemplateName().getAsTemplateDecl();
    return !generic || trait(generic->getDeclName());
  }
  bool VisitDeclRefExpr(const DeclRefExpr *name) { return trait(name->getDecl()->getDeclName()); }
  bool VisitUnresolvedLookupExpr(const UnresolvedLookupExpr *name) {
    return trait(name->getName());
  }
  bool VisitTypeTraitExpr(const TypeTraitExpr *question) {
    probes.asksForLayout |= llvm::is_contained({UTT_IsAggregate, UTT_IsStandardLayout, UTT_IsPOD},
                                               question->getTrait());
    return true;
  }
  /// As `decltype(T{x, y})` does.
  bool VisitCXXUnresolvedConstructExpr(const CXXUnresolvedConstructExpr *made) {
    probes.asksForLayout |= inProbe_ && made->isListInitialization() &&
                            cast<InitListExpr>(made->getArg(0))->getNumInits() > 0;
    return true;
  }

private:
  bool member(DeclarationName name) {
    if (inProbe_)
      probes.members.insert(name);
    return true;
  }

  bool trait(DeclarationName name) {
    StringRef word = name.getAsIdentifierInfo() ? name.getAsIdentifierInfo()->getName() : "";
    word.consume_back("_v");
    probes.asksForLayout |=
        word == "is_aggregate" || word == "is_standard_layout" || word == "is_pod";
    return true;
  }

  bool inProbe_ = false;
};

} // namespace

Probes findProbes(ASTContext &ast) {
  ProbeFinder finder;
  finder.TraverseAST(ast);
  return std::move(finder.probes);
}

} // namespace cu2cpp
