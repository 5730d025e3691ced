// Statements. Every jump becomes a Leave of a Scope.
#include "Lift/Lifter.h"

#include "Analysis/LockstepIdioms.h"
#include "Lift/Text.h"
#include "Plan/Budget.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cu2cpp {

using plan::Body;
using plan::Kind;
using plan::Op;

Body Lifter::bodyOf(const Stmt *stmt) {
  const auto deeper = descend(depth_, plan::kMostDepth);
  return capture([&] { statement(stmt); });
}

void Lifter::emitScope(int label, std::string flag, Body body) {
  plan::Stmt scope = plan::marker(Kind::Scope, site_);
  scope.label = label;
  scope.comment = std::move(flag);
  scope.body = std::move(body);
  emit(std::move(scope));
}

void Lifter::emitLeave(int label) {
  plan::Stmt jump = plan::marker(Kind::Leave, site_);
  jump.label = label;
  emit(std::move(jump));
}

void Lifter::statement(const Stmt *stmt) {
  if (!stmt)
    return;
  const SourceManager &sources = ast_.getSourceManager();
  const SourceLocation start = stmt->getBeginLoc();
  const llvm::SaveAndRestore restore(site_);
  if (start.isValid() && !sources.isInSystemHeader(sources.getExpansionLoc(start))) {
    site_ = siteOf(start);
    if (!isa<CompoundStmt>(stmt))
      comment_ += commentsAt(sources, start);
  }
  dispatch(*stmt);
}

void Lifter::dispatch(const Stmt &stmt) {
  if (const auto *source = dyn_cast<Expr>(&stmt)) {
    discard(*source);
  } else if (const auto *block = dyn_cast<CompoundStmt>(&stmt)) {
    liftSequence({block->body_begin(), block->body_end()});
  } else if (isa<AttributedStmt, NullStmt>(stmt)) {
    for (const Stmt *inner : stmt.children())
      statement(inner);
  } else if (const auto *declarations = dyn_cast<DeclStmt>(&stmt)) {
    for (const Decl *decl : declarations->decls())
      declaration(*decl);
  } else if (const auto *test = dyn_cast<IfStmt>(&stmt)) {
    liftIf(*test);
  } else if (const auto *counted = dyn_cast<ForStmt>(&stmt)) {
    if (counted->getConditionVariable() && counted->getInc())
      decline("the condition of a for loop declares a variable");
    if (counted->getInit())
      dispatch(*counted->getInit());
    liftLoop(stmt, counted->getConditionVariableDeclStmt(), counted->getCond(), nullptr,
             counted->getBody(), counted->getInc(), false);
  } else if (const auto *ranged = dyn_cast<CXXForRangeStmt>(&stmt)) {
    liftRangeFor(*ranged);
  } else if (const auto *repeated = dyn_cast<WhileStmt>(&stmt)) {
    liftLoop(stmt, repeated->getConditionVariableDeclStmt(), repeated->getCond(), nullptr,
             repeated->getBody(), nullptr, false);
  } else if (const auto *atLeastOnce = dyn_cast<DoStmt>(&stmt)) {
    liftLoop(stmt, nullptr, atLeastOnce->getCond(), nullptr, atLeastOnce->getBody(), nullptr, true);
  } else if (const auto *cases = dyn_cast<SwitchStmt>(&stmt)) {
    liftSwitch(*cases);
  } else if (const auto *exit = dyn_cast<ReturnStmt>(&stmt)) {
    liftReturn(*exit);
  } else if (isa<BreakStmt, ContinueStmt>(stmt)) {
    emitLeave(isa<BreakStmt>(stmt) ? frame_.breakLabel : frame_.continueLabel);
  } else if (const auto *ptx = dyn_cast<GCCAsmStmt>(&stmt)) {
    assembly(*ptx);
  } else {
    decline(isa<GotoStmt, LabelStmt>(stmt) ? "it uses goto"
                                           : std::string("it has a ") + stmt.getStmtClassName());
  }
}

void Lifter::liftSequence(ArrayRef<const Stmt *> statements) {
  const Stmt *before = nullptr;
  for (const Stmt *next : statements) {
    if (keepsLockstep_ && before && (context_.effects.of(*frame_.function) & effect::kWarp) &&
        storesAgain(*before, *next))
      emit(plan::marker(Kind::WarpSync, site_));
    statement(before = next);
  }
}

void Lifter::liftIf(const IfStmt &stmt) {
  statement(stmt.getInit());
  statement(stmt.getConditionVariableDeclStmt());
  const Expr *condition = stmt.getCond();
  if (!condition)
    decline("it uses 'if consteval'");
  if (skippedBarriers_.contains(stmt.getIfLoc()))
    emit(plan::marker(Kind::WarpSync, site_));
  if (const std::optional<Value> known = constant(*condition)) {
    statement(known->constant != 0 ? stmt.getThen() : stmt.getElse());
    return;
  }
  Value test = value(*condition);
  plan::Stmt result = plan::when(std::move(test), bodyOf(stmt.getThen()), site_);
  result.otherwise = bodyOf(stmt.getElse());
  emit(std::move(result));
}

