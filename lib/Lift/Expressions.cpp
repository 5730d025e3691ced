#include "Lift/Lifter.h"

#include "Analysis/Arithmetic.h"
#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cu2cpp {
namespace {

using plan::kHole;
using plan::Op;

const VarDecl *builtinVariable(const Expr &source) {
  const auto *reference = dyn_cast<DeclRefExpr>(source.IgnoreParenImpCasts());
  const auto *variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
  return variable && spaceOf(*variable) == VariableSpace::Builtin ? variable : nullptr;
}

plan::Expr builtin(const VarDecl &variable, StringRef axis) {
  plan::Expr result;
  result.op = Op::Builtin;
  result.type = plan::unsignedType();
  result.text = (variable.getName() + "." + axis).str();
  return result;
}

} // namespace

std::optional<Lifter::Value> Lifter::constant(const Expr &source) {
  const Spelling text = names_.literalFor(source);
  if (!text)
    return std::nullopt;
  Value result = node(Op::Literal, source.getType(), *text, {});
  if (Expr::EvalResult known; source.EvaluateAsInt(known, ast_))
    result.constant = known.Val.getInt().tryExtValue();
  return result;
}

Lifter::Value Lifter::value(const Expr &source) {
  if (const Expr *target = isa<CastExpr>(source) ? nullptr : volatileAccess(source))
    return volatileStore(source, *target);
  // Constants keep the user's arithmetic and names where they can.
  const bool keepsForm =
      isa<BinaryOperator, UnaryOperator, ParenExpr, ImplicitCastExpr, DeclRefExpr,
          SubstNonTypeTemplateParmExpr, IntegerLiteral, FloatingLiteral>(source);
  const auto *converted = dyn_cast<ImplicitCastExpr>(&source);
  const bool unnamedEnum = converted && converted->getSubExpr()->getType()->isEnumeralType() &&
                           !names_.of(converted->getSubExpr()->getType());
  if (!keepsForm || unnamedEnum)
    if (std::optional<Value> known = source.isGLValue() ? std::nullopt : constant(source))
      return *known;
  Value result = compound(source);
  if (!result.constant && source.getType()->isIntegerType() &&
      (result.op == Op::Literal ||
       (!result.operands.empty() &&
        llvm::all_of(result.operands, [](const Value &one) { return one.constant.has_value(); }))))
    if (const std::optional<Value> known = constant(source))
      result.constant = known->constant;
  return result;
}

/// Old code expects a warp's loads to come before its stores, and those before the next loads.
Lifter::Value Lifter::volatileStore(const Expr &source, const Expr &target) {
  Value store = compound(source);
  if (store.op == Op::Assign && !plan::isPure(store.operands[1]))
    store.operands[1] = spill(std::move(store.operands[1]), "operand");
  const Value place = bind(std::move(store.operands[0]), target, "target");
  const bool replaces = store.text == "=";
  const Value stored = spill(
      replaces ? plan::convert(plan::explicitly(store.operands[1]), place.type) : place, "stored");
  const Value result = store.op == Op::Step && !store.isLvalue ? spill(stored, "old") : stored;
  if (!replaces) {
    store.operands[0] = stored;
    emit(plan::evaluate(std::move(store), place_));
  }
  plan::Stmt meet = plan::marker(plan::Kind::WarpSync, place_);
  meet.label = 1;
  emit(meet);
  emit(plan::evaluate(plan::assign(place, stored), place_));
  emit(meet);
  return result;
}

