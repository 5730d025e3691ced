#include "Emit/HostLambdas.h"

#include "Analysis/Spaces.h"
#include "Emit/Instances.h"
#include "Lift/Names.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace cu2cpp {
namespace {

using Places = std::set<SourceLocation>;

/// Outside the wrap that adds a pragma to the brace, since a pragma must come first in its block.
constexpr int kAfterPragma = -1;

const CXXRecordDecl &closureOf(const FunctionDecl &call) {
  return *cast<CXXMethodDecl>(call).getParent();
}

/// Adds the places of the closures among the parts of `whole`, at any depth.
void addLambdasIn(const CXXRecordDecl &whole, Places &places) {
  const auto addPart = [&](QualType type) {
    if (const CXXRecordDecl *part = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl()) {
      if (part->isLambda())
        places.insert(part->getLocation());
      addLambdasIn(*part, places);
    }
  };
  for (const CXXBaseSpecifier &base : whole.bases())
    addPart(base.getType());
  for (const FieldDecl *field : whole.fields())
    addPart(field->getType());
}

Places lambdasIn(const FunctionText &lambda) {
  Places places;
  for (const FunctionDecl *instance : lambda.instances)
    addLambdasIn(closureOf(*instance), places);
  return places;
}

/// Whether it names a local, such as a constant, that it need not capture. The output still may.
bool mayCaptureMore(const FunctionDecl *call) {
  const CXXRecordDecl &closure = closureOf(*call);
  const SourceManager &sources = call->getASTContext().getSourceManager();
  bool may = false;
  forEachStatement(*call, [&](const Stmt &node) {
    const auto *name = dyn_cast<DeclRefExpr>(&node);
    const auto *local = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    may = may || (local && local->hasLocalStorage() &&
                  sources.isBeforeInTranslationUnit(local->getLocation(), closure.getLocation()) &&
                  llvm::none_of(closure.captures(), [&](const LambdaCapture &one) {
                    return one.capturesVariable() && one.getCapturedVar() == local;
                  }));
  });
  return may && closure.getLambdaCaptureDefault() != LCD_None;
}

/// Clang keeps a typedef's alignment in a type that it deduces, and g++ drops it.
bool hasDoubtfulLayout(const FunctionDecl *call) {
  const ASTContext &ast = call->getASTContext();
  return llvm::any_of(closureOf(*call).fields(), [&](const FieldDecl *one) {
    return !one->getType()->isDependentType() &&
           ast.getTypeAlign(one->getType()) != ast.getTypeAlign(one->getType().getCanonicalType());
  });
}

/// Statements that use the implicit captures in the order of the closure's members. Compilers lay
/// them out in the order of their first uses, which our edits to the body could change.
std::string firstUses(const CXXRecordDecl &closure) {
  std::string result;
  for (const LambdaCapture &capture : closure.captures())
    if (capture.isImplicit() && !capture.capturesVLAType())
      result += " cu2cpp::capture(" +
                (capture.capturesThis() ? "this" : capture.getCapturedVar()->getNameAsString()) +
                ");";
  return result;
}

/// The types of the captures, as further template arguments. A kernel could not name those that are
/// declared after it.
std::string captureTypes(const CXXRecordDecl &closure) {
  std::string result;
  for (const LambdaCapture &capture : closure.captures())
    result += capture.capturesThis() ? ", decltype(this)"
              : !capture.capturesVariable() || capture.getCapturedVar()->isInitCapture()
                  ? ", void"
                  : ", decltype(" + capture.getCapturedVar()->getNameAsString() + ')';
  return result;
}

/// Returns false if the instantiations of a template around it have no one order.
bool fixOrderOfCaptures(const FunctionText &lambda, Rewrite &edits) {
  const std::string uses = firstUses(closureOf(*lambda.instances.front()));
  if (llvm::any_of(lambda.instances,
                   [&](const FunctionDecl *one) { return firstUses(closureOf(*one)) != uses; }))
    return false;
  if (!uses.empty())
    edits.wrap({lambda.body.first, lambda.body.first}, "", uses, kAfterPragma);
  return true;
}

/// The lambdas that only a mark can tell from other arguments of the same kernel template.
Places lambdasWithRivals(const Inventory &inventory) {
  Places places;
  for (const auto &[start, function] : inventory.functions)
    if (spaceOf(*function.written) == FunctionSpace::Kernel && function.instances.size() > 1)
      for (const FunctionDecl *instance : function.instances)
        for (const auto &[parameter, argument] : templateBindings(*instance))
          if (const CXXRecordDecl *closure = closureIn(argument))
            places.insert(closure->getLocation());
  return places;
}

} // namespace

void prepareHostLambdas(const ViewPair &views, bool hasTwoSides, Rewrite &hostEdits,
                        DeviceContext &context) {
  std::map<SourceLocation, const FunctionText *> lambdas;
  for (const auto &[start, function] : views.device().inventory.functions)
    if (isLambdaCallOperator(function.written) && !function.instances.empty() &&
        spaceOf(*function.written) != FunctionSpace::Host)
      lambdas[closureOf(*function.written).getLocation()] = &function;

  // A call that waits for other threads must be inlined, and so must the lambdas that it holds.
  Places inlined;
  for (const auto &[place, lambda] : lambdas)
    if (llvm::any_of(lambda->instances, [&](const FunctionDecl *one) {
          return (context.effects.of(*one) & effect::kCooperates) != 0;
        })) {
      inlined.insert(place);
      inlined.merge(lambdasIn(*lambda));
    }

  // Two sides pass closures as bytes, and may not agree on which lambdas wait.
  Places ordered, ofKnownSize;
  for (const auto &[place, lambda] : lambdas)
    if ((hasTwoSides || inlined.contains(place)) && fixOrderOfCaptures(*lambda, context.edits)) {
      ordered.insert(place);
      if (const FunctionText *onHost = views.onHost(*lambda);
          onHost && views.agree(*onHost, *lambda) &&
          llvm::none_of(lambda->instances, mayCaptureMore) &&
          llvm::none_of(lambda->instances, hasDoubtfulLayout))
        ofKnownSize.insert(place);
    }

  const Places withRivals = lambdasWithRivals(views.device().inventory);
  for (const auto &[place, lambda] : lambdas) {
    const CXXRecordDecl &closure = closureOf(*lambda->instances.front());
    const bool opens = inlined.contains(place) && ordered.contains(place) &&
                       llvm::none_of(lambda->instances, hasDoubtfulLayout) &&
                       llvm::set_is_subset(lambdasIn(*lambda), ofKnownSize);
    // One without captures may be inlined too, and so give the kernel another text than its rivals.
    const bool needsMark =
        withRivals.contains(place) && (inlined.contains(place) || closure.field_empty());
    const FunctionText *onHost = opens || needsMark ? views.onHost(*lambda) : nullptr;
    const std::optional<unsigned> first =
        onHost ? views.host().log.indexOf(closureOf(*onHost->written).getLocation()) : std::nullopt;
    if (!first)
      continue;
    context.markedLambdas.insert(place);
    if (opens)
      context.openLambdas.insert(place);
    hostEdits.wrap({*first, onHost->body.last},
                   "cu2cpp::markedLambda<" + std::to_string(markOf(closure)) +
                       (opens ? captureTypes(closure) : "") + ">(",
                   ")");
  }
}

} // namespace cu2cpp