void Lifter::liftLoop(const Stmt &loop, const Stmt *test, const Expr *condition, const Stmt *first,
                      const Stmt *body, const Expr *step, bool testsLast) {
  const llvm::SaveAndRestore breaks(frame_.breakLabel, ++labels_),
      continues(frame_.continueLabel, ++labels_);
  const llvm::SaveAndRestore waits(
      inWait_, llvm::is_contained(context_.effects.waitingLoops(*frame_.function), &loop));
  plan::Stmt result = plan::marker(Kind::Loop, site_);
  result.comment = std::exchange(comment_, "");
  const std::optional<Value> known =
      condition ? constant(*condition) : plan::literal(1, plan::boolType());
  Body tested = capture([&] {
    statement(test);
    if (!known || known->constant == 0)
      result.operands = {value(*condition)};
    if (result.hasValue() && (testsLast || !out_->empty()))
      emit(plan::when(plan::negate(std::exchange(result.operands, {})[0]),
                      capture([&] { emitLeave(frame_.breakLabel); }), site_));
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
  result.step = capture([&] {
    if (step)
      discard(*step);
    if (inWait_)
      emit(plan::invoke(plan::call(plan::Intrinsic::Spin, {}, plan::Type()), nullptr, site_));
  });
  emitScope(frame_.breakLabel, "inLoop", plan::only(std::move(result)));
}

void Lifter::liftRangeFor(const CXXForRangeStmt &stmt) {
  statement(stmt.getInit());
  if (const auto *list =
          dyn_cast<CXXStdInitializerListExpr>(stmt.getRangeInit()->IgnoreImplicit())) {
    // The list's own class is only a way to its array.
    const auto *begin = cast<VarDecl>(stmt.getBeginStmt()->getSingleDecl());
    const Place items = place(*list->getSubExpr());
    const Value first = plan::unary(Op::Decay, items, types_.of(begin->getType()));
    frame_.bindings[begin] = plan::read(materialize(first, "item"));
    frame_.bindings[cast<VarDecl>(stmt.getEndStmt()->getSingleDecl())] = plan::read(materialize(
        plan::binary(Op::Add, first, plan::literal(int64_t(items.type->count), plan::intType())),
        "end"));
  } else {
    for (const Stmt *part : {stmt.getRangeStmt(), stmt.getBeginStmt(), stmt.getEndStmt()})
      statement(part);
  }
  liftLoop(stmt, nullptr, stmt.getCond(), stmt.getLoopVarStmt(), stmt.getBody(), stmt.getInc(),
           false);
}

void Lifter::liftSwitch(const SwitchStmt &stmt) {
  statement(stmt.getInit());
  statement(stmt.getConditionVariableDeclStmt());
  const QualType type = stmt.getCond()->getType();
  const Value selector = spill(asNumber(value(*stmt.getCond()), type), "selector");
  const auto either = [](std::optional<Value> known, Value more) {
    return known ? plan::binary(Op::Or, std::move(*known), std::move(more)) : more;
  };
  const auto matches = [&](const CaseStmt &label) {
    if (label.getRHS())
      decline("it has a case range");
    if (++nodes_ > plan::kMostNodes)
      decline("it is too large");
    return plan::binary(Op::Equal, selector, asNumber(convert(value(*label.getLHS()), type), type));
  };
  std::optional<Value> anyCase;
  size_t labels = 0;
  for (const SwitchCase *label = stmt.getSwitchCaseList(); label;
       label = label->getNextSwitchCase(), ++labels)
    if (const auto *one = dyn_cast<CaseStmt>(label))
      anyCase = either(std::move(anyCase), matches(*one));
  if (labels > plan::kMostExpressionDepth)
    decline("it is too large");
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
        body.back().body.back().kind == Kind::Leave)
      reached.reset();
    for (; const auto *label = dyn_cast<SwitchCase>(inner); inner = label->getSubStmt(), --labels)
      reached = either(std::move(reached), isa<CaseStmt>(label) ? matches(*cast<CaseStmt>(label))
                                           : anyCase            ? plan::negate(*anyCase)
                                                     : plan::literal(1, plan::boolType()));
    if (starts && reached) {
      plan::forEachExpr(*reached, [&](const Value &) { ++nodes_; });
      body.push_back(plan::when(*reached, {}, site_));
    }
    for (plan::Stmt &one : bodyOf(inner))
      if (one.kind == Kind::Declare && !one.hasValue())
        declarations.push_back(std::move(one));
      else if (!body.empty())
        body.back().body.push_back(std::move(one));
  }
  if (labels != 0)
    decline("a case label stands inside another statement");
  plan::append(declarations, std::move(body));
  emitScope(frame_.breakLabel, "inSwitch", std::move(declarations));
}

void Lifter::liftReturn(const ReturnStmt &stmt) {
  if (const Expr *source = stmt.getRetValue(); source && frame_.result) {
    const QualType type = frame_.function->getReturnType();
    Value result = type->isReferenceType() ? addressOf(place(*source), type.getNonReferenceType())
                                           : value(*source);
    emit(plan::assign(plan::read(*frame_.result), std::move(result), site_));
  } else if (source) {
    discard(*source);
  }
  emitLeave(frame_.returnLabel);
}

} // namespace cu2cpp
