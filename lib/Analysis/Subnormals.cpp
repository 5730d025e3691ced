#include "Analysis/Subnormals.h"

#include "Analysis/Arithmetic.h"
#include "Analysis/Calls.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// A double literal beyond this power of two may scale a float into the subnormal doubles.
constexpr int kLargestHarmlessExponent = 300;

/// A constant from this power of two up hides a subnormal term in any sum. The sum is a multiple of
/// half its last place, and so is not subnormal either.
constexpr int kLeastAbsorbingExponent = -100;

bool isFloat(QualType type) { return type->isSpecificBuiltinType(BuiltinType::Float); }
bool isDouble(QualType type) { return type->isSpecificBuiltinType(BuiltinType::Double); }

const Expr *loadedBy(const Stmt &node) {
  const auto *cast = dyn_cast<CastExpr>(&node);
  return cast && cast->getCastKind() == CK_LValueToRValue ? cast->getSubExpr() : nullptr;
}

const VarDecl *localNamed(const Expr *source) {
  const auto *name = source ? dyn_cast<DeclRefExpr>(source->IgnoreParens()) : nullptr;
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

/// The double that the node reads from an object, unless that is a constant.
const Expr *doubleReadBy(const Stmt &node) {
  const auto *update = dyn_cast<CompoundAssignOperator>(&node);
  const Expr *object = update ? update->getLHS() : loadedBy(node);
  const auto *name = object ? dyn_cast<DeclRefExpr>(object->IgnoreParens()) : nullptr;
  return object && isDouble(object->getType()) && !(name && name->isNonOdrUse()) ? object : nullptr;
}

/// The local doubles that only hold sums of terms which read no double.
std::set<const VarDecl *> sumsOfFloatsIn(const FunctionDecl &function) {
  const auto readsNoDouble = [](const Expr *term) {
    bool reads = false;
    if (term)
      forEachEvaluated(term, [&](const Stmt &node) { reads = reads || doubleReadBy(node); });
    return !reads;
  };
  std::set<const VarDecl *> sums;
  std::map<const VarDecl *, int> otherUses;
  forEachEvaluated(function, [&](const Stmt &node) {
    const auto *binary = dyn_cast<BinaryOperator>(&node);
    if (const auto *declarations = dyn_cast<DeclStmt>(&node)) {
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl);
            variable && variable->hasLocalStorage() && isDouble(variable->getType()) &&
            readsNoDouble(variable->getInit()))
          sums.insert(variable);
    } else if (const auto *name = dyn_cast<DeclRefExpr>(&node)) {
      ++otherUses[localNamed(name)];
    } else if (binary &&
               llvm::is_contained({BO_Assign, BO_AddAssign, BO_SubAssign}, binary->getOpcode())) {
      if (readsNoDouble(binary->getRHS()))
        --otherUses[localNamed(binary->getLHS())];
    } else {
      --otherUses[localNamed(loadedBy(node))];
    }
  });
  std::erase_if(sums, [&](const VarDecl *one) { return otherUses[one] != 0; });
  return sums;
}

/// Literals and floats, what a few operators make of them, and sums of that, are far from
/// subnormal as doubles.
bool meetsDoubles(const FunctionDecl &function) {
  const std::set<const VarDecl *> sums = sumsOfFloatsIn(function);
  bool meets = false;
  forEachEvaluated(function, [&](const Stmt &node) {
    if (const auto *call = dyn_cast<CallExpr>(&node))
      meets |= isDouble(call->getType()) && !call->isValueDependent() &&
               !call->isEvaluatable(function.getASTContext());
    else if (const auto *literal = dyn_cast<FloatingLiteral>(&node))
      meets |= isDouble(literal->getType()) && literal->getValue().isFiniteNonZero() &&
               std::abs(ilogb(literal->getValue())) > kLargestHarmlessExponent;
    else if (const Expr *object = doubleReadBy(node))
      meets |= !sums.contains(localNamed(object));
  });
  return meets;
}

bool isBfloat16(QualType type) {
  const CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
  return record && record->getName().starts_with("__nv_bfloat16");
}

/// It has the range of a float, and is computed as one. Conversions work on the bits, but for those
/// that round in one direction, to `half` too.
bool computesWithBfloat16(const Stmt &node) {
  const auto *call = dyn_cast<CallExpr>(&node);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  if (!callee || isa<CXXMethodDecl>(callee) || callee->param_empty() ||
      !callee->getASTContext().getSourceManager().isInSystemHeader(callee->getLocation()))
    return false;
  const StringRef name = callee->getIdentifier() ? callee->getName() : "";
  static const llvm::Regex kDirectedRounding("^__float2(bfloat16_r[duz]|half_r[du])$");
  if (kDirectedRounding.match(name) || (name == "atomicAdd" && isBfloat16(callee->getReturnType())))
    return true;
  static const llvm::Regex kArithmetic(
      "^(h|__h2?b?(add|sub|mul|div|fma|cmadd|min|max|eq|ne|[lg][te]))");
  return isBfloat16(callee->getParamDecl(0)->getType()) &&
         (callee->isOverloadedOperator() || kArithmetic.match(name));
}

