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

/// A function of our headers that returns the status of the runtime, the driver or a library. One
/// that asks for the last error is how a program says that it knows, and a zero pivot is an answer.
bool returnsStatus(const FunctionDecl &function, const SourceLog &log) {
  static constexpr std::array<StringRef, 7> kStatuses = {
      "cudaError",    "cudaError_enum",   "cublasStatus_t",  "cufftResult_t",
      "curandStatus", "cusolverStatus_t", "cusparseStatus_t"};
  const auto *status = function.getReturnType()->getAs<EnumType>();
  if (!status || !function.getIdentifier() || log.indexOf(function.getFirstDecl()->getLocation()))
    return false;
  const NamedDecl *type = status->getDecl()->getTypedefNameForAnonDecl();
  const StringRef name = function.getName();
  return llvm::is_contained(kStatuses, (type ? type : status->getDecl())->getName()) &&
         name.starts_with("cu") && !name.ends_with("Error") && !name.ends_with("zeroPivot");
}

bool isOutsideMacros(const CallExpr &call, const ASTContext &context) {
  const SourceLocation start = call.getBeginLoc();
  return call.getEndLoc().isFileID() &&
         (start.isFileID() || Lexer::isAtStartOfMacroExpansion(start, context.getSourceManager(),
                                                               context.getLangOpts()));
}

class Marker {
public:
  Marker(const SourceLog &log, Rewrite &edits, bool expandsMacros)
      : log_(log), edits_(edits), expandsMacros_(expandsMacros) {}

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
  /// An arm of `?:` must keep its type, which the other arm shares.
  void markDiscarded(const Expr &discarded, const ASTContext &context, bool isArm = false) {
    const Expr *value = discarded.IgnoreImplicit()->IgnoreParens();
    if (const auto *comma = dyn_cast<BinaryOperator>(value); comma && comma->isCommaOp()) {
      markDiscarded(*comma->getLHS(), context);
      return markDiscarded(*comma->getRHS(), context, isArm);
    }
    if (const auto *choice = dyn_cast<ConditionalOperator>(value)) {
      markDiscarded(*choice->getTrueExpr(), context, true);
      return markDiscarded(*choice->getFalseExpr(), context, true);
    }
    const auto *call = dyn_cast<CallExpr>(value);
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    if (!callee || !returnsStatus(*callee, log_) ||
        !(expandsMacros_ || isOutsideMacros(*call, context)))
      return;
    if (const std::optional<TokenRange> range = log_.rangeOf(call->getSourceRange())) {
      StringRef name = callee->getName();
      name.consume_back("_v2"); // The program spells it without.
      const std::string mark = "cu2cpp::Unchecked(\"" + name.str() + "\")";
      edits_.wrap(*range, mark + (isArm ? ".passOn(" : " = "), isArm ? ")" : "");
      hasMarked_ = true;
    }
  }

  const SourceLog &log_;
  Rewrite &edits_;
  bool expandsMacros_;
  std::set<const Stmt *> results_; ///< The values of statement expressions, which are used.
  bool hasMarked_ = false;
};

} // namespace

bool markUncheckedCalls(const Inventory &inventory, const SourceLog &log, Rewrite &edits,
                        bool outputIsKept) {
  // An edit inside a macro expands it. Kept output would no longer follow the macro's definition,
  // and any output would lose its _Pragma.
  Marker marker(log, edits, !outputIsKept && !log.usesOpenMp);
  for (const auto &[start, function] : inventory.functions)
    if (!isDeviceOnly(spaceOf(*function.written)))
      for (const FunctionDecl *instance : function.instances)
        marker.markIn(*instance);
  return marker.hasMarked();
}

} // namespace cu2cpp
