#include "Lift/Lift.h"
#include "Lift/Lifter.h"

#include "Analysis/Calls.h"
#include "Analysis/Spaces.h"
#include "Lift/Text.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cu2cpp {
namespace {

using plan::Body;
using plan::Kind;
using plan::Op;

/// Past this many statements, lowering would cost more to compile than it is worth.
constexpr size_t kMostStatements = 6000;

/// `v += x` and `++v` on an integer or a pointer as `v = v + x`, the one form that passes know.
plan::Expr withPlainAssignment(plan::Expr value, const plan::Type &computed) {
  const bool steps = value.op == Op::Step;
  if ((!steps && (value.op != Op::Assign || value.text == "=")) ||
      value.operands[0].op != Op::Variable)
    return value;
  const plan::Expr target = value.operands[0];
  if (!target.type.isPointer() &&
      !(target.type.isInteger() && target.type.bytes >= 4 && computed.isInteger()))
    return value;
  const auto implicitly = [](plan::Expr from, const plan::Type &type) {
    if (from.type.kind == type.kind && from.type.bytes == type.bytes)
      return from;
    plan::Expr result = plan::convert(std::move(from), type);
    result.text.clear();
    return result;
  };
  const std::string op = !steps ? value.text.substr(0, value.text.size() - 1)
                         : value.text.find('+') != std::string::npos ? "+"
                                                                     : "-";
  plan::Expr amount = steps ? plan::literal(1, plan::intType()) : std::move(value.operands[1]);
  if (steps && target.type.isInteger()) {
    amount = implicitly(std::move(amount), computed);
    amount.constant = 1;
  }
  plan::Expr result = plan::binary(op, implicitly(target, computed), std::move(amount), computed);
  result.elementBytes = value.elementBytes;
  return plan::assign(target, implicitly(std::move(result), target.type));
}

/// Names the construct at `node` if plans cannot express it safely; null otherwise.
const char *unsafeConstruct(const Stmt &node, const ASTContext &ast) {
  const auto isLocal = [](const Expr *place) {
    const VarDecl *variable = variableOf(*place);
    return variable && variable->hasLocalStorage() && spaceOf(*variable) == VariableSpace::Host;
  };
  if (const auto *unary = dyn_cast<UnaryOperator>(&node);
      unary && unary->getOpcode() == UO_AddrOf && isLocal(unary->getSubExpr()))
    return "the address of a local";
  if (!isa<ArraySubscriptExpr>(node))
    for (const Stmt *child : node.children())
      if (const auto *decay = dyn_cast_or_null<CastExpr>(child);
          decay && decay->getCastKind() == CK_ArrayToPointerDecay && isLocal(decay->getSubExpr()))
        return "the address of a local";
  if (const auto *member = dyn_cast<MemberExpr>(&node);
      member && (member->refersToBitField() || !member->getMemberDecl()->isCXXInstanceMember()))
    return "a bit-field or a static member";
  if (const auto *made = dyn_cast<CXXConstructExpr>(&node);
      made && !made->getConstructor()->isTrivial() &&
      !ast.getSourceManager().isInSystemHeader(made->getConstructor()->getLocation()))
    return "a constructor";
  if (const auto *update = dyn_cast<CompoundAssignOperator>(&node);
      update && update->getRHS()->HasSideEffects(ast) &&
      !ast.getSourceManager().isInSystemHeader(update->getOperatorLoc())) {
    bool changesTarget = false;
    forEachEvaluated(update->getRHS(), [&](const Stmt &inner) {
      const auto *call = dyn_cast<CallExpr>(&inner);
      changesTarget |= call && llvm::any_of(call->arguments(), [](const Expr *one) {
                         return one->isLValue() && isWritable(one->getType());
                       });
    });
    if (changesTarget)
      return "a side effect in a compound assignment";
  }
  if (const auto *test = dyn_cast<IfStmt>(&node);
      test && test->getCond() && test->getCond()->HasSideEffects(ast, false) &&
      isa<BinaryOperator>(test->getCond()->IgnoreParenCasts()) &&
      cast<BinaryOperator>(test->getCond()->IgnoreParenCasts())->isAssignmentOp())
    return "an assignment as a condition";
  if (const auto *cast = dyn_cast<ExplicitCastExpr>(&node);
      cast &&
      (cast->getType()->isPointerType() ? cast->getType()->getPointeeType() : cast->getType())
          ->isArrayType())
    return "a cast to an array";
  if (const auto *declarations = dyn_cast<DeclStmt>(&node))
    for (const Decl *decl : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl);
          isa<DecompositionDecl>(decl) ||
          (variable && variable->getType()->isArrayType() &&
           variable->getType()->getBaseElementTypeUnsafe()->isEnumeralType()))
        return "a structured binding or an array of enums";
  const auto *call = dyn_cast<CallExpr>(&node);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  if (!callee)
    return nullptr;
  if (callee->getIdentifier() && callee->getName().contains("alloca"))
    return "alloca";
  if (call->isGLValue() && llvm::any_of(call->arguments(), [](const Expr *one) {
        return isa<MaterializeTemporaryExpr>(one);
      }))
    return "a reference to a temporary";
  const auto *name = dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts());
  return name && name->hadMultipleCandidates() &&
                 !ast.getSourceManager().isInSystemHeader(callee->getLocation())
             ? "a call of an overloaded function"
             : nullptr;
}

