#include "Analysis/Waits.h"

#include "Analysis/Assembly.h"
#include "Analysis/Calls.h"
#include "Analysis/Effects.h"
#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

#include <set>

using namespace clang;

namespace cu2cpp {
namespace {

using EffectsOf = llvm::function_ref<Effects(const FunctionDecl &)>;
using Variables = std::set<const VarDecl *>;
constexpr Effects kObserves = effect::kAtomic | effect::kVolatile | effect::kUnknown;

bool anyNode(const Stmt *root, llvm::function_ref<bool(const Stmt &)> test) {
  bool found = false;
  forEachEvaluated(root, [&](const Stmt &node) { found = found || test(node); });
  return found;
}

bool mentions(const Stmt *root, const Variables &variables) {
  return anyNode(root, [&](const Stmt &node) {
    const auto *reference = dyn_cast<DeclRefExpr>(&node);
    return reference && variables.contains(dyn_cast<VarDecl>(reference->getDecl()));
  });
}

bool callsNamed(const Stmt &node, StringRef prefix) {
  const auto *call = dyn_cast<CallExpr>(&node);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && callee->getIdentifier() && callee->getName().starts_with(prefix) &&
         call->getNumArgs() >= 2;
}

/// The variables that `node` itself may set. A store through a pointer counts for the pointer.
Variables targetsOf(const Stmt &node) {
  Variables result;
  const auto add = [&](const Expr *lvalue) {
    if (const auto *unary = dyn_cast<UnaryOperator>(lvalue->IgnoreParenCasts()))
      lvalue = unary->getSubExpr()->IgnoreParenCasts();
    if (const VarDecl *variable = variableOf(*lvalue))
      result.insert(variable);
  };
  if (const auto *binary = dyn_cast<BinaryOperator>(&node); binary && binary->isAssignmentOp()) {
    add(binary->getLHS());
  } else if (const auto *unary = dyn_cast<UnaryOperator>(&node)) {
    if (unary->isIncrementDecrementOp())
      add(unary->getSubExpr());
  } else if (const auto *declarations = dyn_cast<DeclStmt>(&node)) {
    for (const Decl *decl : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl))
        result.insert(variable);
  } else if (const auto *assembly = dyn_cast<GCCAsmStmt>(&node)) {
    for (const Expr *output : assembly->outputs())
      add(output);
  } else if (const auto *call = dyn_cast<CallExpr>(&node); call && !callsNamed(node, "atomic")) {
    for (const Expr *argument : call->arguments())
      if (argument->isLValue() || isa<UnaryOperator>(argument->IgnoreParenCasts()))
        add(argument);
  }
  return result;
}

const Expr *conditionOf(const Stmt &node) {
  if (const auto *loop = dyn_cast<ForStmt>(&node))
    return loop->getCond();
  if (const auto *loop = dyn_cast<WhileStmt>(&node))
    return loop->getCond();
  if (const auto *loop = dyn_cast<DoStmt>(&node))
    return loop->getCond();
  if (const auto *branch = dyn_cast<IfStmt>(&node))
    return branch->getCond();
  if (const auto *branch = dyn_cast<SwitchStmt>(&node))
    return branch->getCond();
  return nullptr;
}

bool isLoop(const Stmt &node) { return isa<ForStmt, WhileStmt, DoStmt>(node); }

/// Follows observed values through the variables of one loop.
class LoopInspector {
public:
  LoopInspector(const Stmt &loop, EffectsOf effectsOf) : loop_(loop), effectsOf_(effectsOf) {
    forEachRepeated([&](const Stmt &node) {
      if (!isa<CallExpr>(node))
        assigned_.merge(targetsOf(node));
    });
  }

  bool mayWait() {
    for (size_t known = -1; known != observed_.size();) {
      known = observed_.size();
      forEachRepeated([&](const Stmt &node) { spread(node); });
    }
    bool result = dependsOnOthers(conditionOf(loop_));
    forEachRepeated([&](const Stmt &node) {
      result = result || (dependsOnOthers(conditionOf(node)) && leavesLoop(node)) ||
               (!isa<ForStmt>(loop_) && (effectsOf(node) & effect::kFence));
    });
    return result;
  }

