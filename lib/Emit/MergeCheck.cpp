// A declaration can take effect where nothing names it: through a conversion, a trait, a failed
// substitution or a library's template. So Clang decides. It parses a side's function bodies among
// the merged declarations, and all that they depend on must resolve as in that side's own view.
#include "Emit/MergeCheck.h"

#include "Emit/Resolutions.h"
#include "Frontend/HostView.h"
#include "Lift/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/Diagnostic.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// The body, with a constructor's initialisers and their colon.
TokenRange definitionOf(const FunctionText &function, const SourceLog &log) {
  const TokenRange code = codeOf(function, log);
  return {code.first - unsigned(code != function.body), code.last};
}

/// As in the output, the constants in `unlikeHost` become literals.
void useDeviceBodies(const ViewPair &views, const std::set<const Decl *> &unlikeHost,
                     Rewrite &hostEdits, Rewrite &deviceEdits) {
  const View host = views.host(), device = views.device();
  for (const FunctionText &function : llvm::make_second_range(device.inventory.functions)) {
    forEachStatement(*function.written, [&](const Stmt &node) {
      const auto *name = dyn_cast<DeclRefExpr>(&node);
      if (!name || !unlikeHost.contains(name->getDecl()))
        return;
      const auto literal = Names(function.written->getASTContext()).literalFor(*name);
      if (const auto range = device.log.rangeOf(name->getSourceRange()); range && literal)
        deviceEdits.replace(*range, *literal);
    });
    const FunctionText *onHost = views.onHost(function);
    if (!onHost ||
        (views.agree(*onHost, function) && !deviceEdits.touches(codeOf(function, device.log))))
      continue;
    const bool sharesHead = parameterNames(function) == parameterNames(*onHost);
    const auto extent = [&](const FunctionText &one, const SourceLog &log) {
      const Decl *generic = one.written->getDescribedFunctionTemplate();
      return sharesHead ? definitionOf(one, log)
                        : extentOf(*(generic ? generic : one.written), log);
    };
    const TokenRange code = extent(function, device.log);
    hostEdits.replace(extent(*onHost, host.log),
                      lineDirective(*device.log.sources, device.log.tokens[code.first].location) +
                          deviceEdits.printResolved(code, views.unstableMacros()));
  }
}

/// The merged view as CUDA, with the function bodies of one side.
std::string mergedText(Side side, const ViewPair &views, const Differences &differences) {
  Rewrite hostEdits(views.host().log), deviceEdits(views.device().log);
  if (side == Side::Device)
    useDeviceBodies(views, differences.unlikeHost, hostEdits, deviceEdits);
  views.merge(hostEdits, deviceEdits);
  return tidyLineDirectives(hostEdits.printFile());
}

/// Parses `text` in the place of the input. Gives nothing if Clang could not finish.
std::optional<Definitions> definitionsInText(std::string text, ParseOptions parsing,
                                             const llvm::StringSet<> &literals) {
  SmallString<0> path(parsing.input);
  if (llvm::sys::fs::make_absolute(path))
    return std::nullopt;
  parsing.unsavedFiles[path.str().str()] = std::move(text);
  // The text has taken these files in.
  std::erase_if(parsing.flags, [](StringRef flag) { return flag.starts_with("-include"); });
  // An error matters only in the side's own code, and there it changes what that resolves to.
  IgnoringDiagConsumer errors;
  SourceLog log;
  const std::shared_ptr<Unit> unit =
      parseHostView(parsing, errors, [&](Side, Preprocessor &preprocessor) {
        preprocessor.getDiagnostics().setErrorLimit(0);
        log.attach(preprocessor, parsing.toolkitInclude);
      });
  if (!unit || unit->diagnostics().hasFatalErrorOccurred())
    return std::nullopt;
  log.finish();
  return definitionsIn({log, takeInventory(unit->context(), log)}, std::nullopt, literals);
}

/// For the error's note: the declaration that the changed meaning names, or else one of a class
/// that it names, or else the first.
const NamedDecl *likeliestCause(ArrayRef<const NamedDecl *> lacking, StringRef meaning) {
  const auto isNamed = [&](const NamedDecl *decl) {
    return decl && (decl->getIdentifier() ? llvm::is_contained(wordsOf(meaning), decl->getName())
                                          : meaning.contains(decl->getNameAsString()));
  };
  return *std::ranges::max_element(lacking, {}, [&](const NamedDecl *decl) {
    return std::pair(isNamed(decl), isNamed(dyn_cast<RecordDecl>(decl->getDeclContext())));
  });
}

std::optional<Conflict> checkSide(Side side, const ViewPair &views, const Differences &differences,
                                  const ParseOptions &parsing) {
  const bool isDevice = side == Side::Device;
  const View own = isDevice ? views.device() : views.host();
  const auto &lacking = isDevice ? differences.onlyOnHost : differences.onlyOnDevice;
  if (lacking.empty() || own.inventory.declarations.empty())
    return std::nullopt;
  llvm::StringSet<> literals;
  if (isDevice)
    for (const Decl *constant : differences.unlikeHost)
      literals.insert(portableName(*cast<NamedDecl>(constant)));

  const std::optional<Definitions> merged =
      definitionsInText(mergedText(side, views, differences), parsing, literals);
  if (!merged)
    return Conflict{lacking.front(), lacking.front()->getLocation(), lacking.front()};
  std::multimap<StringRef, const Definition *> byName;
  for (const Definition &one : *merged)
    byName.emplace(one.name, &one);
  for (const Definition &ours : definitionsIn(own, side, literals)) {
    const auto namesakes = llvm::make_second_range(llvm::make_range(byName.equal_range(ours.name)));
    if (llvm::any_of(namesakes,
                     [&](const Definition *one) { return one->meanings == ours.meanings; }))
      continue;
    const ArrayRef<std::string> theirs =
        namesakes.empty() ? ArrayRef<std::string>() : ArrayRef((*namesakes.begin())->meanings);
    const auto [before, after] = std::ranges::mismatch(ours.meanings, theirs);
    const size_t index = std::min<size_t>(before - ours.meanings.begin(), ours.uses.size() - 1);
    return Conflict{own.inventory.declarations.front(), ours.uses[index],
                    likeliestCause(lacking, after == theirs.end() ? ours.name : *after)};
  }
  return std::nullopt;
}

} // namespace

std::optional<Conflict> checkMerge(const ViewPair &views, const Differences &differences,
                                   const ParseOptions &parsing) {
  const std::optional<Conflict> conflict = checkSide(Side::Device, views, differences, parsing);
  return conflict ? conflict : checkSide(Side::Host, views, differences, parsing);
}

} // namespace cu2cpp
