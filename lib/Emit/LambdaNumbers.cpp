#include "Emit/LambdaNumbers.h"

#include "Analysis/Spaces.h"
#include "Rules/Diagnostics.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// Whether it can be a kernel's template argument, or is part of the name of one that can.
bool mayNameKernel(const LambdaExpr &lambda) {
  bool found = findQualifier(*lambda.getCallOperator(), "device");
  forEachStatement(*lambda.getCallOperator(), [&](const Stmt &node) {
    const auto *inner = dyn_cast<LambdaExpr>(&node);
    found = found || (inner && findQualifier(*inner->getCallOperator(), "device"));
  });
  return found;
}

/// The function's own lambdas that matter, by their place in the text.
llvm::MapVector<std::string, const LambdaExpr *, std::map<std::string, unsigned>>
lambdasIn(const FunctionDecl &function, const SourceLog &log) {
  llvm::MapVector<std::string, const LambdaExpr *, std::map<std::string, unsigned>> result;
  std::map<std::string, unsigned> seen; // One use of a macro may hold several.
  forEachStatement(function, [&](const Stmt &node) {
    if (const auto *lambda = dyn_cast<LambdaExpr>(&node);
        lambda && lambda->getLambdaClass()->getDeclContext() == &function &&
        mayNameKernel(*lambda)) {
      const std::string place = placeOf(lambda->getBeginLoc(), log);
      result.insert({place + ' ' + std::to_string(seen[place]++), lambda});
    }
  });
  return result;
}

/// Lambdas are counted apart for each of these.
std::string parameterTypes(const LambdaExpr &lambda) {
  std::string result;
  for (const ParmVarDecl *parameter : lambda.getCallOperator()->parameters())
    result += parameter->getType().getCanonicalType().getUnqualifiedType().getAsString() + ',';
  return result;
}

/// An unused lambda that is counted with this one.
std::string placeholderFor(const LambdaExpr &lambda, const SourceLog &log) {
  const auto textOf = [&](SourceRange range) {
    const auto tokens = range.isValid() ? log.rangeOf(range) : std::nullopt;
    return tokens ? Rewrite(log).printInline(*tokens) : "";
  };
  std::vector<std::string> generic;
  for (const NamedDecl *parameter : lambda.getExplicitTemplateParameters())
    generic.push_back(textOf(parameter->getSourceRange()));
  return "(void)[]" + (generic.empty() ? "" : '<' + llvm::join(generic, ", ") + '>') + '(' +
         (lambda.hasExplicitParameters()
              ? textOf(lambda.getCallOperator()->getParametersSourceRange())
              : "") +
         ") {}, ";
}

class Aligner {
public:
  explicit Aligner(const ViewPair &views) : host_(views.host().log), device_(views.device().log) {}

  void compare(const FunctionDecl &onHost, const FunctionDecl &onDevice) {
    const auto theirs = lambdasIn(onDevice, device_);
    std::map<std::string, int> added; // To the device's side, less those to the host's.
    for (const auto &[place, first] : lambdasIn(onHost, host_)) {
      const LambdaExpr *second = theirs.lookup(place);
      if (!second)
        continue;
      const int ahead = int(first->getLambdaClass()->getLambdaManglingNumber()) -
                        int(second->getLambdaClass()->getLambdaManglingNumber());
      const int missing = ahead - std::exchange(added[parameterTypes(*first)], ahead);
      const auto [known, isNew] = missing_.try_emplace(place, missing);
      if (known->second != missing)
        report(onHost.getASTContext().getDiagnostics(), first->getBeginLoc(), Diag::LambdaOrder);
      else if (isNew && missing > 0)
        pad(*second, missing, device_, padding.onDevice);
      else if (isNew && missing < 0)
        pad(*first, -missing, host_, padding.onHost);
    }
  }

  LambdaPadding padding;

private:
  static void pad(const LambdaExpr &lambda, int count, const SourceLog &log, Placeholders &all) {
    if (const std::optional<TokenRange> range = log.rangeOf(lambda.getSourceRange()))
      for (; count > 0; --count)
        all[*range] += placeholderFor(lambda, log);
  }

  const SourceLog &host_, &device_;
  std::map<std::string, int> missing_; ///< On the device's side, by the lambda's place.
};

} // namespace

LambdaPadding alignLambdaNumbers(const ViewPair &views) {
  Aligner aligner(views);
  const Inventory &inventory = views.device().inventory;
  for (const auto &[start, function] : inventory.functions) {
    const FunctionText *onHost = views.onHost(function);
    const FunctionSpace space = spaceOf(*function.written);
    if (!onHost || onHost == &function || isDeviceOnly(space) ||
        lambdasIn(*function.written, views.device().log).empty())
      continue;
    llvm::StringMap<const FunctionDecl *> byName;
    for (const FunctionDecl *instance : onHost->instances)
      byName[fullName(*instance)] = instance;
    for (const FunctionDecl *instance : function.instances)
      if (const FunctionDecl *same = byName.lookup(fullName(*instance)))
        aligner.compare(*same, *instance);
  }
  return std::move(aligner.padding);
}

} // namespace cu2cpp