/// Declines a function that has an unsafe construct, itself or in a callee of the user's.
void requireSafe(const FunctionDecl &function, EffectAnalysis &effects,
                 std::set<const FunctionDecl *> &seen) {
  const ASTContext &ast = function.getASTContext();
  if (!seen.insert(&function).second ||
      ast.getSourceManager().isInSystemHeader(function.getLocation()))
    return;
  std::set<const Stmt *> guardedMeetings;
  forEachEvaluated(function, [&](const Stmt &node) {
    if (const auto *test = dyn_cast<IfStmt>(&node))
      forEachEvaluated(test->getThen(), [&](const Stmt &inner) {
        const auto *call = dyn_cast<CallExpr>(&inner);
        if (call && call->getDirectCallee() &&
            (effects.of(*call->getDirectCallee()) & effect::kWarp))
          guardedMeetings.insert(test);
      });
    if (const char *what = guardedMeetings.size() > 1 ? "warp operations under several conditions"
                                                      : unsafeConstruct(node, ast))
      throw plan::Declined{{"", node.getBeginLoc().getRawEncoding()},
                           std::string("it has ") + what};
  });
  for (const Call &call : callsIn(function))
    if (call.callee)
      requireSafe(*call.callee, effects, seen);
}

} // namespace

void liftKernel(const FunctionDecl &kernel, EffectAnalysis &effects,
                const std::set<const Decl *> &unlikeHost, OpenedClasses &opened, plan::Plan &plan) {
  std::set<const FunctionDecl *> seen;
  requireSafe(kernel, effects, seen);
  // These passes assume more about aliasing, overflow or types than they show.
  plan.disabled.insert({"affine", "runs", "interior", "gather-atomics", "jam", "vectorise"});
  Lifter(kernel, effects, unlikeHost, opened, plan).run();
}

Lifter::Lifter(const FunctionDecl &kernel, EffectAnalysis &effects,
               const std::set<const Decl *> &unlikeHost, OpenedClasses &opened, plan::Plan &plan)
    : kernel_(kernel), ast_(kernel.getASTContext()), effects_(effects), unlikeHost_(unlikeHost),
      plan_(plan), names_(kernel, &opened), out_(&plan.body) {}

