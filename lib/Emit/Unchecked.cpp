#include "Emit/Unchecked.h"

#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// The parts of a statement that are run only for their effects. Some may be null.
SmallVector<const Stmt *> discardedParts(const Stmt &statement) {
  if (const auto *block = dyn_cast<CompoundStmt>(&statement))
    return SmallVector<const Stmt *>(block->body());
  if (const auto *branch = dyn_cast<IfStmt>(&statement))
    return {branch->getThen(), branch->getElse()};
  if (const auto *loop = dyn_cast<ForStmt>(&statement))
    return {loop->getInit(), loop->getInc(), loop->getBody()};
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(&statement))
    return {loop->getBody()};
  if (const auto *loop = dyn_cast<WhileStmt>(&statement))
    return {loop->getBody()};
  if (const auto *loop = dyn_cast<DoStmt>(&statement))
    return {loop->getBody()};
  if (const auto *label = dyn_cast<SwitchCase>(&statement))
    return {label->getSubStmt()};
  if (const auto *label = dyn_cast<LabelStmt>(&statement))
    return {label->getSubStmt()};
  return {};
}

/// A function of our headers that returns cudaError_t or CUresult. One that asks for the last error
/// is how a program says that it knows.
bool returnsStatus(const FunctionDecl &function, const SourceLog &log) {
  const auto *status = function.getReturnType()->getAs<EnumType>();
  if (!status || !function.getIdentifier() || log.indexOf(function.getFirstDecl()->getLocation()))
    return false;
  const StringRef name = function.getName(), type = status->getDecl()->getName();
  return (type == "cudaError" || type == "cudaError_enum") && name.starts_with("cu") &&
         !name.ends_with("LastError");
}

/// An edit inside a macro would expand it, and the output would no longer follow its definition.
bool isOutsideMacros(const CallExpr &call, const ASTContext &context) {
  const SourceLocation start = call.getBeginLoc();
  return call.getEndLoc().isFileID() &&
         (start.isFileID() || Lexer::isAtStartOfMacroExpansion(start, context.getSourceManager(),
                                                               context.getLangOpts()));
}

class Marker {
public:
  Marker(const SourceLog &log, Rewrite &edits) : log_(log), edits_(edits) {}

  void markIn(const FunctionDecl &function) {
    // Parents come first, so a statement expression is seen before its block.
    forEachStatement(function, [&](const Stmt &statement) {
      if (const auto *expression = dyn_cast<StmtExpr>(&statement))
        for (const Stmt *result = expression->getSubStmt()->getStmtExprResult(); result;
             result = isa<LabelStmt>(result) ? cast<LabelStmt>(result)->getSubStmt() : nullptr)
          results_.insert(result);
      for (const Stmt *part : discardedParts(statement))
        if (isa_and_nonnull<Expr>(part) && !results_.contains(part))
          markDiscarded(*cast<Expr>(part), function.getASTContext());
    });
  }

  bool hasMarked() const { return hasMarked_; }

private:
  void markDiscarded(const Expr &discarded, const ASTContext &context) {
    const Expr *value = discarded.IgnoreImplicit()->IgnoreParens();
    if (const auto *comma = dyn_cast<BinaryOperator>(value); comma && comma->isCommaOp()) {
      markDiscarded(*comma->getLHS(), context);
      return markDiscarded(*comma->getRHS(), context);
    }
    const auto *call = dyn_cast<CallExpr>(value);
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    if (!callee || !returnsStatus(*callee, log_) || !isOutsideMacros(*call, context))
      return;
    if (const std::optional<TokenRange> range = log_.rangeOf(call->getSourceRange())) {
      edits_.wrap(*range, "cu2cpp::Unchecked(\"" + callee->getName().str() + "\") = ", "");
      hasMarked_ = true;
    }
  }

  const SourceLog &log_;
  Rewrite &edits_;
  std::set<const Stmt *> results_; ///< The values of statement expressions, which are used.
  bool hasMarked_ = false;
};

} // namespace

bool markUncheckedCalls(const Inventory &inventory, const SourceLog &log, Rewrite &edits) {
  Marker marker(log, edits);
  for (const auto &[start, function] : inventory.functions)
    if (spaceOf(*function.written) == FunctionSpace::Host)
      for (const FunctionDecl *instance : function.instances)
        marker.markIn(*instance);
  return marker.hasMarked();
}

} // namespace cu2cpp