/// --ftz does not reach into inline PTX.
bool isPtxThatKeepsSubnormals(const Stmt &node) {
  static const llvm::Regex kArithmetic(
      R"((^|[^a-z.])(add|sub|mul|fma|mad|div|rcp|r?sqrt|min|max|ex2|lg2|setp?|cvt\.f64))"
      R"([.a-z0-9]*\.(f32|f64|bf16))");
  const auto *assembly = dyn_cast<GCCAsmStmt>(&node);
  return assembly &&
         llvm::any_of(llvm::split(assembly->getAsmString()->getString(), ';'), [](StringRef one) {
           return kArithmetic.match(one) && !one.contains(".ftz");
         });
}

bool isFloatArithmetic(const Stmt &node) {
  const auto *binary = dyn_cast<BinaryOperator>(&node);
  return binary && isFloat(binary->getType()) &&
         (binary->isAdditiveOp() || binary->isMultiplicativeOp() ||
          binary->isCompoundAssignmentOp());
}

bool anyRunBy(const FunctionDecl &function, EffectAnalysis &effects,
              llvm::function_ref<bool(const Stmt &)> holds) {
  bool found = false;
  for (const FunctionDecl *body : effects.bodiesRunBy(function))
    forEachEvaluated(*body, [&](const Stmt &node) { found = found || holds(node); });
  return found;
}

/// A volatile object must see no further accesses, and no reference binds to a packed member.
bool canFlushInPlace(const Expr &target) {
  const auto *member = dyn_cast<MemberExpr>(target.IgnoreParens());
  const auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return !target.getType().isVolatileQualified() &&
         !(field && (field->hasAttr<PackedAttr>() || field->getParent()->hasAttr<PackedAttr>()));
}

class Finder {
public:
  Finder(const FunctionDecl &function, EffectAnalysis &effects, FlushPoints &points)
      : function_(function), ast_(function.getASTContext()), effects_(effects), points_(points) {}

  void run() {
    findFlushedVariables();
    forEachEvaluated(function_, [&](const Stmt &node) {
      const auto *value = dyn_cast<Expr>(&node);
      if (!value || value->isInstantiationDependent())
        return;
      if (const auto *binary = dyn_cast<BinaryOperator>(value))
        visitOperation(*binary);
      else if (const auto *cast = dyn_cast<CastExpr>(value))
        visitConversion(*cast);
      else if (const auto *call = dyn_cast<CallExpr>(value); call && isMathCall(*call))
        visitMathCall(*call);
    });
  }

private:
  /// A function of a library that computes a float from floats. The translator cannot edit it.
  bool isMathCall(const CallExpr &call) const {
    const FunctionDecl *callee = call.getDirectCallee();
    if (!callee || !call.isPRValue() || !isFloat(call.getType()) ||
        !(callee->getBuiltinID() ||
          ast_.getSourceManager().isInSystemHeader(callee->getLocation())))
      return false;
    const auto typeOf = [](const ParmVarDecl *one) { return one->getType().getNonReferenceType(); };
    if (llvm::none_of(callee->parameters(), [&](auto *one) { return isFloat(typeOf(one)); }) ||
        !llvm::all_of(callee->parameters(),
                      [&](auto *one) { return typeOf(one)->isArithmeticType(); }))
      return false;
    // These two work on the bits.
    const StringRef name = callee->getIdentifier() ? callee->getName() : "";
    if (name.contains("copysign") || name.contains("nextafter"))
      return false;
    return callee->getBuiltinID() || deviceVersionOf(*callee) || effects_.of(*callee) == 0 ||
           anyRunBy(*callee, effects_, isFloatArithmetic);
  }

  bool isNormalConstant(const Expr &value) const {
    llvm::APFloat known(0.0F);
    return !value.isValueDependent() && value.EvaluateAsFloat(known, ast_) && !known.isDenormal();
  }

  /// Whether the value cannot be subnormal, once the results of arithmetic have been flushed.
  bool isFlushed(const Expr &value) const {
    const Expr &bare = *value.IgnoreParens();
    if (const Expr *object = loadedBy(bare))
      return flushedVariables_.contains(localNamed(object)) || isNormalConstant(bare);
    if (const auto *cast = dyn_cast<CastExpr>(&bare);
        cast && (cast->getCastKind() == CK_NoOp || cast->getCastKind() == CK_IntegralToFloating))
      return cast->getCastKind() != CK_NoOp || isFlushed(*cast->getSubExpr());
    if (const auto *sign = dyn_cast<UnaryOperator>(&bare); sign && sign->getOpcode() == UO_Minus)
      return isFlushed(*sign->getSubExpr());
    const auto *call = dyn_cast<CallExpr>(&bare);
    return isFloatArithmetic(bare) || (call && isMathCall(*call)) || isNormalConstant(bare);
  }

