#include "Emit/LaunchShapes.h"

#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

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

std::optional<int64_t> compute(BinaryOperatorKind op, int64_t left, int64_t right) {
  constexpr int64_t kLargest = 1 << 20;
  if (left < 0 || left > kLargest || right <= 0 || right > kLargest)
    return std::nullopt;
  switch (op) {
  case BO_Add:
    return left + right;
  case BO_Sub:
    return left - right;
  case BO_Mul:
    return left * right;
  case BO_Div:
    return left / right;
  default:
    return std::nullopt;
  }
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
  return left && right ? compute(operation->getOpcode(), *left, *right) : std::nullopt;
}

std::optional<plan::Shape> guessShape(const Expr &source, const ASTContext &context, bool &certain,
                                      unsigned depth = 0) {
  const Expr &value = *source.IgnoreParenCasts();
  const auto *made = dyn_cast<CXXConstructExpr>(&value);
  const Expr *original = made && made->getNumArgs() == 1 ? made->getArg(0) : initialValue(value);
  if (original)
    return depth > kDeepest ? std::nullopt : guessShape(*original, context, certain, depth + 1);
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
    certain = certain && made->getArg(axis)->isEvaluatable(context);
  }
  return shape;
}

} // namespace

LaunchShapes launchShapes(const std::vector<const FunctionDecl *> &kernels,
                          const Inventory &inventory) {
  LaunchShapes result;
  bool certain = true;
  for (const FunctionDecl *kernel : kernels)
    for (const auto &[callee, launch] :
         llvm::make_range(inventory.launchesOf.equal_range(kernel))) {
      const CallExpr &config = *launch->getConfig();
      const auto shape = config.getNumArgs() < 2
                             ? std::nullopt
                             : guessShape(*config.getArg(1), callee->getASTContext(), certain);
      certain = certain && shape;
      if (shape && !llvm::is_contained(result.shapes, *shape))
        result.shapes.push_back(*shape);
    }
  result.complete = certain && !result.shapes.empty();
  return result;
}

unsigned launchBound(const FunctionDecl &kernel) {
  const AnnotateAttr *bounds = findQualifier(kernel, "launch_bounds");
  if (!bounds || bounds->args_size() == 0 || (*bounds->args_begin())->isValueDependent())
    return 0;
  const auto bound = (*bounds->args_begin())->getIntegerConstantExpr(kernel.getASTContext());
  return bound ? bound->getZExtValue() : 0;
}

} // namespace cu2cpp
