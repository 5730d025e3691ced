#include "Emit/Translator.h"

#include "Analysis/Calls.h"
#include "Analysis/Spaces.h"
#include "Emit/Checks.h"
#include "Emit/Classes.h"
#include "Emit/Convergence.h"
#include "Emit/DeviceCode.h"
#include "Emit/Format.h"
#include "Emit/Kernels.h"
#include "Emit/Launches.h"
#include "Emit/Variables.h"
#include "Emit/Views.h"
#include "Frontend/Dialect.h"
#include "Frontend/Guard.h"
#include "Rules/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// The -D and -U flags as directives, so that the output builds without them.
std::string definitionsFromFlags(const std::vector<std::string> &flags) {
  std::string result;
  for (StringRef flag : flags) {
    const bool defines = flag.consume_front("-D");
    if (!defines && !flag.consume_front("-U"))
      continue;
    const auto [head, value] = flag.split('\n').first.split('=');
    result += "#undef " + head.split('(').first.str() + '\n';
    if (defines)
      result += "#define " + head.str() + ' ' + (flag.contains('=') ? value.str() : "1") +
                (value.ends_with("\\") ? "\\\n\n" : "\n");
  }
  return result;
}

/// Whether a plain C++ file may hold its own copy of the function, under the same symbol.
bool mayBeDefinedElsewhere(const FunctionDecl &function) {
  const SourceManager &sources = function.getASTContext().getSourceManager();
  const FunctionTemplateDecl *generic = function.getDescribedFunctionTemplate();
  const auto isExplicit = [](const FunctionDecl *one) {
    return one->getTemplateSpecializationKind() > TSK_ImplicitInstantiation;
  };
  return (function.isInlined() || generic) && function.isExternallyVisible() &&
         !function.isExternC() && !sources.isInMainFile(function.getLocation()) &&
         !function.getFirstDecl()->getFriendObjectKind() && !isExplicit(&function) &&
         !(generic && llvm::any_of(generic->specializations(), isExplicit)) &&
         !(isa<CXXMethodDecl>(function) && cast<CXXMethodDecl>(function).getParent()->isLambda());
}

/// Translates one program.
class FileTranslator {
public:
  FileTranslator(View host, View device, const Preprocessor &preprocessor,
                 const TranslateOptions &options)
      : host_(host), device_(device), options_(options), views_(host, device), hostEdits_(host.log),
        deviceEdits_(device.log),
        context_{device.log, preprocessor, deviceEdits_, effects_, headers_, views_.unlikeHost(),
                 {}} {}