  /// Finds the local variables that are only read, updated, and given flushed values.
  void findFlushedVariables() {
    std::map<const VarDecl *, int> otherUses;
    std::set<const VarDecl *> candidates;
    forEachEvaluated(function_, [&](const Stmt &node) {
      const auto *binary = dyn_cast<BinaryOperator>(&node);
      if (const auto *declarations = dyn_cast<DeclStmt>(&node)) {
        for (const Decl *decl : declarations->decls())
          if (const auto *variable = dyn_cast<VarDecl>(decl);
              variable && variable->hasLocalStorage() && isFloat(variable->getType()) &&
              canStartFlushed(*variable))
            candidates.insert(variable);
      } else if (const auto *name = dyn_cast<DeclRefExpr>(&node)) {
        ++otherUses[localNamed(name)];
      } else if (binary && binary->isAssignmentOp() && isFloat(binary->getType())) {
        if (binary->isCompoundAssignmentOp() || isFlushed(*binary->getRHS()))
          --otherUses[localNamed(binary->getLHS())];
      } else {
        --otherUses[localNamed(loadedBy(node))];
      }
    });
    std::erase_if(candidates, [&](const VarDecl *one) { return otherUses[one] != 0; });
    flushedVariables_ = std::move(candidates);
  }

  bool canStartFlushed(const VarDecl &variable) const {
    return !variable.getType().isVolatileQualified() &&
           (!variable.hasInit() || isFlushed(*variable.getInit()));
  }

  bool absorbsSubnormals(const Expr &term) const {
    llvm::APFloat known(0.0F);
    return !term.isValueDependent() && term.EvaluateAsFloat(known, ast_) &&
           known.isFiniteNonZero() && ilogb(known) >= kLeastAbsorbingExponent;
  }

  void flushOperand(const Expr &operand) {
    if (operand.isPRValue() && isFloat(operand.getType()) && !isa<CXXDefaultArgExpr>(operand) &&
        !isFlushed(operand))
      points_.values.insert(&operand);
  }

  void flushResult(const Expr &result) {
    if (!exempt_.contains(&result) && !isNormalConstant(result))
      points_.values.insert(&result);
  }

  void visitOperation(const BinaryOperator &operation) {
    if (!isFloatArithmetic(operation) && !operation.isComparisonOp())
      return;
    if (operation.isAdditiveOp() &&
        (absorbsSubnormals(*operation.getLHS()) || absorbsSubnormals(*operation.getRHS()))) {
      exempt_.insert({operation.getLHS()->IgnoreParens(), operation.getRHS()->IgnoreParens()});
      return;
    }
    const BinaryOperatorKind kind = operation.getOpcode();
    for (const Expr *operand : {operation.getLHS(), operation.getRHS()}) {
      flushOperand(*operand);
      // A fused multiply-add has no product of its own.
      if (const auto *product = dyn_cast<BinaryOperator>(operand->IgnoreParens());
          product && product->getOpcode() == BO_Mul &&
          (operation.isAdditiveOp() || kind == BO_AddAssign || kind == BO_SubAssign))
        exempt_.insert(product);
    }
    if (operation.isCompoundAssignmentOp() && canFlushInPlace(*operation.getLHS()))
      points_.updates.insert(&operation);
    else if (operation.isAdditiveOp() || operation.isMultiplicativeOp())
      flushResult(operation);
  }

  void visitConversion(const CastExpr &cast) {
    if (cast.getCastKind() == CK_FloatingCast || cast.getCastKind() == CK_FloatingToBoolean)
      flushOperand(*cast.getSubExpr());
    if (cast.getCastKind() == CK_FloatingCast && isFloat(cast.getType()))
      flushResult(cast);
  }

  void visitMathCall(const CallExpr &call) {
    // These give 1 for a subnormal number, as for zero.
    static const llvm::Regex kOneAtZero("^(__)?(exp(2|10)?|cosh?)f?$");
    const IdentifierInfo *name = call.getDirectCallee()->getIdentifier();
    if (!name || !kOneAtZero.match(name->getName()))
      for (const Expr *argument : call.arguments())
        flushOperand(*argument);
    flushResult(call);
  }

  const FunctionDecl &function_;
  const ASTContext &ast_;
  EffectAnalysis &effects_;
  FlushPoints &points_;
  std::set<const VarDecl *> flushedVariables_;
  std::set<const Expr *> exempt_; ///< Results that need no flush where they are used.
};

} // namespace

bool keepsSubnormals(const FunctionDecl &function, EffectAnalysis &effects) {
  return llvm::any_of(effects.bodiesRunBy(function),
                      [](const FunctionDecl *body) { return meetsDoubles(*body); }) ||
         anyRunBy(function, effects, [](const Stmt &node) {
           return computesWithBfloat16(node) || isPtxThatKeepsSubnormals(node);
         });
}

void FlushPoints::addFrom(const FunctionDecl &function, EffectAnalysis &effects) {
  Finder(function, effects, *this).run();
}

} // namespace cu2cpp