Lifter::Value Lifter::compound(const Expr &source) {
  const QualType type = source.getType();
  if (isa<IntegerLiteral, FloatingLiteral>(source)) {
    llvm::SmallString<32> buffer;
    const SourceManager &sources = ast_.getSourceManager();
    const StringRef text = Lexer::getSpelling(sources.getSpellingLoc(source.getExprLoc()), buffer,
                                              sources, ast_.getLangOpts());
    // Clang makes literals of its own too.
    if (!text.empty() && (isDigit(text[0]) || text[0] == '.'))
      return node(Op::Literal, type, text.str(), {});
    return node(Op::Literal, type, spell(names_.literalFor(source), "a constant"), {});
  }
  if (const auto *substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(&source)) {
    const auto *owner = dyn_cast<FunctionTemplateDecl>(substituted->getAssociatedDecl());
    const bool ofKernel = frame_.function == &kernel_ && owner && !substituted->getPackIndex() &&
                          type->isIntegerType();
    for (const auto &[parameter, argument] : templateBindings(kernel_))
      if (const auto *own = dyn_cast<NonTypeTemplateParmDecl>(parameter);
          ofKernel && own && own->getIndex() == substituted->getIndex())
        return node(Op::Literal, type, parameterName(*own), {});
    if (std::optional<Value> known = constant(source))
      return *known;
  }
  if (isa<ParenExpr, FullExpr, MaterializeTemporaryExpr, SubstNonTypeTemplateParmExpr>(source))
    return value(*cast<Expr>(*source.child_begin()));
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&source))
    return value(*argument->getExpr());
  if (const auto *initial = dyn_cast<CXXDefaultInitExpr>(&source))
    if (initial->getExpr()->isEvaluatable(ast_))
      return value(*initial->getExpr());
  if (const auto *name = dyn_cast<DeclRefExpr>(&source))
    return reference(*name->getDecl(), source);
  if (const auto *access = dyn_cast<MemberExpr>(&source))
    return member(*access);
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&source)) {
    const Expr *array = element->getBase()->IgnoreParenImpCasts();
    return node(
        Op::Index, type, "",
        values({array->getType()->isArrayType() ? array : element->getBase(), element->getIdx()}));
  }
  if (const auto *operation = dyn_cast<UnaryOperator>(&source))
    return unary(*operation);
  if (const auto *operation = dyn_cast<BinaryOperator>(&source))
    return binary(*operation);
  if (const auto *operation = dyn_cast<ConditionalOperator>(&source))
    return conditional(*operation, operation->isGLValue());
  if (const auto *operation = dyn_cast<CastExpr>(&source))
    return conversion(*operation);
  if (const auto *operation = dyn_cast<CallExpr>(&source))
    return call(*operation);
  if (const auto *operation = dyn_cast<CXXConstructExpr>(&source))
    return construct(*operation);
  if (const auto *made = dyn_cast<CompoundLiteralExpr>(&source); made && !type->isArrayType())
    return value(*made->getInitializer());
  if (const auto *items = dyn_cast<InitListExpr>(&source))
    return list(*items);
  if (const auto *block = dyn_cast<StmtExpr>(&source);
      block && !block->getSubStmt()->body_empty()) {
    for (const Stmt *stmt : llvm::drop_end(block->getSubStmt()->body(), type->isVoidType() ? 0 : 1))
      statement(stmt);
    if (const auto *last = dyn_cast<Expr>(block->getSubStmt()->body_back());
        last && !type->isVoidType())
      return spill(value(*last), "result");
    if (type->isVoidType())
      return node(Op::Literal, type, "void()", {});
  }
  if (const auto *lambda = dyn_cast<LambdaExpr>(&source))
    return closure(*lambda);
  if (isa<CXXThisExpr>(source) && frame_.self)
    return addressOf(*frame_.self, type->getPointeeType());
  if (const auto *name = dyn_cast<PredefinedExpr>(&source))
    return value(*name->getFunctionName());
  if (const auto *text = dyn_cast<StringLiteral>(&source); text && text->isOrdinary()) {
    std::string spelled;
    llvm::raw_string_ostream stream(spelled);
    text->outputString(stream);
    return node(Op::Literal, type, spelled, {});
  }
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(source))
    return node(Op::Literal, type, "nullptr", {});
  if (const auto *here = dyn_cast<SourceLocExpr>(&source);
      here && here->getIdentKind() == SourceLocIdentKind::File)
    return node(Op::Literal, type, "__builtin_FILE()", {});
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(source))
    return node(Op::Literal, type,
                type->isArrayType() ? "{}"
                                    : "cu2cpp::Type<" + spell(names_.of(type), "a type") + ">()",
                {});
  decline(isa<CXXBindTemporaryExpr>(source) ? "it has a temporary with a destructor"
          : isa<CXXNewExpr, CXXDeleteExpr>(source)
              ? "it uses new or delete"
              : std::string("it has a ") + source.getStmtClassName());
}