  /// The headers that the text needs go to `includes`.
  std::string run(std::string &includes) {
    for (const CUDAKernelCallExpr *launch : host_.inventory.launches)
      rewriteLaunch(*launch, host_.log, hostEdits_);
    rewriteNoinline(host_.log, hostEdits_);
    rewriteNoinline(device_.log, deviceEdits_);
    const std::string atEnd = rewriteGlobals(host_.inventory, host_.log, hostEdits_);
    rewriteGlobals(device_.inventory, device_.log, deviceEdits_);
    for (const auto &[start, function] : device_.inventory.functions)
      if (spaceOf(*function.written) != FunctionSpace::Host)
        translateFunction(function);
    tagRewrittenFunctions();
    openClasses(context_.opened, host_, hostEdits_);
    openClasses(context_.opened, device_, deviceEdits_);
    views_.merge(hostEdits_, deviceEdits_);
    for (const std::string &header : headers_) {
      const std::string line = "#include <" + header + ">\n";
      includes += header.starts_with("cu2cpp/lowered")
                      ? loweredGuard(context_.preprocessor) + line + "#endif\n"
                      : line;
    }
    return hostEdits_.printFile() + atEnd;
  }

private:
  /// The body, with a constructor's initialisers.
  static TokenRange codeOf(const FunctionText &function, const SourceLog &log) {
    TokenRange range = function.body;
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function.written))
      for (const CXXCtorInitializer *initializer : constructor->inits())
        if (const auto start = log.indexOf(initializer->getSourceRange().getBegin());
            start && initializer->isWritten())
          range.first = std::min(range.first, *start);
    return range;
  }

  /// With its template head, if it has one.
  static unsigned startOf(const FunctionText &function, const SourceLog &log) {
    const Decl *generic = function.written->getDescribedFunctionTemplate();
    return log.indexOf((generic ? generic : function.written)->getBeginLoc())
        .value_or(function.body.first);
  }

  /// The names that the body takes from the declaration, which two arms of an #if may not share.
  static std::string headOf(const FunctionText &function) {
    std::string names;
    if (const FunctionTemplateDecl *generic = function.written->getDescribedFunctionTemplate())
      for (const NamedDecl *parameter : *generic->getTemplateParameters())
        names += parameter->getNameAsString() + ',';
    for (const ParmVarDecl *parameter : function.written->parameters())
      names += parameter->getNameAsString() + ',';
    return names;
  }

  std::string deviceText(TokenRange range) const {
    return deviceEdits_.printResolved(range, views_.unstableMacros());
  }

  void translateFunction(const FunctionText &function) {
    workingOn(*device_.log.sources, function.written->getLocation());
    rewriteDeviceCode(function, context_);
    addConvergenceMarks(function, context_);
    if (!options_.sanitize.empty())
      addChecks(function, context_);
    const FunctionText *onHost = views_.onHost(function);
    const FunctionSpace space = spaceOf(*function.written);
    if (space == FunctionSpace::Kernel) {
      Rewrite &edits = onHost ? hostEdits_ : deviceEdits_;
      const FunctionText &stub = onHost ? *onHost : function;
      edits.replace(stub.body, kernelBody(function, deviceText(function.body), stub,
                                          onHost ? host_.log : device_.log, edits,
                                          device_.inventory, context_, options_));
    } else if (onHost && space == FunctionSpace::Device &&
               spaceOf(*onHost->written) == FunctionSpace::Device) {
      const bool sameHead = headOf(function) == headOf(*onHost);
      const auto extent = [&](const FunctionText &one, const SourceLog &log) {
        return sameHead ? codeOf(one, log) : TokenRange{startOf(one, log), one.body.last};
      };
      const TokenRange code = extent(function, device_.log), replaced = extent(*onHost, host_.log);
      const SourceLocation start = device_.log.tokens[code.first].location;
      const bool moved =
          device_.log.spanOf(code.first).begin != host_.log.spanOf(replaced.first).begin;
      hostEdits_.replace(replaced, (moved ? lineDirective(*device_.log.sources, start) : "") +
                                       deviceText(code));
    } else if (onHost) {
      addDeviceBody(function, *onHost);
    }
  }

  /// Gives a __host__ __device__ function two bodies, if the device's is not the host's.
  void addDeviceBody(const FunctionText &function, const FunctionText &onHost) {
    if (!deviceEdits_.touches(function.body) && views_.agree(onHost, function))
      return;
    const TokenRange deviceCode = codeOf(function, device_.log),
                     hostCode = codeOf(onHost, host_.log);
    if (headOf(function) != headOf(onHost) ||
        Rewrite(device_.log).printInline({deviceCode.first, function.body.first}) !=
            Rewrite(host_.log).printInline({hostCode.first, onHost.body.first}))
      report(function.written->getASTContext().getDiagnostics(), function.written->getLocation(),
             Diag::Unsupported)
          << "parameter names or member initialisers that depend on __CUDA_ARCH__ are not "
             "supported by cu2cpp";
    renameLabels(function, context_);
    const auto lineOf = [](const FunctionText &one) {
      return lineDirective(one.written->getASTContext().getSourceManager(),
                           one.written->getBody()->getBeginLoc());
    };
    hostEdits_.wrap(onHost.body,
                    "{ if (cu2cpp::onDevice())" + lineOf(function) + deviceText(function.body) +
                        " else" + lineOf(onHost),
                    " }");
    rewritten_.insert(function.instances.begin(), function.instances.end());
  }

  /// Keeps the linker from taking a plain C++ file's copy of a header's function, which has only
  /// the host's body, in place of ours. That holds for the callers of such a function too.
  void tagRewrittenFunctions() {
    std::vector<const FunctionText *> candidates;
    for (const auto &[start, function] : device_.inventory.functions)
      if (spaceOf(*function.written) == FunctionSpace::HostDevice && views_.onHost(function))
        candidates.push_back(&function);
    const auto reachesRewritten = [&](const FunctionDecl *instance) {
      return rewritten_.contains(instance) ||
             llvm::any_of(callsIn(*instance), [&](const Call &call) {
               return call.callee && rewritten_.contains(call.callee->getDefinition());
             });
    };
    for (size_t left = 0; left != candidates.size() && !rewritten_.empty();) {
      left = candidates.size();
      std::erase_if(candidates, [&](const FunctionText *function) {
        if (llvm::none_of(function->instances, reachesRewritten))
          return false;
        rewritten_.insert(function->instances.begin(), function->instances.end());
        const FunctionDecl &written = *views_.onHost(*function)->written;
        if (const auto start = host_.log.indexOf(written.getFirstDecl()->getInnerLocStart());
            start && mayBeDefinedElsewhere(written))
          hostEdits_.wrap({*start, *start}, "CU2CPP_OWN_SYMBOL ", "");
        return true;
      });
    }
  }

  View host_, device_;
  const TranslateOptions &options_;
  ViewPair views_;
  Rewrite hostEdits_, deviceEdits_;
  EffectAnalysis effects_;
  std::set<std::string> headers_;
  DeviceContext context_;
  std::set<const FunctionDecl *> rewritten_;
};

} // namespace