void Lifter::run() {
  const FunctionDecl *written = kernel_.getTemplateInstantiationPattern();
  plan_.place = place_ = {lineDirective(ast_.getSourceManager(), kernel_.getLocation()).substr(1),
                          kernel_.getLocation().getRawEncoding()};
  for (const auto &[parameter, argument] : templateBindings(kernel_))
    plan_.reserved.insert(parameterName(*parameter));
  const ArrayRef<ParmVarDecl *> declared = (written ? *written : kernel_).parameters();
  const size_t pack =
      llvm::find_if(declared, [](const Decl *one) { return one->isParameterPack(); }) -
      declared.begin();
  for (const ParmVarDecl *parameter : kernel_.parameters()) {
    const std::string name = parameterName(*parameter);
    if (name == "blockIdx" || name == "blockDim" || name == "gridDim" || name == "launch")
      decline("a parameter is called '" + name + "'");
    const QualType type = parameter->getType();
    if (const size_t index = parameter->getFunctionScopeIndex(); index >= pack) {
      if (pack + 1 != declared.size())
        decline("a parameter follows its parameter pack");
      const Value element = node(Op::Global, type.getNonReferenceType(),
                                 "cu2cpp::nth<" + std::to_string(index - pack) + ">(" +
                                     parameterName(*declared[pack]) + "...)",
                                 {});
      frame_.bindings[parameter] = type->isReferenceType() ? element : spill(element, name);
      continue;
    }
    plan::Variable &variable = plan_.add(name, typeOf(type.getNonReferenceType()));
    variable.home = plan::Variable::Parameter;
    frame_.bindings[parameter] = type->isReferenceType()
                                     ? node(Op::Global, type.getNonReferenceType(), name, {})
                                     : plan::read(variable);
  }
  frame_.function = &kernel_;
  frame_.returnLabel = ++labels_;
  emitScope(frame_.returnLabel, "running", bodyOf(kernel_.getBody()));

  plan::forEachExpr(plan_.body, [&](const Value &one) {
    if (one.op == Op::Closure)
      decline("it uses a lambda other than by calling it");
  });
  for (const plan::Variable *one : plan::writtenIn(plan_.body))
    if (one->home == plan::Variable::Parameter && (!one->type.plain || one->type.name.empty()))
      decline("each thread needs its own '" + one->name + "', which cannot be copied simply");
  for (const auto &[decl, variable] : shared_)
    if (sharedInCalls_.contains(decl))
      decline("'" + variable->name + "' is also used in a call that cannot be inlined");
  plan_.definitions = names_.definitions();
}

void Lifter::decline(const std::string &reason) const { throw plan::Declined{place_, reason}; }

void Lifter::emit(plan::Stmt stmt) {
  if (++size_ > kMostStatements)
    decline("it is too large");
  if (stmt.kind != Kind::Scope && stmt.kind != Kind::Jump)
    stmt.comment = std::exchange(comment_, "") + stmt.comment;
  out_->push_back(std::move(stmt));
}

Body Lifter::capture(llvm::function_ref<void()> build) {
  Body body;
  const llvm::SaveAndRestore redirect(out_, &body);
  const llvm::SaveAndRestore hold(comment_, std::string());
  build();
  return body;
}

Body Lifter::bodyOf(const Stmt *stmt) {
  return capture([&] { statement(stmt); });
}

void Lifter::emitScope(int label, std::string flag, Body body) {
  plan::Stmt scope = plan::marker(Kind::Scope, place_);
  scope.label = label;
  scope.comment = std::move(flag);
  scope.body = std::move(body);
  emit(std::move(scope));
}

void Lifter::emitJump(int label) {
  plan::Stmt jump = plan::marker(Kind::Jump, place_);
  jump.label = label;
  emit(std::move(jump));
}

void Lifter::statement(const Stmt *stmt) {
  if (!stmt)
    return;
  const SourceManager &sources = ast_.getSourceManager();
  const SourceLocation start = stmt->getBeginLoc();
  const llvm::SaveAndRestore restore(place_);
  if (start.isValid() && !sources.isInSystemHeader(sources.getExpansionLoc(start))) {
    place_ = {lineDirective(sources, start).substr(1), start.getRawEncoding()};
    if (!isa<CompoundStmt>(stmt))
      comment_ += commentsAt(sources, start);
  }
  dispatch(*stmt);
}

