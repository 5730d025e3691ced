#include "Emit/Packs.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// An object that also converts to an integer implicitly, as a half does, is never saturated.
bool mayGiveFloating(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition())
    return type->isFloatingType();
  const auto givesInteger = [](const NamedDecl *decl) {
    const auto *conversion = dyn_cast<CXXConversionDecl>(decl->getUnderlyingDecl());
    return conversion && !conversion->isExplicit() &&
           conversion->getConversionType()->isIntegerType();
  };
  const auto conversions = record->getVisibleConversionFunctions();
  return !conversions.empty() && llvm::none_of(conversions, givesInteger);
}

} // namespace

void Folds::note(const Stmt &node) {
  if (const auto *fold = dyn_cast<CXXFoldExpr>(&node))
    folds_.push_back(fold);
  SourceLocation symbol;
  if (const auto *builtIn = dyn_cast<BinaryOperator>(&node))
    symbol = builtIn->getOperatorLoc();
  else if (const auto *overloaded = dyn_cast<CXXOperatorCallExpr>(&node))
    symbol = overloaded->getOperatorLoc();
  if (llvm::any_of(folds_, [&](const CXXFoldExpr *one) { return one->getEllipsisLoc() == symbol; }))
    for (const Stmt *operand : node.children())
      noteElement(*operand);
}

void Folds::noteElement(const Stmt &element) {
  elements_.insert(&element);
  // Its implicit conversions stand on the same tokens.
  for (const Stmt *child : element.children())
    if (child && child->getSourceRange() == element.getSourceRange())
      noteElement(*child);
}

std::optional<TokenRange> Folds::rangeOf(const Expr &operand) const {
  std::optional<TokenRange> range = log_.rangeOf(operand.getSourceRange());
  if (!range)
    return std::nullopt;
  // Inner folds first, since one may be the pattern of another.
  for (const CXXFoldExpr *fold : llvm::reverse(folds_)) {
    const std::optional<TokenRange> whole = log_.rangeOf(fold->getSourceRange());
    if (!whole)
      continue;
    const auto isInside = [&](unsigned token) {
      return whole->first < token && token < whole->last;
    };
    const auto isSameAs = [&](const Expr *part) {
      return part && log_.rangeOf(part->getSourceRange()) == range;
    };
    // Tokens that hold the ellipsis are no expression without the parentheses.
    const bool isResult =
        *range == TokenRange{whole->first + 1, whole->last - 1} ||
        (!elements_.contains(&operand) && (isSameAs(fold->getLHS()) || isSameAs(fold->getRHS())));
    if (isResult || isInside(range->first) != isInside(range->last))
      range = TokenRange{std::min(range->first, whole->first), std::max(range->last, whole->last)};
  }
  return range;
}

Expansions countExpansions(const FunctionText &function, TokenRange range, const SourceLog &log) {
  const auto matches = [&](const Stmt *node) {
    return isa_and_nonnull<Expr>(node) && log.rangeOf(node->getSourceRange()) == range;
  };
  // Implicit nodes share their operand's tokens, so only the innermost counts.
  Expansions count;
  for (const FunctionDecl *instance : function.instances)
    forEachStatement(*instance, [&](const Stmt &node) {
      if (!matches(&node) || llvm::any_of(node.children(), matches))
        return;
      const auto &element = cast<Expr>(node);
      ++count.all;
      count.floating += size_t(mayGiveFloating(element.getType()));
      count.hasTemporaryObject |= element.isPRValue() && element.getType()->isRecordType();
    });
  return count;
}

} // namespace cu2cpp
