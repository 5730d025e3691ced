#include "Emit/Launches.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cu2cpp {
namespace {

struct LaunchTokens {
  TokenRange kernel;    ///< With the `<<<`.
  TokenRange closing;   ///< The `>>>`.
  TokenRange arguments; ///< With their parentheses.

  TokenRange name() const { return {kernel.first, kernel.last - 1}; }
};

std::optional<LaunchTokens> tokensOf(const CUDAKernelCallExpr &launch, const SourceLog &log) {
  const std::optional<TokenRange> whole = log.rangeOf(launch.getSourceRange());
  if (!whole)
    return std::nullopt;
  const unsigned open = log.next(whole->first, tok::lesslessless);
  unsigned arguments = open;
  while (arguments < whole->last && log.closing(arguments) != whole->last)
    arguments = log.closing(arguments) + 1;
  return {{{whole->first, open}, {arguments - 3, arguments - 1}, {arguments, whole->last}}};
}

/// A number, or a pointer to one. It can be spelt anywhere, and belongs to no namespace.
bool isFundamental(QualType type) {
  return type->isPointerType() ? isFundamental(type->getPointeeType()) : type->isBuiltinType();
}

/// Whether lookup finds the kernel by this name without the help of the arguments.
bool isFoundAlone(const CUDAKernelCallExpr &launch, const DeclRefExpr &name) {
  const Decl &first = *name.getFoundDecl()->getCanonicalDecl();
  return !name.hadMultipleCandidates() &&
         (name.hasQualifier() ||
          llvm::all_of(
              launch.arguments(),
              [](const Expr *one) { return isFundamental(one->IgnoreImplicit()->getType()); }) ||
          (first.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
           first.getASTContext().getSourceManager().isBeforeInTranslationUnit(first.getLocation(),
                                                                              name.getLocation())));
}

/// An expression for the kernel that is launched, made from the one that is `written`.
std::optional<std::string> kernelAsValue(const CUDAKernelCallExpr &launch, std::string written) {
  const FunctionDecl *kernel = launch.getDirectCallee();
  if (!kernel)
    return launch.getCallee()->IgnoreUnlessSpelledInSource()->getType()->isRecordType()
               ? std::nullopt
               : std::optional(written);
  const auto *name = dyn_cast<DeclRefExpr>(launch.getCallee()->IgnoreParenImpCasts());
  if (!name || !isFoundAlone(launch, *name) ||
      llvm::any_of(launch.arguments(), [](const Expr *one) { return one->isDefaultArgument(); }))
    return std::nullopt;
  if (!kernel->getPrimaryTemplate())
    return written;
  if (kernel->getPrimaryTemplate()->getTemplateParameters()->hasParameterPack())
    return std::nullopt;
  std::vector<std::string> deduced;
  for (const TemplateArgument &one :
       kernel->getTemplateSpecializationArgs()->asArray().drop_front(name->getNumTemplateArgs())) {
    if (one.getKind() != TemplateArgument::Type || !isFundamental(one.getAsType()))
      return std::nullopt;
    deduced.push_back(one.getAsType().getAsString(kernel->getASTContext().getPrintingPolicy()));
  }
  if (deduced.empty())
    return written;
  if (name->getNumTemplateArgs() > 0 && written.ends_with('>'))
    return written.insert(written.size() - 1, ", " + llvm::join(deduced, ", "));
  if (!name->hasExplicitTemplateArgs() && !written.ends_with(')'))
    return written + '<' + llvm::join(deduced, ", ") + '>';
  return std::nullopt;
}

} // namespace

void rewriteLaunch(const CUDAKernelCallExpr &launch, const SourceLog &log, Rewrite &edits) {
  const std::optional<LaunchTokens> tokens = tokensOf(launch, log);
  if (!tokens)
    return;
  edits.replace(tokens->kernel, "(cu2cpp::configure(");
  edits.replace(tokens->closing, "), " + Rewrite(log).printInline(tokens->name()));
  edits.wrap(tokens->arguments, "", ")");
}

void rewriteLaunchesAsCalls(ArrayRef<const CUDAKernelCallExpr *> launches, const SourceLog &log,
                            Rewrite &edits) {
  // One text must serve all the instantiations of a launch.
  std::map<TokenRange, std::set<std::optional<std::string>>> values;
  for (const CUDAKernelCallExpr *launch : launches)
    if (const auto tokens = tokensOf(*launch, log); tokens && !launch->isInstantiationDependent())
      values[tokens->kernel].insert(
          kernelAsValue(*launch, Rewrite(log, false).printResolved(tokens->name())));
  for (const CUDAKernelCallExpr *launch : launches) {
    const auto tokens = tokensOf(*launch, log);
    if (!tokens)
      continue;
    if (const auto &found = values[tokens->kernel]; found.size() == 1 && *found.begin()) {
      edits.replace(tokens->kernel, "cu2cpp::launch(" + **found.begin() + ", ");
      edits.replace(tokens->closing, ")");
    } else {
      rewriteLaunch(*launch, log, edits);
    }
  }
}

void rewriteNoinline(const SourceLog &log, Rewrite &edits) {
  for (unsigned i = 0; i < log.tokens.size(); ++i) {
    const bool inAttribute =
        i > 0 && (log.tokens[i - 1].kind == tok::l_paren || log.tokens[i - 1].kind == tok::comma ||
                  log.tokens[i - 1].kind == tok::coloncolon);
    if (log.tokens[i].spelling == "__noinline__" && !inAttribute)
      edits.replace({i, i}, "__attribute__((noinline))");
  }
}

} // namespace cu2cpp