void Lifter::dispatch(const Stmt &stmt) {
  if (const auto *source = dyn_cast<Expr>(&stmt)) {
    discard(*source);
  } else if (isa<CompoundStmt, AttributedStmt, NullStmt>(stmt)) {
    for (const Stmt *inner : stmt.children())
      statement(inner);
  } else if (const auto *declarations = dyn_cast<DeclStmt>(&stmt)) {
    for (const Decl *decl : declarations->decls())
      declaration(*decl);
  } else if (const auto *test = dyn_cast<IfStmt>(&stmt)) {
    branch(*test);
  } else if (const auto *counted = dyn_cast<ForStmt>(&stmt)) {
    if (counted->getInit())
      dispatch(*counted->getInit());
    loop(counted->getConditionVariableDeclStmt(), counted->getCond(), nullptr, counted->getBody(),
         counted->getInc(), false);
  } else if (const auto *ranged = dyn_cast<CXXForRangeStmt>(&stmt)) {
    for (const Stmt *part :
         std::initializer_list<const Stmt *>{ranged->getInit(), ranged->getRangeStmt(),
                                             ranged->getBeginStmt(), ranged->getEndStmt()})
      statement(part);
    loop(nullptr, ranged->getCond(), ranged->getLoopVarStmt(), ranged->getBody(), ranged->getInc(),
         false);
  } else if (const auto *repeated = dyn_cast<WhileStmt>(&stmt)) {
    loop(repeated->getConditionVariableDeclStmt(), repeated->getCond(), nullptr,
         repeated->getBody(), nullptr, false);
  } else if (const auto *atLeastOnce = dyn_cast<DoStmt>(&stmt)) {
    loop(nullptr, atLeastOnce->getCond(), nullptr, atLeastOnce->getBody(), nullptr, true);
  } else if (const auto *cases = dyn_cast<SwitchStmt>(&stmt)) {
    choice(*cases);
  } else if (const auto *exit = dyn_cast<ReturnStmt>(&stmt)) {
    returning(*exit);
  } else if (isa<BreakStmt, ContinueStmt>(stmt)) {
    emitJump(isa<BreakStmt>(stmt) ? frame_.breakLabel : frame_.continueLabel);
  } else if (const auto *ptx = dyn_cast<GCCAsmStmt>(&stmt)) {
    assembly(*ptx);
  } else {
    decline(isa<GotoStmt, LabelStmt>(stmt) ? "it uses goto"
                                           : std::string("it has a ") + stmt.getStmtClassName());
  }
}

void Lifter::declaration(const Decl &decl) {
  const auto *local = dyn_cast<VarDecl>(&decl);
  // Types and constants are spelt out where they are used, and shared variables found there.
  if (!local || spaceOf(*local) == VariableSpace::Shared || local->hasExternalStorage())
    return;
  const QualType type = local->getType();
  if (type.isConstQualified() && local->hasInit() && type->isScalarType() &&
      names_.literalFor(*local->getInit()))
    return;
  variable(*local);
  if (const auto *parts = dyn_cast<DecompositionDecl>(local))
    for (const BindingDecl *part : parts->bindings()) {
      if (part->getHoldingVar())
        variable(*part->getHoldingVar());
      frame_.bindings[part] = value(*part->getBinding());
    }
}

void Lifter::variable(const VarDecl &decl) {
  const QualType type = decl.getType();
  const std::string name = localName(decl, "whole");
  const Expr *init = decl.getInit();
  if (decl.isStaticLocal() && !(type.isConstQualified() && init && init->isEvaluatable(ast_)))
    decline("'" + name + "' is static");
  if (type->isReferenceType()) {
    frame_.bindings[&decl] = bind(value(*init), *init, name);
    return;
  }
  if (type.isDestructedType())
    decline("'" + name + "' has a destructor");
  const auto *made = dyn_cast_or_null<CXXConstructExpr>(init);
  const bool bare = !init || (made && made->getConstructor()->isTrivial() &&
                              made->getNumArgs() == 0 && !made->requiresZeroInitialization());
  const unsigned alignment = decl.getMaxAlignment() > ast_.getTypeAlign(type.getCanonicalType())
                                 ? decl.getMaxAlignment() / 8
                                 : 1;
  if (type->isArrayType()) {
    plan::Variable &array = addVariable(name, typeOf(type));
    array.alignment = alignment;
    frame_.bindings[&decl] = plan::read(array);
    if (bare)
      emit(plan::declare(array, std::nullopt, place_));
    else
      arrayVariable(array, decl);
    return;
  }
  std::optional<Value> start = bare ? std::nullopt : std::optional(value(*init));
  if (start && start->op == Op::Closure) {
    frame_.bindings[&decl] = *start;
    return;
  }
  plan::Variable &local = addVariable(name, typeOf(type));
  local.alignment = alignment;
  frame_.bindings[&decl] = plan::read(local);
  emit(plan::declare(local, std::move(start), place_));
}

