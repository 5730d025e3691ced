// Makes Clang accept the CUDA that nvcc does, where no flag can.
#include "Frontend/Dialect.h"

#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/SemaConsumer.h"

namespace cu2cpp {
namespace {

using namespace clang;

bool isKernel(const FunctionDecl *function) {
  return function && function->hasAttr<CUDAGlobalAttr>();
}

/// The attribute cu2cpp_static, which __shared__ brings: a local variable with it is static, so
/// that a lambda may name it without a capture.
class StaticAttribute : public ParsedAttrInfo {
public:
  StaticAttribute() {
    static constexpr Spelling kSpelling = {ParsedAttr::AS_GNU, "cu2cpp_static"};
    Spellings = kSpelling;
  }

  AttrHandling handleDeclAttribute(Sema &, Decl *declaration, const ParsedAttr &) const override {
    auto *variable = dyn_cast<VarDecl>(declaration);
    RecordDecl *record = variable ? variable->getType()->getAsRecordDecl() : nullptr;
    if (record && variable->getDeclName().isEmpty() &&
        !isa<DecompositionDecl, ParmVarDecl>(variable)) {
      // For nvcc an anonymous union declares no variable, so the qualifier is an idle one on a
      // type.
      for (AnnotateAttr *qualifier : variable->specific_attrs<AnnotateAttr>())
        record->addAttr(qualifier);
      variable->dropAttr<AnnotateAttr>();
    } else if (variable && variable->isLocalVarDecl() && variable->getStorageClass() == SC_None) {
      variable->setStorageClass(SC_Static);
    }
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<StaticAttribute> kStaticAttribute("cu2cpp_static", "");

/// Gives two kinds of unknown name a meaning. One before <<< means the kernels of that name in any
/// namespace, in place of argument-dependent lookup, which Clang tries only before a parenthesis.
/// One before < may be a template that older toolkits had.
class NameFinder : public ExternalSemaSource {
public:
  bool LookupUnqualified(LookupResult &result, Scope *) override {
    ASTContext &context = result.getSema().getASTContext();
    if (result.isForRedeclaration() || result.getLookupKind() != Sema::LookupOrdinaryName)
      return false;
    if (precedes(result.getNameLoc(), tok::lesslessless, context))
      addKernels(*context.getTranslationUnitDecl(), result);
    else if (precedes(result.getNameLoc(), tok::less, context))
      for (ClassTemplateDecl *legacy : legacyTemplates(context))
        if (legacy->getDeclName() == result.getLookupName())
          result.addDecl(legacy);
    result.resolveKind();
    return !result.empty();
  }

private:
  static bool precedes(SourceLocation name, tok::TokenKind kind, const ASTContext &context) {
    const SourceManager &sources = context.getSourceManager();
    while (sources.isMacroArgExpansion(name))
      name = sources.getImmediateExpansionRange(name).getBegin();
    const std::optional<Token> next =
        name.isValid()
            ? Lexer::findNextToken(sources.getSpellingLoc(name), sources, context.getLangOpts())
            : std::nullopt;
    return next && next->is(kind);
  }

  static void addKernels(const DeclContext &scope, LookupResult &result) {
    for (Decl *declaration : scope.decls())
      if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
        addKernels(*cast<DeclContext>(declaration), result);
      else if (isKernel(declaration->getAsFunction()) &&
               cast<NamedDecl>(declaration)->getDeclName() == result.getLookupName())
        result.addDecl(cast<NamedDecl>(declaration));
  }
};

/// A library's templates may call the user's code, and the rules ask whether constructors and
/// destructors are empty. No other body in a library matters to them.
bool isIrrelevantToRules(const Decl &function) {
  return !function.isTemplated() && !function.getAsFunction()->isTemplateInstantiation() &&
         !isa<CXXConstructorDecl, CXXDestructorDecl>(function) &&
         function.getASTContext().getSourceManager().isInSystemHeader(function.getLocation());
}

/// Lets a kernel launch a template or overloaded kernel. Overload resolution drops every kernel
/// from the candidates inside another kernel, unless that one is marked as compiler-generated. So
/// kernels carry the mark while the file is parsed.
class Consumer : public SemaConsumer, public ASTMutationListener {
public:
  explicit Consumer(bool checkOnly) : checkOnly_(checkOnly) {}

  void InitializeSema(Sema &sema) override { sema.addExternalSource(finder_.get()); }
  ASTMutationListener *GetASTMutationListener() override { return this; }

  /// The only hook that runs just before a body is parsed.
  bool shouldSkipFunctionBody(Decl *declaration) override {
    mark(declaration->getAsFunction());
    return checkOnly_ && isIrrelevantToRules(*declaration);
  }

  /// Runs when an instance is first used, before its body is made.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *instance) override { mark(instance); }

  /// Every instance inherits the mark of its pattern, so it must lose it again.
  using ASTMutationListener::AddedCXXTemplateSpecialization;
  void AddedCXXTemplateSpecialization(const FunctionTemplateDecl *pattern,
                                      const FunctionDecl *instance) override {
    if (isKernel(pattern->getTemplatedDecl()))
      marked_.push_back(const_cast<FunctionDecl *>(instance));
  }

  void HandleTranslationUnit(ASTContext &) override {
    for (FunctionDecl *kernel : marked_)
      kernel->setImplicit(false);
  }

private:
  void mark(FunctionDecl *function) {
    if (!isKernel(function) || function->isCXXClassMember())
      return;
    function->setImplicit();
    marked_.push_back(function);
  }

  bool checkOnly_;
  IntrusiveRefCntPtr<NameFinder> finder_ = llvm::makeIntrusiveRefCnt<NameFinder>();
  std::vector<FunctionDecl *> marked_;
};

/// nvcc lets `#pragma unroll` stand anywhere, and the passes decide for themselves what to unroll.
/// With its first word taken away, Clang sees a pragma that it does not know.
class UnrollPragmas : public PPCallbacks {
public:
  explicit UnrollPragmas(Preprocessor &preprocessor) : preprocessor_(preprocessor) {}

  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
    auto *lexer = static_cast<Lexer *>(preprocessor_.getCurrentLexer());
    if (!lexer)
      return;
    const StringRef rest =
        StringRef(lexer->getBufferLocation(), lexer->getBuffer().end() - lexer->getBufferLocation())
            .ltrim(" \t");
    if (Token word; rest.starts_with("unroll") || rest.starts_with("nounroll"))
      preprocessor_.LexUnexpandedToken(word);
  }

private:
  Preprocessor &preprocessor_;
};

/// Errors after which Clang keeps the construct in the tree, for others to judge: inline PTX,
/// which it takes for the host's assembly, and what our rules cover.
constexpr std::array<unsigned, 8> kIgnoredErrors = {
    diag::err_asm_invalid_output_constraint, diag::err_asm_invalid_input_constraint,
    diag::err_asm_invalid_output_size,       diag::err_asm_invalid_escape,
    diag::err_asm_invalid_operand_number,    diag::err_asm_unknown_register_name,
    diag::err_cuda_device_exceptions,        diag::err_cuda_vla};

} // namespace

std::vector<ClassTemplateDecl *> legacyTemplates(ASTContext &context) {
  const DeclContext *scope = context.getTranslationUnitDecl();
  for (const char *name : {"cu2cpp", "legacy"})
    if (!(scope = scope->lookup(&context.Idents.get(name)).find_first<NamespaceDecl>()))
      return {};
  std::vector<ClassTemplateDecl *> templates;
  for (Decl *declaration : scope->decls())
    if (auto *generic = dyn_cast<ClassTemplateDecl>(declaration))
      templates.push_back(generic);
  return templates;
}

std::unique_ptr<ASTConsumer> adoptNvccDialect(CompilerInstance &compiler, bool checkOnly) {
  for (const unsigned id : kIgnoredErrors)
    compiler.getDiagnostics().setSeverity(id, diag::Severity::Ignored, {});
  compiler.getPreprocessor().addPPCallbacks(
      std::make_unique<UnrollPragmas>(compiler.getPreprocessor()));
  compiler.getFrontendOpts().SkipFunctionBodies = true; // Only those that the consumer picks.
  return std::make_unique<Consumer>(checkOnly);
}

} // namespace cu2cpp
