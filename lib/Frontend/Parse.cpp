// Runs Clang over a file and keeps the result alive.
#include "Frontend/Parse.h"

#include "Frontend/Flags.h"
#include "Frontend/SourceFiles.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"

#include <algorithm>

namespace cu2cpp {
namespace {

/// Lets a kernel launch a template or overloaded kernel. Overload resolution drops every kernel
/// from the candidates inside another kernel, unless that one is marked as compiler-generated. So
/// kernels carry the mark while the file is parsed.
class DeviceLaunchEnabler : public clang::ASTConsumer, public clang::ASTMutationListener {
public:
  /// The only hook that runs just before a body is parsed.
  bool shouldSkipFunctionBody(clang::Decl *declaration) override {
    mark(declaration->getAsFunction());
    return false;
  }

  /// Runs when an instance is first used, before its body is made.
  void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl *instance) override {
    mark(instance);
  }

  /// Every instance inherits the mark of its pattern, so it must lose it again.
  using ASTMutationListener::AddedCXXTemplateSpecialization;
  void AddedCXXTemplateSpecialization(const clang::FunctionTemplateDecl *pattern,
                                      const clang::FunctionDecl *instance) override {
    if (pattern->getTemplatedDecl()->hasAttr<clang::CUDAGlobalAttr>())
      marked_.push_back(const_cast<clang::FunctionDecl *>(instance));
  }

  void HandleTranslationUnit(clang::ASTContext &) override {
    for (clang::FunctionDecl *kernel : marked_)
      kernel->setImplicit(false);
  }

  clang::ASTMutationListener *GetASTMutationListener() override { return this; }

private:
  void mark(clang::FunctionDecl *function) {
    if (!function || !function->hasAttr<clang::CUDAGlobalAttr>() || function->isCXXClassMember())
      return;
    function->setImplicit();
    marked_.push_back(function);
  }

  std::vector<clang::FunctionDecl *> marked_;
};

class ParseAction : public clang::ASTFrontendAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &,
                                                        llvm::StringRef) override {
    return std::make_unique<DeviceLaunchEnabler>();
  }
};

/// Clang judges inline PTX as the host's assembly. After each of these errors it still keeps the
/// statement; lib/Ptx checks the device's, and the host compiler the host's.
void acceptInlinePtx(clang::DiagnosticsEngine &diagnostics) {
  namespace diag = clang::diag;
  for (unsigned id : {diag::err_asm_invalid_output_constraint,
                      diag::err_asm_invalid_input_constraint, diag::err_asm_invalid_output_size})
    diagnostics.setSeverity(id, diag::Severity::Ignored, {});
  for (unsigned id : {diag::err_asm_invalid_escape, diag::err_asm_invalid_operand_number})
    diagnostics.setSeverity(id, diag::Severity::Ignored, {});
}

class ParsedUnit : public Unit {
public:
  ParsedUnit() = default;
  ParsedUnit(const ParsedUnit &) = delete;
  ParsedUnit &operator=(const ParsedUnit &) = delete;
  ~ParsedUnit() override {
    if (started_)
      action_.EndSourceFile();
  }

  /// Returns whether there is a tree, with or without errors.
  bool parse(const ParseOptions &options, Side side,
             const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &files,
             clang::DiagnosticConsumer &consumer, const ParseObserver &observe) {
    const std::vector<std::string> command = clangCommand(options, side);
    std::vector<const char *> words;
    words.reserve(command.size());
    for (const std::string &word : command)
      words.push_back(word.c_str());
    clang::CreateInvocationOptions creation;
    creation.Diags = new clang::DiagnosticsEngine(new clang::DiagnosticIDs,
                                                  new clang::DiagnosticOptions, &consumer, false);
    creation.Diags->setIgnoreAllWarnings(true);
    std::shared_ptr<clang::CompilerInvocation> invocation = createInvocation(words, creation);
    if (!invocation || creation.Diags->hasErrorOccurred())
      return false;
    invocation->getFrontendOpts().DisableFree = false;
    invocation->getFrontendOpts().SkipFunctionBodies = true; // Asks the consumer, which declines.

    compiler_.setInvocation(std::move(invocation));
#if LLVM_VERSION_MAJOR >= 20
    compiler_.createDiagnostics(*files, &consumer, false);
#else
    compiler_.createDiagnostics(&consumer, false);
#endif
    acceptInlinePtx(compiler_.getDiagnostics());
    compiler_.createFileManager(files);
    started_ = compiler_.createTarget() &&
               action_.BeginSourceFile(compiler_, compiler_.getFrontendOpts().Inputs.front());
    if (!started_)
      return false;
    if (observe)
      observe(side, compiler_.getPreprocessor());
    llvm::cantFail(action_.Execute());
    return true;
  }

  clang::ASTContext &context() const override { return compiler_.getASTContext(); }
  clang::Preprocessor &preprocessor() const override { return compiler_.getPreprocessor(); }
  clang::DiagnosticsEngine &diagnostics() const override { return compiler_.getDiagnostics(); }

private:
  clang::CompilerInstance compiler_;
  ParseAction action_;
  bool started_ = false;
};

/// Calls `visit` for each time that a file was entered, in order.
void forEachFile(const Unit &unit,
                 llvm::function_ref<void(const clang::SrcMgr::FileInfo &)> visit) {
  const clang::SourceManager &sources = unit.preprocessor().getSourceManager();
  for (unsigned i = 0; i < sources.local_sloc_entry_size(); ++i) {
    const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(i);
    if (entry.isFile() && entry.getFile().getContentCache().OrigEntry)
      visit(entry.getFile());
  }
}

bool needsDeviceView(const Unit &host, const ParseOptions &options) {
  const auto mentionsArch = [](llvm::StringRef text) { return text.contains("__CUDA_ARCH__"); };
  bool mentioned = std::ranges::any_of(options.flags, mentionsArch);
  forEachFile(host, [&](const clang::SrcMgr::FileInfo &file) {
    const bool isLibrary =
        clang::SrcMgr::isSystem(file.getFileCharacteristic()) &&
        (file.getName().starts_with(options.toolkitInclude) ||
         file.getName().starts_with("/usr/include/") || file.getName().starts_with("/usr/lib/") ||
         file.getName().starts_with(CU2CPP_CLANG_RESOURCE_DIR));
    if (!mentioned && !isLibrary)
      mentioned = mentionsArch(file.getContentCache().getBufferDataIfLoaded().value_or(""));
  });
  return mentioned;
}

} // namespace

Program parse(const ParseOptions &options, clang::DiagnosticConsumer &consumer,
              const ParseObserver &observe) {
  const auto files = openSourceFiles(options.unsavedFiles);
  const auto parseView = [&](Side side) -> std::shared_ptr<Unit> {
    auto unit = std::make_shared<ParsedUnit>();
    return unit->parse(options, side, files, consumer, observe) ? unit : nullptr;
  };
  Program program;
  program.device = program.host = parseView(Side::Host);
  if (program.host && !program.host->diagnostics().hasFatalErrorOccurred() &&
      needsDeviceView(*program.host, options))
    program.device = parseView(Side::Device);
  return program;
}

std::vector<std::string> filesRead(const Program &program) {
  llvm::SetVector<llvm::StringRef> names;
  for (const auto &unit : {program.host, program.device})
    forEachFile(*unit, [&](const clang::SrcMgr::FileInfo &file) { names.insert(file.getName()); });
  return {names.begin(), names.end()};
}

} // namespace cu2cpp
