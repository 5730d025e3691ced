// Runs Clang over a file and keeps the result alive.
#include "Frontend/Parse.h"

#include "Frontend/CrashRecovery.h"
#include "Frontend/Dialect.h"
#include "Frontend/Flags.h"
#include "Frontend/HostView.h"
#include "Frontend/Limits.h"
#include "Frontend/Precompile.h"
#include "Frontend/Repairs.h"
#include "Frontend/SourceFiles.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#if LLVM_VERSION_MAJOR >= 22
#include "clang/Driver/CreateInvocationFromArgs.h"
#endif

#include <algorithm>

namespace cu2cpp {
namespace {

class ParseAction : public clang::ASTFrontendAction {
public:
  explicit ParseAction(bool checkOnly) : checkOnly_(checkOnly) {}

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    return adoptNvccDialect(compiler, checkOnly_);
  }

  bool checkOnly_;
};

class PrecompileAction : public clang::GeneratePCHAction {
public:
  explicit PrecompileAction(std::string output) : output_(std::move(output)) {}

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef input) override {
    compiler.getFrontendOpts().OutputFile = output_;
    compiler.getLangOpts().PCHInstantiateTemplates = true; // Or else each later parse would.
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(adoptNvccDialect(compiler, false));
    consumers.push_back(GeneratePCHAction::CreateASTConsumer(compiler, input));
    return consumers.back() ? std::make_unique<clang::MultiplexConsumer>(std::move(consumers))
                            : nullptr;
  }

  std::string output_;
};

/// Stops macros that grow without bounds.
class ExpansionCounter : public clang::PPCallbacks {
  void MacroExpands(const clang::Token &, const clang::MacroDefinition &, clang::SourceRange,
                    const clang::MacroArgs *) override {
    if (++count_ > kMaxMacroExpansions)
      giveUp("macros are expanded more than " + std::to_string(kMaxMacroExpansions) + " times");
  }

  size_t count_ = 0;
};

void preprocess(clang::Preprocessor &preprocessor) {
  preprocessor.EnterMainSourceFile();
  preprocessor.LexTokensUntilEOF();
}

class ParsedUnit : public Unit {
public:
  ParsedUnit(std::shared_ptr<Repairer> repairer, std::unique_ptr<clang::FrontendAction> action)
      : repairer_(std::move(repairer)), action_(std::move(action)) {}
  ParsedUnit(const ParsedUnit &) = delete;
  ParsedUnit &operator=(const ParsedUnit &) = delete;
  ~ParsedUnit() override {
    workingOnNothing();
    if (started_)
      action_->EndSourceFile();
  }

  /// Returns whether there is a tree, with or without errors.
  bool parse(const ParseOptions &options, Side side,
             const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &files,
             const ParseObserver &observe) {
    clang::DiagnosticConsumer &consumer = *repairer_;
    const std::vector<std::string> command = clangCommand(options, side);
    std::vector<const char *> words;
    words.reserve(command.size());
    for (const std::string &word : command)
      words.push_back(word.c_str());
#if LLVM_VERSION_MAJOR >= 21
    clang::DiagnosticOptions defaults;
#else
    auto *defaults = new clang::DiagnosticOptions; // The engine owns it.
#endif
    clang::CreateInvocationOptions creation;
    creation.Diags =
        new clang::DiagnosticsEngine(new clang::DiagnosticIDs, defaults, &consumer, false);
    creation.Diags->setIgnoreAllWarnings(true);
    std::shared_ptr<clang::CompilerInvocation> invocation = createInvocation(words, creation);
    if (!invocation || creation.Diags->hasErrorOccurred())
      return false;
    invocation->getFrontendOpts().DisableFree = false;
    // With a GPU as its second target, Clang would prefer its built-in __syncthreads to ours.
    invocation->getFrontendOpts().AuxTriple.clear();

#if LLVM_VERSION_MAJOR >= 22
    compiler_.getInvocation() = *invocation;
    compiler_.setVirtualFileSystem(files);
    compiler_.createDiagnostics(&consumer, false);
    compiler_.createFileManager();
#elif LLVM_VERSION_MAJOR >= 20
    compiler_.getInvocation() = *invocation;
    compiler_.createDiagnostics(*files, &consumer, false);
    compiler_.createFileManager(files);
#else
    compiler_.setInvocation(std::move(invocation));
    compiler_.createDiagnostics(&consumer, false);
    compiler_.createFileManager(files);
#endif
    started_ = compiler_.createTarget() &&
               action_->BeginSourceFile(compiler_, compiler_.getFrontendOpts().Inputs.front());
    if (!started_)
      return false;
    compiler_.getPreprocessor().addPPCallbacks(std::make_unique<ExpansionCounter>());
    workingOn(compiler_.getPreprocessor());
    if (observe)
      observe(side, compiler_.getPreprocessor());
    repairer_->startParse(compiler_, side);
    if (options.preprocessOnly)
      preprocess(compiler_.getPreprocessor());
    else
      llvm::cantFail(action_->Execute());
    repairer_->finishParse();
    return true;
  }