Lifter::Value Lifter::reference(const ValueDecl &decl, const Expr &source) {
  if (const auto bound = frame_.bindings.find(&decl); bound != frame_.bindings.end())
    return bound->second;
  const auto *variable = dyn_cast<VarDecl>(&decl);
  const VariableSpace space = variable ? spaceOf(*variable) : VariableSpace::Host;
  if (space == VariableSpace::Shared)
    return sharedVariable(*variable);
  if (space == VariableSpace::Builtin)
    return node(Op::Call, source.getType(),
                typeOf(source.getType()).name + '{' + kHole + ", " + kHole + ", " + kHole + '}',
                {builtin(*variable, "x"), builtin(*variable, "y"), builtin(*variable, "z")});
  const bool local =
      decl.getParentFunctionOrMethod() && !(variable && variable->hasExternalStorage());
  const Spelling name = local || unlikeHost_.contains(&decl) ? std::nullopt : names_.of(decl);
  if (std::optional<Value> known = space == VariableSpace::Host ? constant(source) : std::nullopt) {
    if (name && decl.getDeclContext()->getRedeclContext()->isFileContext())
      known->text = *name;
    return *known;
  }
  return node(variable ? Op::Global : Op::Literal, source.getType(),
              spell(variable && !variable->isLocalExternDecl() ? name : std::nullopt,
                    "'" + decl.getNameAsString() + "'"),
              {});
}

Lifter::Value Lifter::sharedVariable(const VarDecl &decl) {
  const bool dynamic = decl.hasExternalStorage() && decl.getType()->isArrayType();
  if (!dynamic && !decl.isLocalVarDecl()) {
    Value result = node(Op::Global, decl.getType(),
                        spell(names_.of(decl), "'" + decl.getNameAsString() + "'") + "()", {});
    result.effects = effect::kShared;
    return result;
  }
  plan::Variable *&variable = shared_[&decl];
  if (!variable) {
    variable = &addVariable(decl.getName().str(), typeOf(decl.getType()));
    variable->home = dynamic ? plan::Variable::DynamicShared : plan::Variable::Shared;
    variable->alignment = std::max(1U, decl.getMaxAlignment() / 8);
  }
  return plan::read(*variable);
}

Lifter::Value Lifter::member(const MemberExpr &source) {
  const ValueDecl &decl = *source.getMemberDecl();
  if (const VarDecl *variable = builtinVariable(*source.getBase()))
    return builtin(*variable, decl.getName());
  if (!isa<FieldDecl>(decl))
    return reference(decl, source);

  if (!names_.canAccess(decl))
    decline("'" + decl.getNameAsString() + "' is not public");
  Value object = value(*source.getBase());
  if (source.isArrow())
    object =
        plan::dereference(std::move(object), typeOf(source.getBase()->getType()->getPointeeType()));
  else if (!decl.getType()->isScalarType())
    object = whole(std::move(object), *source.getBase());
  if (!decl.getIdentifier())
    return object;
  const std::string name = decl.getName().str();
  if (!decl.getType()->isReferenceType())
    return node(Op::Member, source.getType(), name, {std::move(object)});
  Value result = node(Op::Call, source.getType(), kHole + ('.' + name), {std::move(object)});
  result.isLvalue = true;
  return result;
}

Lifter::Value Lifter::unary(const UnaryOperator &source) {
  Value operand = value(*source.getSubExpr());
  const std::string op = UnaryOperator::getOpcodeStr(source.getOpcode()).str();
  switch (source.getOpcode()) {
  case UO_Extension:
    return operand;
  case UO_Deref:
    return plan::dereference(std::move(operand), typeOf(source.getType()));
  case UO_AddrOf:
    return addressOf(std::move(operand), source.getSubExpr()->getType());
  case UO_Plus:
  case UO_Minus:
  case UO_Not:
  case UO_LNot:
    return node(Op::Prefix, source.getType(), op, {std::move(operand)});
  default:
    if (!source.isIncrementDecrementOp())
      decline("it uses " + op);
    Value result = node(Op::Step, source.getType(), source.isPrefix() ? op + kHole : kHole + op,
                        {std::move(operand)});
    result.isLvalue = source.isPrefix();
    return result;
  }
}

