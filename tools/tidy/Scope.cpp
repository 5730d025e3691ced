// A plugin that keeps clang-tidy's checks out of system headers. Version 19 runs every check on
// them and then discards the findings, which takes most of its time on this project.
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

namespace {

class LimitScope : public clang::ASTConsumer {
  void HandleTranslationUnit(clang::ASTContext &context) override {
    std::vector<clang::Decl *> own;
    // Precompiled headers are all system headers, so their declarations need not be loaded.
    for (clang::Decl *declaration : context.getTranslationUnitDecl()->noload_decls())
      if (declaration->getLocation().isValid() &&
          !context.getSourceManager().isInSystemHeader(declaration->getLocation()))
        own.push_back(declaration);
    context.setTraversalScope(own);
  }
};

class Plugin : public clang::PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &,
                                                        llvm::StringRef) override {
    return std::make_unique<LimitScope>();
  }
};

const clang::FrontendPluginRegistry::Add<Plugin> kRegistration("own-code", "Skip system headers");

} // namespace
