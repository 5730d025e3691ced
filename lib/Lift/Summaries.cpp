#include "Lift/Summaries.h"

#include "Analysis/Assembly.h"
#include "Analysis/Invoker.h"
#include "Analysis/Spaces.h"
#include "Plan/Budget.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cu2cpp {
namespace {

using namespace use;

/// Thrown at a form that is not on the list.
struct NotUnderstood {};

CallSummary harmless(const FunctionDecl &function) {
  return {0, 0, std::vector<Uses>(function.getNumParams()), false, false, false};
}

Uses usesOf(Effects effects) {
  return ((effects & effect::kReads) ? kReads : 0) | ((effects & effect::kWrites) ? kWrites : 0);
}

bool leadsElsewhere(QualType type) { return type->isPointerType() || type->isReferenceType(); }

/// Whether control cannot fall off its end, as far as its last statements show.
bool endsInReturn(const Stmt *stmt, const ASTContext &ast) {
  if (const auto *block = dyn_cast_or_null<CompoundStmt>(stmt))
    return endsInReturn(block->body_back(), ast);
  if (const auto *choice = dyn_cast_or_null<IfStmt>(stmt)) {
    if (const auto chosen = choice->getNondiscardedCase(ast))
      return endsInReturn(*chosen, ast);
    return endsInReturn(choice->getThen(), ast) && endsInReturn(choice->getElse(), ast);
  }
  return isa_and_nonnull<ReturnStmt>(stmt);
}

CallSummary ofBuiltin(const FunctionDecl &function) {
  const unsigned id = function.getBuiltinID();
  const Builtin::Context &builtins = function.getASTContext().BuiltinInfo;
  CallSummary result = harmless(function);
  switch (id) {
  case Builtin::BImemcpy:
  case Builtin::BI__builtin_memcpy:
    result.parameters[1] = kReads | kExceeds;
    [[fallthrough]];
  case Builtin::BImemset:
  case Builtin::BI__builtin_memset:
    result.parameters[0] = kWrites | kExceeds | kReturns;
    // A length that is no constant keeps the objects in memory.
    result.needsFrame = true;
    return result;
  case Builtin::BI__builtin_assume:
  case Builtin::BI__builtin_unreachable:
    result.isPartial = true;
    return result;
  case Builtin::BI__builtin_is_constant_evaluated:
    return result;
  default:
    const bool isConst = function.hasAttr<ConstAttr>() ||
                         (id && (builtins.isConst(id) || builtins.isConstWithoutExceptions(id) ||
                                 builtins.isConstWithoutErrnoAndExceptions(id)));
    return isConst && llvm::none_of(
                          function.parameters(),
                          [](const ParmVarDecl *one) { return mayHoldAddress(one->getType()); })
               ? result
               : CallSummary::worst(function);
  }
}

/// Goes down from each use of a value to the object that it comes from.
class Summariser {
public:
  Summariser(const FunctionDecl &function, CallSummaries &summaries)
      : function_(function), ast_(function.getASTContext()), summaries_(summaries),
        result_(harmless(function)) {}

  CallSummary run() && {
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function_))
      for (const CXXCtorInitializer *member : constructor->inits())
        initialiser(*member->getInit());
    statement(function_.getBody());
    result_.isPartial |=
        !function_.getReturnType()->isVoidType() && !endsInReturn(function_.getBody(), ast_);
    // Before the function is inlined, the host compiler may turn a branch between two loads or
    // stores into a choice between their addresses.
    const bool takesObjects = isa<CXXMethodDecl>(function_) ||
                              llvm::any_of(function_.parameters(), [](const ParmVarDecl *one) {
                                return !one->getType()->isArithmeticType();
                              });
    result_.needsFrame |= branches_ && takesObjects &&
                          !ast_.getSourceManager().isInSystemHeader(function_.getLocation());
    return std::move(result_);
  }