void Lifter::arrayVariable(plan::Variable &array, const VarDecl &decl) {
  constexpr size_t kMostElementsToAssign = 64;
  const Expr &init = *decl.getInit()->IgnoreImplicit();
  const QualType element = ast_.getBaseElementType(decl.getType());
  if (element.isConstQualified() && element->isArithmeticType() &&
      init.isConstantInitializer(decl.getASTContext(), false)) {
    array.home = plan::Variable::Table;
    plan_.tables.push_back(plan::declare(array, value(init), place_));
    return;
  }
  if (!isa<InitListExpr>(init) || !element->isScalarType() ||
      array.type.totalBytes() > kMostElementsToAssign * array.type.bytes) {
    const auto *made = dyn_cast<CXXConstructExpr>(&init);
    if (made &&
        !llvm::all_of(made->arguments(), [&](const Expr *one) { return one->isEvaluatable(ast_); }))
      decline("'" + array.name + "' has an unusual initialiser");
    Value start = made ? withArguments(*made, *made->getConstructor(), nullptr, {}) : value(init);
    if (made)
      start.text = "{}";
    emit(plan::declare(array, std::move(start), place_));
    return;
  }
  // Element by element, so that the array can be laid out in any way.
  emit(plan::declare(array, std::nullopt, place_));
  const std::function<void(const Value &, QualType, const Expr *)> fill = [&](const Value &place,
                                                                              QualType type,
                                                                              const Expr *source) {
    const ConstantArrayType *rows = ast_.getAsConstantArrayType(type);
    const auto *items = dyn_cast_or_null<InitListExpr>(source);
    if (rows && source && !items && !isa<ImplicitValueInitExpr>(source))
      decline("'" + array.name + "' has an unusual initialiser");
    if (!rows)
      emit(plan::evaluate(
          plan::assign(place, source ? value(*source) : plan::literal(0, plan::intType())),
          place_));
    for (unsigned i = 0; rows && rows->getSize().ugt(i); ++i)
      fill(node(Op::Index, rows->getElementType(), "", {place, plan::literal(i, plan::intType())}),
           rows->getElementType(), items && i < items->getNumInits() ? items->getInit(i) : nullptr);
  };
  fill(plan::read(array), decl.getType(), &init);
}

void Lifter::branch(const IfStmt &stmt) {
  statement(stmt.getInit());
  statement(stmt.getConditionVariableDeclStmt());
  const Expr *condition = stmt.getCond();
  if (!condition)
    decline("it uses 'if consteval'");
  if (const std::optional<Value> known = constant(*condition)) {
    statement(known->constant != 0 ? stmt.getThen() : stmt.getElse());
    return;
  }
  Value test = value(*condition);
  plan::Stmt result = plan::when(std::move(test), bodyOf(stmt.getThen()), place_);
  result.other = bodyOf(stmt.getElse());
  emit(std::move(result));
}

void Lifter::loop(const Stmt *test, const Expr *condition, const Stmt *first, const Stmt *body,
                  const Expr *step, bool testsLast) {
  const llvm::SaveAndRestore breaks(frame_.breakLabel, ++labels_),
      continues(frame_.continueLabel, ++labels_);
  plan::Stmt result = plan::marker(Kind::Loop, place_);
  result.comment = std::exchange(comment_, "");
  const std::optional<Value> known =
      condition ? constant(*condition) : plan::literal(1, plan::boolType());
  Body tested = capture([&] {
    statement(test);
    if (!known || known->constant == 0)
      result.value = value(*condition);
    if (result.value && (testsLast || !out_->empty()))
      emit(plan::when(plan::negate(*std::exchange(result.value, std::nullopt)),
                      capture([&] { emitJump(frame_.breakLabel); }), place_));
  });
  Body round = capture([&] {
    statement(first);
    emitScope(frame_.continueLabel, "inRound", bodyOf(body));
  });
  if (testsLast && known && known->constant == 0) {
    emitScope(frame_.breakLabel, "inside", std::move(round));
    return;
  }
  result.body = std::move(testsLast ? round : tested);
  plan::append(result.body, std::move(testsLast ? tested : round));
  result.other = capture([&] {
    if (step)
      discard(*step);
  });
  emitScope(frame_.breakLabel, "inLoop", {std::move(result)});
}