Lifter::Value Lifter::binary(const BinaryOperator &source) {
  if (source.isLogicalOp())
    return logical(source);
  if (source.isCommaOp()) {
    discard(*source.getLHS());
    return value(*source.getRHS());
  }
  if (source.isPtrMemOp() || source.getOpcode() == BO_Cmp)
    decline("it uses " + source.getOpcodeStr().str());
  const bool assigns = source.isAssignmentOp();
  std::vector<Value> operands = assigns ? values({source.getRHS(), source.getLHS()})
                                        : values({source.getLHS(), source.getRHS()});
  if (assigns)
    std::swap(operands[0], operands[1]);
  if (const auto guard = rightOperandGuard(source, ast_)) {
    operands[1] = node(Op::Call, source.getRHS()->getType(), *guard + kHole + ')', {operands[1]});
    operands[1].role = Value::Guard;
  }
  return node(assigns ? Op::Assign : Op::Binary, source.getType(), source.getOpcodeStr().str(),
              std::move(operands));
}

Lifter::Value Lifter::logical(const BinaryOperator &source) {
  const bool all = source.getOpcode() == BO_LAnd;
  if (const std::optional<Value> known = constant(*source.getLHS()))
    return (known->constant != 0) == all ? plan::explicitly(value(*source.getRHS())) : *known;
  Value left = value(*source.getLHS()), right;
  plan::Body before = capture([&] { right = value(*source.getRHS()); });
  if (before.empty())
    return node(Op::Binary, source.getType(), all ? "&&" : "||",
                {std::move(left), std::move(right)});
  Value result = spill(std::move(left), "holds");
  before.push_back(plan::evaluate(plan::assign(result, std::move(right)), place_));
  emit(plan::when(all ? result : plan::negate(result), std::move(before), place_));
  return result;
}

Lifter::Value Lifter::contents(const Expr &source) {
  const auto *choice = dyn_cast<ConditionalOperator>(source.IgnoreParens());
  return choice ? conditional(*choice, false) : value(source);
}

Lifter::Value Lifter::conditional(const ConditionalOperator &source, bool wantsAddress) {
  const auto lifted = [&](const Expr *arm) { return wantsAddress ? value(*arm) : contents(*arm); };
  if (const std::optional<Value> known = constant(*source.getCond()))
    return plan::explicitly(
        lifted(known->constant != 0 ? source.getTrueExpr() : source.getFalseExpr()));
  Value test = value(*source.getCond());
  if (source.getType()->isVoidType()) {
    plan::Stmt branch =
        plan::when(std::move(test), capture([&] { discard(*source.getTrueExpr()); }), place_);
    branch.other = capture([&] { discard(*source.getFalseExpr()); });
    emit(std::move(branch));
    return node(Op::Literal, source.getType(), "void()", {});
  }
  Value yes, no;
  plan::Stmt branch =
      plan::when(test, capture([&] { yes = lifted(source.getTrueExpr()); }), place_);
  branch.other = capture([&] { no = lifted(source.getFalseExpr()); });
  if (branch.body.empty() && branch.other.empty())
    return node(Op::Conditional, source.getType(), "",
                {std::move(test), std::move(yes), std::move(no)});
  const bool place =
      wantsAddress && (!source.getType().isConstQualified() || (isPlace(yes) && isPlace(no)));
  plan::Variable &chosen = addVariable(
      "chosen", typeOf(place ? ast_.getPointerType(source.getType()) : source.getType()));
  if (!chosen.type.plain || (place && !(isPlace(yes) && isPlace(no))))
    decline("a ?: with calls in it gives a value that cannot be kept");
  emit(plan::declare(chosen, std::nullopt, place_));
  for (const auto &[arm, result] : {std::pair(&branch.body, &yes), std::pair(&branch.other, &no)})
    arm->push_back(plan::evaluate(
        plan::assign(plan::read(chosen), place ? addressOf(*result, source.getType()) : *result),
        place_));
  emit(std::move(branch));
  return place ? plan::dereference(plan::read(chosen), typeOf(source.getType()))
               : plan::read(chosen);
}