private:
  void statement(const Stmt *stmt) {
    if (!stmt)
      return;
    if (const auto *expression = dyn_cast<Expr>(stmt))
      return operand(*expression, 0);
    if (const auto *declarations = dyn_cast<DeclStmt>(stmt)) {
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          declaration(*variable);
    } else if (const auto *exit = dyn_cast<ReturnStmt>(stmt)) {
      if (exit->getRetValue())
        operand(*exit->getRetValue(), kReturns);
    } else if (const auto *assembly = dyn_cast<GCCAsmStmt>(stmt)) {
      result_.memory |= usesOf(effectsOfAssembly(*assembly));
      for (const Expr *one : operandsOf(*assembly))
        operand(*one, kReads | kWrites);
    } else if (isa<CompoundStmt, NullStmt, AttributedStmt, IfStmt, SwitchStmt, SwitchCase, ForStmt,
                   WhileStmt, DoStmt, CXXForRangeStmt, BreakStmt, ContinueStmt>(stmt)) {
      branches_ |= !isa<CompoundStmt, NullStmt>(stmt);
      for (const Stmt *child : stmt->children())
        statement(child);
    } else {
      throw NotUnderstood();
    }
  }

  void declaration(const VarDecl &variable) {
    if (variable.getType().isDestructedType() || variable.getType()->isVariablyModifiedType() ||
        isa<DecompositionDecl>(variable))
      throw NotUnderstood();
    // A static local's initialiser is a constant. A reference is followed at each of its uses.
    if (variable.hasLocalStorage() && variable.getInit())
      operand(*variable.getInit(), 0);
  }

  void initialiser(const Expr &init) {
    result_.self |= kWrites;
    operand(init, kKeeps);
    // The member that was just made is a part of this object.
    if (result_.keepsOwnAddress)
      result_.self |= kKeeps;
  }

  /// `uses` counts only if it is a place.
  void operand(const Expr &source, Uses uses) {
    source.isGLValue() ? place(source, uses) : value(source);
  }

  void ownObject(Uses uses) {
    result_.needsFrame |= (uses & (kKeeps | kIndexes | kReturns)) != 0;
    result_.keepsOwnAddress |= (uses & kKeeps) != 0;
  }

  void lent(Uses &object, Uses uses) {
    object |= uses;
    result_.needsFrame |= (uses & kIndexes) != 0;
  }

  const ParmVarDecl *ownParameter(const ValueDecl &decl) const {
    const auto *parameter = dyn_cast<ParmVarDecl>(&decl);
    return parameter && llvm::is_contained(function_.parameters(), parameter) ? parameter : nullptr;
  }

  void name(const DeclRefExpr &reference, Uses uses) {
    const auto *variable = dyn_cast<VarDecl>(reference.getDecl());
    if (!variable || reference.refersToEnclosingVariableOrCapture())
      throw NotUnderstood();
    const ParmVarDecl *parameter = ownParameter(*variable);
    if (!variable->hasLocalStorage() || spaceOf(*variable) != VariableSpace::Host) {
      // To name a constant reference is no use of it, but still one of its object.
      if ((!reference.isNonOdrUse() || variable->getType()->isReferenceType()) &&
          spaceOf(*variable) != VariableSpace::Builtin)
        result_.memory |= uses;
    } else if (!variable->getType()->isReferenceType()) {
      // `pointer` follows only a plain read. After any other use, the address may be anywhere.
      if (parameter && variable->getType()->isPointerType() && uses != 0) {
        result_.parameters[parameter->getFunctionScopeIndex()] = kAll;
        result_.memory |= uses == kReads ? 0 : kReads | kWrites;
      }
      ownObject(uses);
    } else if (parameter) {
      lent(result_.parameters[parameter->getFunctionScopeIndex()], uses);
    } else {
      place(*variable->getInit(), uses);
    }
  }

  void member(const MemberExpr &access, Uses uses) {
    const ValueDecl &decl = *access.getMemberDecl();
    const bool isInside = isa<FieldDecl>(decl) && !decl.getType()->isReferenceType();
    if (!isInside)
      result_.memory |= uses;
    const Uses ofWhole = isInside ? uses : isa<FieldDecl>(decl) ? kReads : 0;
    access.isArrow() ? pointer(*access.getBase(), ofWhole) : operand(*access.getBase(), ofWhole);
  }

  Uses offsetBy(const Expr &index) {
    value(index);
    return kExceeds | (index.isEvaluatable(ast_) ? 0 : kIndexes);
  }

  void place(const Expr &source, Uses uses) {
    const llvm::SaveAndRestore deeper(depth_, checkedDepth());
    const auto *unary = dyn_cast<UnaryOperator>(&source);
    const auto *binary = dyn_cast<BinaryOperator>(&source);
    const auto *conversion = dyn_cast<CastExpr>(&source);
    if (const Expr *inner = unwrapped(source)) {
      place(*inner, uses);
    } else if (const auto *reference = dyn_cast<DeclRefExpr>(&source)) {
      name(*reference, uses);
    } else if (const auto *access = dyn_cast<MemberExpr>(&source)) {
      member(*access, uses);
    } else if (const auto *element = dyn_cast<ArraySubscriptExpr>(&source)) {
      pointer(*element->getBase(), uses | offsetBy(*element->getIdx()));
    } else if (unary && unary->getOpcode() == UO_Deref) {
      pointer(*unary->getSubExpr(), uses);
    } else if (unary && unary->isIncrementDecrementOp()) {
      place(*unary->getSubExpr(), uses | kReads | kWrites);
    } else if (binary && binary->isAssignmentOp()) {
      value(*binary->getRHS());
      place(*binary->getLHS(), uses | kReads | kWrites);
    } else if (binary && binary->isCommaOp()) {
      operand(*binary->getLHS(), 0);
      place(*binary->getRHS(), uses);
    } else if (const auto *choice = dyn_cast<ConditionalOperator>(&source)) {
      branches_ = true;
      value(*choice->getCond());
      for (const Expr *arm : {choice->getTrueExpr(), choice->getFalseExpr()})
        place(*arm, uses | (uses == kReads && source.getType()->isScalarType() ? 0 : kIndexes));
    } else if (conversion && conversion->getSubExpr()->isGLValue()) {
      place(*conversion->getSubExpr(), uses | (mayGrow(*conversion) ? kExceeds : 0));
    } else if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&source)) {
      value(*temporary->getSubExpr());
      ownObject(uses);
    } else if (const auto *made = dyn_cast<CallExpr>(&source)) {
      call(*made, uses);
    } else if (isa<StringLiteral, PredefinedExpr>(source)) {
      result_.isPartial |= (uses & kIndexes) != 0;
    } else {
      throw NotUnderstood();
    }
  }

  static bool mayGrow(const CastExpr &conversion) {
    const CastKind kind = conversion.getCastKind();
    return kind != CK_NoOp && kind != CK_DerivedToBase && kind != CK_UncheckedDerivedToBase;
  }

  /// `uses` are those of the object that the pointer leads to.
  void pointer(const Expr &source, Uses uses) {
    const llvm::SaveAndRestore deeper(depth_, checkedDepth());
    const auto *unary = dyn_cast<UnaryOperator>(&source);
    const auto *binary = dyn_cast<BinaryOperator>(&source);
    const auto *conversion = dyn_cast<CastExpr>(&source);
    const CastKind kind = conversion ? conversion->getCastKind() : CK_Dependent;
    const auto *named = kind == CK_LValueToRValue
                            ? dyn_cast<DeclRefExpr>(conversion->getSubExpr()->IgnoreParens())
                            : nullptr;
    const ParmVarDecl *parameter = named ? ownParameter(*named->getDecl()) : nullptr;
    if (!source.getType()->isPointerType())
      throw NotUnderstood();
    if (const Expr *inner = unwrapped(source)) {
      pointer(*inner, uses);
    } else if (isa<CXXThisExpr>(source)) {
      lent(result_.self, uses);
    } else if (parameter && parameter->getType()->isPointerType()) {
      lent(result_.parameters[parameter->getFunctionScopeIndex()], uses);
    } else if (unary && unary->getOpcode() == UO_AddrOf) {
      place(*unary->getSubExpr(), uses);
    } else if (kind == CK_ArrayToPointerDecay) {
      place(*conversion->getSubExpr(), uses);
    } else if (conversion && kind != CK_LValueToRValue &&
               conversion->getSubExpr()->getType()->isPointerType() &&
               conversion->getSubExpr()->isPRValue()) {
      pointer(*conversion->getSubExpr(), uses | (mayGrow(*conversion) ? kExceeds : 0));
    } else if (binary && binary->isAdditiveOp() && binary->getLHS()->getType()->isPointerType()) {
      pointer(*binary->getLHS(), uses | offsetBy(*binary->getRHS()));
    } else {
      // Every address that it could hold has been counted as kept.
      result_.memory |= uses & ~(uses == kKeeps ? kKeeps : 0);
      computed(source);
    }
  }

  void value(const Expr &source) {
    source.getType()->isPointerType() ? pointer(source, kKeeps) : computed(source);
  }

  void computed(const Expr &source) {
    const llvm::SaveAndRestore deeper(depth_, checkedDepth());
    const auto *unary = dyn_cast<UnaryOperator>(&source);
    const auto *binary = dyn_cast<BinaryOperator>(&source);
    if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr,
            CXXNullPtrLiteralExpr, GNUNullExpr, UnaryExprOrTypeTraitExpr, TypeTraitExpr,
            SizeOfPackExpr, ConstantExpr, SourceLocExpr, ImplicitValueInitExpr,
            CXXScalarValueInitExpr, DeclRefExpr>(source))
      return;
    if (const Expr *inner = unwrapped(source)) {
      value(*inner);
    } else if (const auto *initial = dyn_cast<CXXDefaultInitExpr>(&source)) {
      // Its `this` may be that of another object.
      if (!initial->getExpr()->isEvaluatable(ast_))
        throw NotUnderstood();
    } else if (const auto *conversion = dyn_cast<CastExpr>(&source)) {
      operand(*conversion->getSubExpr(), conversion->getCastKind() == CK_ToVoid ? 0 : kReads);
    } else if (unary && unary->getOpcode() != UO_AddrOf) {
      operand(*unary->getSubExpr(), kReads | kWrites);
    } else if (const auto *made = dyn_cast<CallExpr>(&source)) {
      call(*made, 0);
    } else if (const auto *built = dyn_cast<CXXConstructExpr>(&source)) {
      construct(*built);
    } else if ((binary && !binary->isPtrMemOp()) ||
               isa<ConditionalOperator, InitListExpr>(source)) {
      branches_ |= isa<ConditionalOperator>(source) || (binary && binary->isLogicalOp());
      for (const Stmt *child : source.children())
        operand(*cast<Expr>(child), binary && binary->isCommaOp() ? 0 : kKeeps);
      if (const auto *list = dyn_cast<InitListExpr>(&source); list && list->hasArrayFiller())
        value(*list->getArrayFiller());
    } else {
      throw NotUnderstood();
    }
  }

  void construct(const CXXConstructExpr &made) {
    const CXXConstructorDecl &constructor = *made.getConstructor();
    const ArrayRef<const Expr *> arguments(made.getArgs(), made.getNumArgs());
    if (constructor.isTrivial()) {
      for (const Expr *original : arguments)
        place(*original, kReads);
      return;
    }
    const CallSummary &callee = summaries_.of(constructor);
    pass(constructor, callee, arguments, 0);
    ownObject(callee.self & ~kReturns);
  }

  /// `ofResult` are the uses of the object that it returns a reference to.
  void call(const CallExpr &made, Uses ofResult) {
    const FunctionDecl *function = made.getDirectCallee();
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(function);
    if (!function || isa<CUDAKernelCallExpr>(made) || (method && method->isVirtual()) ||
        (!isa<CXXMemberCallExpr>(made) &&
         !isa<DeclRefExpr>(made.getCallee()->IgnoreParenImpCasts())))
      throw NotUnderstood();
    const auto [object, arguments] = partsOf(made);
    if (isReferenceCast(*function))
      return place(*arguments[0], ofResult);
    const CallSummary &callee = summaries_.of(*function);
    // memcpy gives back its first argument as a pointer.
    pass(*function, callee, arguments,
         made.getType()->isPointerType() && made.isPRValue() ? kKeeps : ofResult);
    if (object)
      lend(*object, callee.self, ofResult);
  }

  void pass(const FunctionDecl &function, const CallSummary &callee,
            ArrayRef<const Expr *> arguments, Uses ofResult) {
    result_.memory |= (callee.memory & ~kReturns) | ((callee.memory & kReturns) ? ofResult : 0);
    result_.needsFrame |= callee.needsFrame;
    result_.keepsOwnAddress |= callee.keepsOwnAddress;
    result_.isPartial |= callee.isPartial;
    for (size_t i = 0; i < arguments.size(); ++i)
      if (i < function.getNumParams() && leadsElsewhere(function.getParamDecl(i)->getType()))
        lend(*arguments[i], callee.parameters[i], ofResult);
      else
        operand(*arguments[i], kAll);
  }

  void lend(const Expr &argument, Uses uses, Uses ofResult) {
    uses = (uses & ~kReturns) | ((uses & kReturns) ? ofResult : 0);
    argument.isGLValue() ? place(argument, uses) : pointer(argument, uses);
  }

  unsigned checkedDepth() {
    // References that are followed again at each use could make the walk grow without bound.
    if (depth_ > plan::kMostExpressionDepth || ++visited_ > 4 * plan::kMostNodes)
      throw NotUnderstood();
    return depth_ + 1;
  }

  const FunctionDecl &function_;
  const ASTContext &ast_;
  CallSummaries &summaries_;
  CallSummary result_;
  bool branches_ = false;
  unsigned depth_ = 0;
  size_t visited_ = 0;
};

} // namespace