struct Translator::State {
  ParseOptions parsing;
  TranslateOptions options;
  SourceLog host, device;
};

Translator::Translator(ParseOptions parsing, TranslateOptions options)
    : state_(std::make_unique<State>()) {
  state_->parsing = std::move(parsing);
  state_->options = std::move(options);
  state_->options.fibersOnly = state_->options.fibersOnly || !state_->options.sanitize.empty();
}

Translator::~Translator() = default;

ParseObserver Translator::observer() {
  return [this](Side side, Preprocessor &preprocessor) {
    (side == Side::Host ? state_->host : state_->device)
        .attach(preprocessor, state_->parsing.toolkitInclude);
  };
}

std::string Translator::translate(const Program &program) {
  state_->host.finish();
  const Inventory onHost = takeInventory(program.host->context(), state_->host);
  const View host{state_->host, onHost};
  std::string includes = formatDirective() + "\n#include <cu2cpp/prelude.h>\n", text;
  if (!state_->options.sanitize.empty())
    includes += checkingPrelude(state_->options.sanitize);
  if (program.device == program.host) {
    text = FileTranslator(host, host, program.host->preprocessor(), state_->options).run(includes);
  } else {
    state_->device.finish();
    const Inventory onDevice = takeInventory(program.device->context(), state_->device);
    text = FileTranslator(host, {state_->device, onDevice}, program.host->preprocessor(),
                          state_->options)
               .run(includes);
  }
  for (const ClassTemplateDecl *legacy : legacyTemplates(program.device->context()))
    if (!legacy->specializations().empty())
      includes += "using cu2cpp::legacy::" + legacy->getName().str() + ";\n";
  return "// Translated from CUDA by cu2cpp. Build with: c++ -O3 FILE $(pkg-config --cflags --libs "
         "cu2cpp)\n" +
         definitionsFromFlags(state_->parsing.flags) + includes + tidyLineDirectives(text);
}

} // namespace cu2cpp
