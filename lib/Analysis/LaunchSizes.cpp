#include "Analysis/LaunchSizes.h"

#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cu2cpp {
namespace {

std::optional<uint64_t> compute(BinaryOperatorKind op, uint64_t left, uint64_t right) {
  switch (op) {
  case BO_Add:
    return llvm::SaturatingAdd(left, right);
  case BO_Sub:
    return left >= right ? std::optional(left - right) : std::nullopt;
  case BO_Mul:
    return llvm::SaturatingMultiply(left, right);
  case BO_Div:
    return right != 0 ? std::optional(left / right) : std::nullopt;
  default:
    return std::nullopt;
  }
}

} // namespace

unsigned launchBound(const FunctionDecl &kernel) {
  const AnnotateAttr *bounds = findQualifier(kernel, "launch_bounds");
  if (!bounds || bounds->args_size() == 0 || (*bounds->args_begin())->isValueDependent())
    return 0;
  const auto bound = (*bounds->args_begin())->getIntegerConstantExpr(kernel.getASTContext());
  return bound ? bound->getZExtValue() : 0;
}

const Expr *SizeEvaluator::resolve(const Expr *value) const {
  for (int step = 0; step < kSteps; ++step) {
    value = value->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
    const auto *copy = dyn_cast<CXXConstructExpr>(value);
    if (const auto *omitted = dyn_cast<CXXDefaultArgExpr>(value))
      value = omitted->getExpr();
    else if (copy && copy->getConstructor()->isCopyOrMoveConstructor())
      value = copy->getArg(0);
    else if (const Expr *initial = initialValue_(*value))
      value = initial;
    else
      break;
  }
  return value;
}

std::optional<uint64_t> SizeEvaluator::number(const Expr *value, int steps) const {
  const Expr *resolved = resolve(value);
  if (value->isValueDependent() || resolved->isValueDependent())
    return std::nullopt;
  Expr::EvalResult result;
  if (value->EvaluateAsInt(result, context_) || resolved->EvaluateAsInt(result, context_))
    return result.Val.getInt().isNegative() ? std::nullopt : result.Val.getInt().tryZExtValue();
  const auto *operation = dyn_cast<BinaryOperator>(resolved);
  if (!operation || steps == 0 ||
      (operators_ == Operators::Products && operation->getOpcode() != BO_Mul))
    return std::nullopt;
  const std::optional<uint64_t> left = number(operation->getLHS(), steps - 1);
  const std::optional<uint64_t> right = left ? number(operation->getRHS(), steps - 1) : left;
  return left && right ? compute(operation->getOpcode(), *left, *right) : std::nullopt;
}

const CXXConstructExpr *SizeEvaluator::constructorOfDim3(const Expr *value) const {
  const auto *call = dyn_cast<CXXConstructExpr>(resolve(value));
  return call && call->getNumArgs() == 3 ? call : nullptr;
}

} // namespace cu2cpp