CallSummary CallSummary::worst(const FunctionDecl &function) {
  return {kAll, kAll, std::vector<Uses>(function.getNumParams(), kAll), true, true, true};
}

/// For a function of our own headers that says what it does.
CallSummary CallSummaries::ofDeclared(const FunctionDecl &function) {
  const Effects effects = effects_.of(function);
  if ((effects & ~effect::kReads) ||
      mayHoldAddress(function.getReturnType()) != function.getReturnType()->isReferenceType())
    return CallSummary::worst(function);
  const Uses returns = function.getReturnType()->isReferenceType() ? kReturns : 0;
  const auto usesFor = [&](QualType target) {
    return kReads | returns | (target.isConstQualified() ? 0 : kWrites);
  };
  CallSummary result = harmless(function);
  result.memory = usesOf(effects);
  if (const auto *method = dyn_cast<CXXMethodDecl>(&function); method && method->isInstance())
    result.self = usesFor(method->getThisType()->getPointeeType());
  for (const auto &[parameter, uses] : llvm::zip(function.parameters(), result.parameters))
    if (const QualType type = parameter->getType(); leadsElsewhere(type))
      uses = usesFor(type->getPointeeType()) | (type->isPointerType() ? kExceeds : 0);
  return result;
}

const CallSummary &CallSummaries::of(const FunctionDecl &function) {
  // The worst case stands for a function that calls itself.
  const auto [entry, fresh] =
      known_.try_emplace(function.getCanonicalDecl(), CallSummary::worst(function));
  CallSummary &result = entry->second;
  if (!fresh || &behindInvoker(function) != &function)
    return result;
  const FunctionDecl *definition = nullptr;
  if (findQualifier(function, "effect"))
    return result = ofDeclared(function);
  if (function.isTrivial() && function.getOverloadedOperator() == OO_Equal)
    return result = {0, kWrites | kReturns, {kReads}, false, false, false};
  if (!function.hasBody(definition) || function.getBuiltinID())
    return result = ofBuiltin(function);
  try {
    return result = Summariser(*definition, *this).run();
  } catch (const NotUnderstood &) {
    return result;
  }
}

