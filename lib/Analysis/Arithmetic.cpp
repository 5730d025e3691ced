#include "Analysis/Arithmetic.h"

#include "Analysis/Effects.h"
#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cu2cpp {
namespace {

std::optional<llvm::APSInt> constantOf(const Expr &value, const ASTContext &context) {
  Expr::EvalResult result;
  if (value.isValueDependent() || !value.EvaluateAsInt(result, context))
    return std::nullopt;
  return result.Val.getInt();
}

bool isSafeDivisor(const Expr &divisor, const ASTContext &context) {
  if (const auto value = constantOf(divisor, context))
    return !value->isZero() && !(value->isSigned() && value->isAllOnes());
  const VarDecl *variable = variableOf(*divisor.IgnoreParenImpCasts());
  return variable && spaceOf(*variable) == VariableSpace::Builtin &&
         variable->getName().ends_with("Dim");
}

bool isBelow(const Expr &count, uint64_t width, const ASTContext &context) {
  if (const auto value = constantOf(count, context))
    return !value->isNegative() && value->ult(width);
  const auto *masked = dyn_cast<BinaryOperator>(count.IgnoreParenImpCasts());
  return masked && masked->getOpcode() == BO_And && isBelow(*masked->getRHS(), width, context);
}

const DeclContext *namespaceIn(const DeclContext *outer, StringRef name, ASTContext &context) {
  return outer ? outer->lookup(&context.Idents.get(name)).find_first<NamespaceDecl>() : nullptr;
}

/// Whether <cu2cpp/fast_math.h> says that this option is in force.
bool hasOption(StringRef name, const ASTContext &constant) {
  ASTContext &context = constant.getTranslationUnitDecl()->getASTContext();
  const DeclContext *options = namespaceIn(
      namespaceIn(context.getTranslationUnitDecl(), "cu2cpp", context), "options", context);
  return options && !options->lookup(&context.Idents.get(name)).empty();
}

} // namespace

bool isFastDivision(const BinaryOperator &operation, const ASTContext &context) {
  if (operation.isTypeDependent() ||
      (operation.getOpcode() != BO_Div && operation.getOpcode() != BO_DivAssign))
    return false;
  // The divisor has been converted to the type of the division, and must have been a float before.
  const Expr &divisor = *operation.getRHS();
  return divisor.getType()->isSpecificBuiltinType(BuiltinType::Float) &&
         divisor.IgnoreParenImpCasts()->getType()->isSpecificBuiltinType(BuiltinType::Float) &&
         hasOption("FastDivision", context) && !divisor.isValueDependent() &&
         !divisor.isEvaluatable(context);
}

bool asksForFlushing(const ASTContext &context) { return hasOption("FlushToZero", context); }

std::optional<std::string> rightOperandGuard(const BinaryOperator &operation,
                                             const ASTContext &context) {
  const auto *compound = dyn_cast<CompoundAssignOperator>(&operation);
  if (operation.isTypeDependent() || (compound && operation.getLHS()->refersToBitField()))
    return std::nullopt;
  const QualType computed = compound ? compound->getComputationResultType() : operation.getType();
  if (compound && computed->isRealFloatingType() && operation.getType()->isIntegerType() &&
      !operation.getType()->isBooleanType())
    return "cu2cpp::saturating(";
  if (isFastDivision(operation, context))
    return "cu2cpp::fastDivisor(";
  if (!computed->isIntegerType())
    return std::nullopt;
  const BinaryOperatorKind kind =
      compound ? BinaryOperator::getOpForCompoundAssignment(operation.getOpcode())
               : operation.getOpcode();
  if ((kind == BO_Div || kind == BO_Rem) && !isSafeDivisor(*operation.getRHS(), context))
    // A bit-field is promoted by its width, which a call would not see.
    return operation.getRHS()->IgnoreParenImpCasts()->refersToBitField() ? "cu2cpp::divisor(+"
                                                                         : "cu2cpp::divisor(";
  if (BinaryOperator::isShiftOp(kind) &&
      !isBelow(*operation.getRHS(), context.getIntWidth(computed), context))
    return "cu2cpp::shift(";
  return std::nullopt;
}

bool needsSaturation(const CastExpr &cast, const ASTContext &context) {
  return cast.getCastKind() == CK_FloatingToIntegral && !cast.getType()->isEnumeralType() &&
         !constantOf(cast, context);
}

std::optional<std::string> deviceVersionOf(const FunctionDecl &function) {
  ASTContext &context = function.getASTContext();
  const bool inLibrary = function.getIdentifier() && spaceOf(function) == FunctionSpace::Host &&
                         (function.isInStdNamespace() ||
                          function.getDeclContext()->getRedeclContext()->isTranslationUnit()) &&
                         (function.getBuiltinID() || context.getSourceManager().isInSystemHeader(
                                                         function.getFirstDecl()->getLocation()));
  if (!inLibrary)
    return std::nullopt;
  if (function.getName() == "__assert_fail")
    return "cu2cpp::failAssertion";
  const DeclContext *versions = namespaceIn(
      namespaceIn(context.getTranslationUnitDecl(), "cu2cpp", context), "device", context);
  if (!versions || versions->lookup(function.getDeclName()).empty())
    return std::nullopt;
  return "cu2cpp::device::" + function.getName().str();
}

} // namespace cu2cpp