  clang::ASTContext &context() const override { return compiler_.getASTContext(); }
  clang::Preprocessor &preprocessor() const override { return compiler_.getPreprocessor(); }
  clang::DiagnosticsEngine &diagnostics() const override { return compiler_.getDiagnostics(); }

private:
  std::shared_ptr<Repairer> repairer_;
  clang::CompilerInstance compiler_;
  std::unique_ptr<clang::FrontendAction> action_;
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
  const auto mentionsArch = [](llvm::StringRef text) {
    // The others start the conditions of <nv/target>.
    return llvm::any_of(std::array{"__CUDA_ARCH__", "NV_IS_", "NV_PROVIDES_", "NV_TARGET_"},
                        [&](const char *word) { return text.contains(word); });
  };
  bool mentioned = std::ranges::any_of(options.flags, mentionsArch);
  forEachFile(host, [&](const clang::SrcMgr::FileInfo &file) {
    const bool isLibrary =
        clang::SrcMgr::isSystem(file.getFileCharacteristic()) &&
        (file.getName().starts_with(options.toolkitInclude) || isOfTheSystem(file.getName()));
    if (!mentioned && !isLibrary)
      mentioned = mentionsArch(file.getContentCache().getBufferDataIfLoaded().value_or(""));
  });
  return mentioned;
}

Program parseViews(const ParseOptions &options, const RepairedFiles &repaired,
                   const std::shared_ptr<Repairer> &repairer, const ParseObserver &observe,
                   bool isLast, bool hostOnly) {
  const auto files = openSourceFiles(options, repaired);
  const auto parseView = [&](Side side) -> std::shared_ptr<Unit> {
    auto unit =
        std::make_shared<ParsedUnit>(repairer, std::make_unique<ParseAction>(options.checkOnly));
    return unit->parse(options, side, files, observe) ? unit : nullptr;
  };
  Program program;
  program.device = program.host = parseView(Side::Host);
  // The device's view would most likely only ask for the same repairs.
  if (hostOnly || (repairer->hasEdits() && !isLast))
    return program;
  if (program.host && !program.host->diagnostics().hasFatalErrorOccurred() &&
      needsDeviceView(*program.host, options))
    program.device = parseView(Side::Device);
  return program;
}

Program parseAndRepair(const ParseOptions &options, clang::DiagnosticConsumer &consumer,
                       const ParseObserver &observe, bool hostOnly) {
  // One error can hide another, or the limit on errors can.
  constexpr unsigned kMostRepairs = 6;
  const auto repairer = std::make_shared<Repairer>(consumer, options.toolkitInclude);
  RepairedFiles repaired;
  for (unsigned repairs = 0;; ++repairs) {
    Program program =
        parseViews(options, repaired, repairer, observe, repairs == kMostRepairs, hostOnly);
    if (repairs == kMostRepairs || !repairer->repair(repaired))
      return program;
    consumer.clear();
  }
}

} // namespace

Program parse(const ParseOptions &options, clang::DiagnosticConsumer &consumer,
              const ParseObserver &observe) {
  return parseAndRepair(options, consumer, observe, false);
}

std::shared_ptr<Unit> parseHostView(const ParseOptions &options,
                                    clang::DiagnosticConsumer &consumer,
                                    const ParseObserver &observe) {
  return parseAndRepair(options, consumer, observe, true).host;
}

void precompile(const ParseOptions &options, const std::string &output,
                clang::DiagnosticConsumer &consumer) {
  // Nothing is repaired, since the compiler will read the headers as they are.
  ParsedUnit(std::make_shared<Repairer>(consumer, options.toolkitInclude),
             std::make_unique<PrecompileAction>(output))
      .parse(options, Side::Host, openSourceFiles(options, {}), nullptr);
}

std::vector<std::string> filesRead(const Program &program) {
  llvm::SetVector<llvm::StringRef> names;
  for (const auto &unit : {program.host, program.device})
    forEachFile(*unit, [&](const clang::SrcMgr::FileInfo &file) { names.insert(file.getName()); });
  return {names.begin(), names.end()};
}

} // namespace cu2cpp