const Expr *unwrapped(const Expr &source) {
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&source))
    return argument->getExpr();
  if (const auto *list = dyn_cast<InitListExpr>(&source); list && list->isTransparent())
    return list->getInit(0);
  if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&source))
    return rewritten->getSemanticForm();
  const auto *unary = dyn_cast<UnaryOperator>(&source);
  return isa<ParenExpr, FullExpr, SubstNonTypeTemplateParmExpr>(source) ||
                 (unary && unary->getOpcode() == UO_Extension)
             ? cast<Expr>(*source.child_begin())
             : nullptr;
}

CallParts partsOf(const CallExpr &call) {
  const ArrayRef<const Expr *> arguments(call.getArgs(), call.getNumArgs());
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(&call))
    return {member->getImplicitObjectArgument(), arguments};
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(call.getDirectCallee());
  if (method && !method->isExplicitObjectMemberFunction() && isa<CXXOperatorCallExpr>(call))
    return {arguments.front(), arguments.drop_front()};
  return {nullptr, arguments};
}

bool isReferenceCast(const FunctionDecl &function) {
  const unsigned id = function.getBuiltinID();
  return id == Builtin::BImove || id == Builtin::BIforward || id == Builtin::BIas_const;
}

bool mayHoldAddress(QualType type) {
  type = QualType(type->getBaseElementTypeUnsafe(), 0);
  if (leadsElsewhere(type))
    return true;
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && record->hasDefinition() &&
         (llvm::any_of(record->fields(),
                       [](const FieldDecl *one) { return mayHoldAddress(one->getType()); }) ||
          llvm::any_of(record->bases(),
                       [](const CXXBaseSpecifier &one) { return mayHoldAddress(one.getType()); }));
}

} // namespace cu2cpp