  bool observes(const Stmt &node) const {
    return volatileAccess(node) ? !isa<BinaryOperator>(node)
                                : (effectsOf(node) & kObserves) && !endsByItself(node);
  }

private:
  void forEachRepeated(StmtVisitor visit) const {
    const auto *counted = dyn_cast<ForStmt>(&loop_);
    for (const Stmt *part : loop_.children())
      if (!counted || part != counted->getInit())
        forEachEvaluated(part, visit);
  }

  Effects effectsOf(const Stmt &node) const {
    if (const auto *assembly = dyn_cast<GCCAsmStmt>(&node))
      return effectsOfAssembly(*assembly);
    const auto *call = dyn_cast<CallExpr>(&node);
    if (!call)
      return 0;
    const FunctionDecl *callee = call->getDirectCallee();
    if (!callee)
      return effect::kUnknown;
    // A helper that throws away what its atomics give back learns nothing from them.
    const Effects effects = effectsOf_(*callee);
    return (effects & effect::kUsesAtomic) || findQualifier(*callee, "effect")
               ? effects
               : effects & ~effect::kAtomic;
  }

  bool endsByItself(const Stmt &node) const {
    if (callsNamed(node, "atomicCAS"))
      return mentions(cast<CallExpr>(node).getArg(1), assigned_) ||
             (mentions(cast<CallExpr>(node).getArg(0), assigned_) && !changesElsewhere(node));
    if (!callsNamed(node, "atomicAdd") && !callsNamed(node, "atomicSub") &&
        !callsNamed(node, "atomicInc") && !callsNamed(node, "atomicMin") &&
        !callsNamed(node, "atomicMax"))
      return false;
    const auto &call = cast<CallExpr>(node);
    if (mentions(call.getArg(0), assigned_))
      return !changesElsewhere(node);
    Expr::EvalResult amount;
    const bool zero =
        call.getArg(1)->EvaluateAsInt(amount, call.getCalleeDecl()->getASTContext()) &&
        amount.Val.getInt().isZero();
    return !zero && !callsNamed(node, "atomicM") && !changesElsewhere(node);
  }

  /// Whether the loop has a second atomic on the same word, as one that releases a lock.
  bool changesElsewhere(const Stmt &atomic) const {
    const auto profile = [](const Stmt &call) {
      llvm::FoldingSetNodeID id;
      const auto &typed = cast<CallExpr>(call);
      typed.getArg(0)->IgnoreParenCasts()->Profile(id, typed.getCalleeDecl()->getASTContext(),
                                                   true);
      return id;
    };
    return anyNode(&loop_, [&](const Stmt &other) {
      return &other != &atomic && callsNamed(other, "atomic") && profile(other) == profile(atomic);
    });
  }

  bool dependsOnOthers(const Stmt *value) const {
    return mentions(value, observed_) ||
           anyNode(value, [&](const Stmt &node) { return observes(node); });
  }

  void spread(const Stmt &node) {
    if (dependsOnOthers(conditionOf(node)))
      forEachEvaluated(&node, [&](const Stmt &inner) { observed_.merge(targetsOf(inner)); });
    else if (Variables targets = targetsOf(node); !targets.empty() && dependsOnOthers(&node))
      observed_.merge(targets);
  }

  static bool leavesLoop(const Stmt &branch) {
    const bool ownsBreaks = isLoop(branch) || isa<SwitchStmt>(branch);
    return anyNode(&branch, [&](const Stmt &node) {
      return isa<ReturnStmt, GotoStmt, ContinueStmt>(node) || (!ownsBreaks && isa<BreakStmt>(node));
    });
  }

  const Stmt &loop_;
  EffectsOf effectsOf_;
  Variables assigned_, observed_;
};

} // namespace

std::vector<const Stmt *> findWaitingLoops(const Stmt &body, EffectsOf effectsOf) {
  std::vector<const Stmt *> result;
  forEachEvaluated(&body, [&](const Stmt &node) {
    if (isLoop(node) && LoopInspector(node, effectsOf).mayWait())
      result.push_back(&node);
    if (const auto *jump = dyn_cast<GotoStmt>(&node)) {
      const LoopInspector whole(body, effectsOf);
      const LabelStmt *label = jump->getLabel()->getStmt();
      const SourceManager &sources = jump->getLabel()->getASTContext().getSourceManager();
      if (sources.isBeforeInTranslationUnit(label->getBeginLoc(), jump->getBeginLoc()) &&
          anyNode(&body, [&](const Stmt &inner) { return whole.observes(inner); }))
        result.push_back(label);
    }
  });
  return result;
}

} // namespace cu2cpp
