#include "Emit/LaunchShapes.h"

#include "Lowering/Walk.h"

#include "clang/AST/ASTContext.h"

using namespace clang;

namespace cu2cpp {
namespace {

constexpr unsigned kDeepest = 8;

/// What a variable starts as, whether or not it stays so.
const Expr *initialValue(const Expr &value) {
  const auto *reference = dyn_cast<DeclRefExpr>(&value);
  const auto *variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
  return variable && !isa<ParmVarDecl>(variable) ? variable->getAnyInitializer() : nullptr;
}

std::optional<int64_t> guessNumber(const Expr &source, const ASTContext &context,
                                   unsigned depth = 0) {
  const Expr &value = *source.IgnoreParenCasts();
  if (value.isValueDependent() || depth > kDeepest)
    return std::nullopt;
  if (Expr::EvalResult known; value.EvaluateAsInt(known, context))
    return known.Val.getInt().tryExtValue();
  if (const Expr *start = initialValue(value))
    return guessNumber(*start, context, depth + 1);
  const auto *operation = dyn_cast<BinaryOperator>(&value);
  const auto left =
      operation ? guessNumber(*operation->getLHS(), context, depth + 1) : std::nullopt;
  const auto right = left ? guessNumber(*operation->getRHS(), context, depth + 1) : std::nullopt;
  return left && right ? plan::compute(operation->getOpcodeStr().str(), *left, *right)
                       : std::nullopt;
}

std::optional<plan::Shape> guessShape(const Expr &source, const ASTContext &context,
                                      unsigned depth = 0) {
  const Expr &value = *source.IgnoreParenCasts();
  const auto *made = dyn_cast<CXXConstructExpr>(&value);
  const Expr *original = made && made->getNumArgs() == 1 ? made->getArg(0) : initialValue(value);
  if (original)
    return depth > kDeepest ? std::nullopt : guessShape(*original, context, depth + 1);
  // A dim3 without arguments gets its sizes later.
  if (!made || made->getNumArgs() != 3 || isa<CXXDefaultArgExpr>(made->getArg(0)))
    return std::nullopt;
  plan::Shape shape;
  int64_t threads = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const int64_t size = guessNumber(*made->getArg(axis), context).value_or(0);
    if (size < 1 || size > plan::kMaxThreads || (threads *= size) > plan::kMaxThreads)
      return std::nullopt;
    shape[axis] = size;
  }
  return shape;
}

} // namespace

std::vector<plan::Shape> launchShapes(const std::vector<const FunctionDecl *> &kernels,
                                      const Inventory &inventory) {
  std::vector<plan::Shape> result;
  for (const FunctionDecl *kernel : kernels)
    for (const auto &[callee, launch] :
         llvm::make_range(inventory.launchesOf.equal_range(kernel))) {
      if (launch->getConfig()->getNumArgs() < 2)
        continue;
      if (const auto shape = guessShape(*launch->getConfig()->getArg(1), callee->getASTContext());
          shape && !llvm::is_contained(result, *shape))
        result.push_back(*shape);
    }
  return result;
}

} // namespace cu2cpp
