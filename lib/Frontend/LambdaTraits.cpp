#include "Frontend/LambdaTraits.h"

#include "Analysis/Spaces.h"
#include "Frontend/UnusedTemplates.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cu2cpp {
namespace {

class TraitWatcher : public PPCallbacks {
public:
  TraitWatcher(const SourceManager &sources, TraitUses &uses) : sources_(sources), uses_(uses) {}

  void MacroExpands(const Token &name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (!name.getIdentifierInfo()->getName().starts_with("__nv_is_extended_"))
      return;
    const SourceLocation at = sources_.getSpellingLoc(name.getLocation());
    const auto [file, offset] = sources_.getDecomposedLoc(at);
    const StringRef before = sources_.getBufferData(file).take_front(offset);
    const StringRef statement = before.substr(before.rfind(';') + 1);
    if (sources_.isInSystemHeader(at) && statement.contains("static_assert"))
      uses_.guards.push_back(
          CharSourceRange::getCharRange(at, at.getLocWithOffset(int(name.getLength()))));
    else
      uses_.hasOthers = true;
  }

private:
  const SourceManager &sources_;
  TraitUses &uses_;
};

/// Its traversal stops, and gives false, at the first use of a parameter.
struct ParameterFinder : RecursiveASTVisitor<ParameterFinder> {
  // NOLINTBEGIN(readability-identifier-naming): the base class chooses these names.
  static bool VisitDeclRefExpr(const DeclRefExpr *name) {
    const auto *parameter = dyn_cast<ParmVarDecl>(name->getDecl());
    return !parameter || name->refersToEnclosingVariableOrCapture() ||
           !isLambdaCallOperator(parameter->getDeclContext());
  }

  /// Of a constant such as `sizeof x`, nvcc keeps only the value.
  bool TraverseTemplateArgument(const TemplateArgument &argument) {
    return (argument.getKind() == TemplateArgument::Expression && !argument.isDependent()) ||
           RecursiveASTVisitor::TraverseTemplateArgument(argument);
  }
  // NOLINTEND(readability-identifier-naming)
};

const LambdaExpr *findLambda(const Stmt *root, const CXXRecordDecl &closure) {
  if (!root)
    return nullptr;
  if (const auto *lambda = dyn_cast<LambdaExpr>(root);
      lambda && lambda->getLambdaClass() == &closure)
    return lambda;
  for (const Stmt *child : root->children())
    if (const LambdaExpr *found = findLambda(child, closure))
      return found;
  return nullptr;
}

/// As in nvcc, that is a trailing return type, even `auto`, that depends on no parameter.
bool hasResultForHost(const CXXRecordDecl &closure, const FunctionDecl &owner) {
  const LambdaExpr *lambda = findLambda(owner.getBody(), closure);
  return lambda && lambda->hasExplicitResultType() &&
         ParameterFinder().TraverseType(lambda->getCallOperator()->getDeclaredReturnType());
}

/// Invalid if one macro has the start of the lambda in its middle, and another text has the end.
CharSourceRange textOf(const CXXRecordDecl &closure, const Stmt &body) {
  const SourceManager &sources = closure.getASTContext().getSourceManager();
  const auto inFile = [&](SourceLocation first, SourceLocation last) {
    return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(first, last), sources,
                                    closure.getLangOpts());
  };
  const SourceLocation first = closure.getLocation(), last = body.getEndLoc();
  const CharSourceRange whole = inFile(first, last);
  return whole.isValid() ? whole
                         : inFile(sources.getSpellingLoc(first), sources.getSpellingLoc(last));
}

void addLambdasOf(const FunctionDecl &function, std::vector<ExtendedLambda> &found) {
  if (isInDeviceOnlyCode(&function))
    return;
  for (const Decl *decl : function.decls()) {
    const auto *closure = dyn_cast<CXXRecordDecl>(decl);
    const FunctionDecl *call = closure ? closure->getLambdaCallOperator() : nullptr;
    if (!call || !call->getBody())
      continue;
    if (!findQualifier(*call, "device"))
      addLambdasOf(*call, found);
    else if (const CharSourceRange text = textOf(*closure, *call->getBody()); text.isValid())
      found.push_back({text, findQualifier(*call, "host")           ? "HostDevice"
                             : hasResultForHost(*closure, function) ? "DeviceWithResult"
                                                                    : "Device"});
  }
}

} // namespace

void watchLambdaTraits(Preprocessor &preprocessor, TraitUses &uses) {
  preprocessor.addPPCallbacks(
      std::make_unique<TraitWatcher>(preprocessor.getSourceManager(), uses));
}

std::vector<ExtendedLambda> findExtendedLambdas(const ASTContext &context) {
  std::vector<ExtendedLambda> found;
  forEachFunction(*context.getTranslationUnitDecl(),
                  [&](const FunctionDecl &function) { addLambdasOf(function, found); });
  return found;
}

} // namespace cu2cpp
