#include "Emit/Inventory.h"

#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/RecursiveASTVisitor.h"

using namespace clang;

namespace cu2cpp {
namespace {

class Walker : public RecursiveASTVisitor<Walker> {
public:
  /// `enter` returns whether to go into a declaration.
  Walker(llvm::function_ref<bool(const Decl &)> enter, llvm::function_ref<void(const Stmt &)> visit)
      : enter_(enter), visit_(visit) {}

  // NOLINTBEGIN(readability-identifier-naming): the base class chooses these names.
  static bool shouldVisitTemplateInstantiations() { return true; }

  bool TraverseDecl(Decl *decl) {
    if (!decl || !enter_(*decl))
      return true;
    // The instantiations of a partial specialisation are listed under the primary template.
    if (const auto *partial = dyn_cast<ClassTemplatePartialSpecializationDecl>(decl);
        partial && !enter_(*partial->getSpecializedTemplate()))
      for (ClassTemplateSpecializationDecl *one :
           partial->getSpecializedTemplate()->specializations())
        if (one->getInstantiatedFrom().dyn_cast<ClassTemplatePartialSpecializationDecl *>() ==
            partial)
          RecursiveASTVisitor::TraverseDecl(one);
    return RecursiveASTVisitor::TraverseDecl(decl);
  }

  bool VisitStmt(const Stmt *statement) {
    visit_(*statement);
    return true;
  }

  bool VisitLambdaExpr(const LambdaExpr *lambda) {
    enter_(*lambda->getCallOperator());
    if (const FunctionTemplateDecl *generic = lambda->getDependentCallOperator())
      for (FunctionDecl *instance : generic->specializations())
        if (enter_(*instance))
          TraverseStmt(instance->getBody());
    return true;
  }
  // NOLINTEND(readability-identifier-naming)

private:
  llvm::function_ref<bool(const Decl &)> enter_;
  llvm::function_ref<void(const Stmt &)> visit_;
};

void addFunction(Inventory &inventory, const FunctionDecl &function, const SourceLog &log) {
  if (!function.doesThisDeclarationHaveABody() || function.isDefaulted() ||
      !isa_and_nonnull<CompoundStmt>(function.getBody()))
    return;
  const std::optional<TokenRange> body = log.rangeOf(function.getBody()->getSourceRange());
  // The body that Clang makes up for an inherited constructor stands on one token.
  if (!body || body->last <= body->first)
    return;
  FunctionText &text = inventory.functions[body->first];
  text.body = *body;
  if (!text.written || (function.isDependentContext() && !text.written->isDependentContext()))
    text.written = &function;
  if (!function.isDependentContext() && !llvm::is_contained(text.instances, &function))
    text.instances.push_back(&function);
}

void dropNestedFunctions(Inventory &inventory) {
  for (auto outer = inventory.functions.begin(); outer != inventory.functions.end(); ++outer)
    if (spaceOf(*outer->second.written) != FunctionSpace::Host)
      inventory.functions.erase(std::next(outer),
                                inventory.functions.lower_bound(outer->second.body.last));
}

void addDeclarations(Inventory &inventory, const DeclContext &scope, const SourceLog &log) {
  for (const Decl *decl : scope.decls()) {
    const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(decl);
    if (decl->isImplicit() || !log.indexOf(decl->getLocation()) ||
        (instance && !instance->isExplicitSpecialization()))
      continue;
    inventory.declarations.push_back(decl);
    if (const auto *generic = dyn_cast<ClassTemplateDecl>(decl))
      decl = generic->getTemplatedDecl();
    if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(decl))
      addDeclarations(inventory, *cast<DeclContext>(decl), log);
  }
}

} // namespace

Inventory takeInventory(const ASTContext &context, const SourceLog &log) {
  Inventory inventory;
  const auto enter = [&](const Decl &decl) {
    if (!isa<TranslationUnitDecl>(decl) && !log.indexOf(decl.getLocation()))
      return false;
    if (const auto *function = dyn_cast<FunctionDecl>(&decl))
      addFunction(inventory, *function, log);
    return true;
  };
  const auto visit = [&](const Stmt &statement) {
    if (const auto *launch = dyn_cast<CUDAKernelCallExpr>(&statement))
      inventory.launches.push_back(launch);
  };
  Walker(enter, visit).TraverseDecl(context.getTranslationUnitDecl());
  dropNestedFunctions(inventory);
  for (const CUDAKernelCallExpr *launch : inventory.launches)
    if (const FunctionDecl *callee = launch->getDirectCallee())
      inventory.launchesOf.emplace(callee->getDefinition(), launch);
  addDeclarations(inventory, *context.getTranslationUnitDecl(), log);
  return inventory;
}

void forEachStatement(const FunctionDecl &function, llvm::function_ref<void(const Stmt &)> visit) {
  const auto enter = [](const Decl &) { return true; };
  Walker walker(enter, visit);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      if (initializer->isWritten())
        walker.TraverseStmt(initializer->getInit());
  walker.TraverseStmt(function.getBody());
}

unsigned startOfDeclaration(const SourceLog &log, unsigned token) {
  constexpr unsigned kLongestAttribute = 64;
  for (unsigned start = token - 1; start < token && token - start < kLongestAttribute; --start)
    if ((log.tokens[start].kind == tok::kw___attribute ||
         log.tokens[start].kind == tok::kw_alignas) &&
        log.closing(start + 1) + 1 == token)
      token = start;
  return token;
}

} // namespace cu2cpp