Lifter::Value Lifter::conversion(const CastExpr &source) {
  const QualType type = source.getType();
  const CastKind kind = source.getCastKind();
  if (kind == CK_ToVoid) {
    discard(*source.getSubExpr());
    return node(Op::Literal, type, "void()", {});
  }
  Value operand =
      kind == CK_LValueToRValue ? contents(*source.getSubExpr()) : value(*source.getSubExpr());
  // A derived class may hide the names of its base.
  const bool toBase = kind == CK_DerivedToBase || kind == CK_UncheckedDerivedToBase;
  const bool written = isa<ExplicitCastExpr>(source) || toBase;
  if (needsSaturation(source, ast_))
    return plan::call("cu2cpp::saturate<" + spell(names_.of(type.getUnqualifiedType()), "a type") +
                          '>',
                      {std::move(operand)}, typeOf(type));
  if (kind == CK_ArrayToPointerDecay)
    return node(operand.op == Op::Literal ? Op::Cast : Op::Decay, type, "", {std::move(operand)});
  const bool samePlace =
      source.isGLValue() && !toBase && kind != CK_LValueBitCast && kind != CK_BaseToDerived;
  const bool sameValue = kind == CK_LValueToRValue || kind == CK_ConstructorConversion ||
                         kind == CK_UserDefinedConversion ||
                         (kind == CK_NoOp && type->isRecordType());
  if (samePlace && !(written && kind == CK_NoOp && !type.isConstQualified() &&
                     source.getSubExpr()->getType().isConstQualified()))
    return operand;
  if (sameValue && !source.isGLValue())
    return operand;
  if (kind == CK_LValueToRValueBitCast)
    return node(Op::Call, type,
                "__builtin_bit_cast(" + spell(names_.of(type), "a type") + ", " + kHole + ')',
                {std::move(operand)});
  // A written cast to the type that its implicit part has already reached.
  if (written && kind == CK_NoOp && source.isPRValue() && type->isArithmeticType())
    return plan::explicitly(std::move(operand));
  if (source.isGLValue())
    operand = isPlace(operand) ? whole(std::move(operand), *source.getSubExpr())
                               : spill(std::move(operand), "temporary");
  const QualType target =
      source.isGLValue() ? ast_.getLValueReferenceType(type) : type.getUnqualifiedType();
  Value result =
      node(Op::Cast, type, written ? spell(names_.of(target), "a type") : "", {std::move(operand)});
  result.isLvalue = source.isGLValue();
  return result;
}

Lifter::Value Lifter::list(const InitListExpr &source) {
  const QualType type = source.getType();
  if (source.isTransparent() || source.isStringLiteralInit() ||
      (type->isScalarType() && source.getNumInits() == 1))
    return plan::explicitly(value(*source.getInit(0)));
  if (const FieldDecl *field = source.getInitializedFieldInUnion();
      field && field->getFieldIndex() != 0)
    decline("it initialises a union by name");
  if (const Expr *rest = source.getArrayFiller();
      rest && !isa<ImplicitValueInitExpr>(rest) && !rest->isEvaluatable(ast_))
    decline("it leaves out elements whose values are not constant");
  std::vector<Value> items = values(source.inits());
  std::string text =
      type->isArrayType()
          ? "{"
          : "cu2cpp::Type<" + spell(names_.of(type.getUnqualifiedType()), "a type") + ">{";
  if (const std::string name = typeOf(type).name;
      type->isRecordType() && !name.starts_with("typename"))
    text = name + '{';
  const auto *record = type->getAsRecordDecl();
  const bool keepsReferences = record && llvm::any_of(record->fields(), [](const FieldDecl *one) {
                                 return one->getType()->isReferenceType();
                               });
  for (Value &item : items) {
    text += std::string(&item == items.data() ? "" : ", ") + kHole;
    item = plan::explicitly(std::move(item));
    const bool isAddress = item.type.isPointer() && !isPlace(item);
    item.passing = keepsReferences || isAddress ? Value::Retained : Value::Read;
  }
  return node(Op::Call, type, text + '}', std::move(items));
}

} // namespace cu2cpp