void Lifter::choice(const SwitchStmt &stmt) {
  statement(stmt.getInit());
  statement(stmt.getConditionVariableDeclStmt());
  const Value selector = spill(value(*stmt.getCond()), "selector");
  const auto either = [](std::optional<Value> known, Value more) {
    return known ? plan::binary("||", std::move(*known), std::move(more), plan::boolType()) : more;
  };
  const auto matches = [&](const CaseStmt &label) {
    if (label.getRHS())
      decline("it has a case range");
    return plan::binary("==", selector, value(*label.getLHS()), plan::boolType());
  };
  std::optional<Value> anyCase;
  size_t labels = 0;
  for (const SwitchCase *label = stmt.getSwitchCaseList(); label;
       label = label->getNextSwitchCase(), ++labels)
    if (const auto *one = dyn_cast<CaseStmt>(label))
      anyCase = either(std::move(anyCase), matches(*one));
  const auto *sections = dyn_cast<CompoundStmt>(stmt.getBody());
  if (!sections)
    decline("it has a switch without braces");

  // Each section runs if one of the labels that fall through to it matches.
  const llvm::SaveAndRestore breaks(frame_.breakLabel, ++labels_);
  Body declarations, body;
  std::optional<Value> reached;
  for (const Stmt *inner : sections->body()) {
    const bool starts = isa<SwitchCase>(inner);
    if (starts && !body.empty() && !body.back().body.empty() &&
        body.back().body.back().kind == Kind::Jump)
      reached.reset();
    for (; const auto *label = dyn_cast<SwitchCase>(inner); inner = label->getSubStmt(), --labels)
      reached = either(std::move(reached), isa<CaseStmt>(label) ? matches(*cast<CaseStmt>(label))
                                           : anyCase            ? plan::negate(*anyCase)
                                                     : plan::literal(1, plan::boolType()));
    if (starts && reached)
      body.push_back(plan::when(*reached, {}, place_));
    for (plan::Stmt &one : bodyOf(inner))
      if (one.kind == Kind::Declare && !one.value)
        declarations.push_back(std::move(one));
      else if (!body.empty())
        body.back().body.push_back(std::move(one));
  }
  if (labels != 0)
    decline("a case label stands inside another statement");
  plan::append(declarations, std::move(body));
  emitScope(frame_.breakLabel, "inSwitch", std::move(declarations));
}

void Lifter::returning(const ReturnStmt &stmt) {
  if (const Expr *source = stmt.getRetValue(); source && frame_.result) {
    Value result = value(*source);
    if (frame_.function->getReturnType()->isReferenceType())
      result = addressOf(std::move(result), source->getType());
    emit(plan::evaluate(plan::assign(plan::read(*frame_.result), std::move(result)), place_));
  } else if (source) {
    discard(*source);
  }
  emitJump(frame_.returnLabel);
}

void Lifter::discard(const Expr &source) {
  const Expr *bare = source.IgnoreParens();
  if (const auto *full = dyn_cast<FullExpr>(bare))
    return discard(*full->getSubExpr());
  if (const auto *dropped = dyn_cast<CastExpr>(bare);
      dropped && dropped->getCastKind() == CK_ToVoid)
    return discard(*dropped->getSubExpr());
  const auto *operation = dyn_cast<BinaryOperator>(bare);
  if (operation && operation->isCommaOp()) {
    discard(*operation->getLHS());
    return discard(*operation->getRHS());
  }
  // `a = b = 0` as two statements, each of which may then run once for many threads.
  if (const auto *inner = operation && operation->getOpcode() == BO_Assign
                              ? dyn_cast<BinaryOperator>(operation->getRHS()->IgnoreParenImpCasts())
                              : nullptr;
      inner && inner->getOpcode() == BO_Assign && isa<DeclRefExpr>(inner->getLHS()) &&
      !operation->getType().isVolatileQualified() &&
      ast_.hasSameType(inner->getType(), operation->getType())) {
    discard(*inner);
    std::vector<Value> sides = values({inner->getLHS(), operation->getLHS()});
    return emit(plan::evaluate(plan::assign(std::move(sides[1]), std::move(sides[0])), place_));
  }
  const auto *update = dyn_cast<CompoundAssignOperator>(bare);
  Value result = withPlainAssignment(
      value(*bare), typeOf(update ? update->getComputationResultType() : bare->getType()));
  if (plan::isPure(result))
    return;
  // `Type(name);` would declare a variable.
  if (result.op == Op::Call && result.text.starts_with(result.type.name + '('))
    result.text = "(void)" + result.text;
  emit(plan::evaluate(std::move(result), place_));
}

} // namespace cu2cpp
