#include "Emit/Convergence.h"

#include "Analysis/Calls.h"
#include "Analysis/LockstepIdioms.h"

#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cu2cpp {
namespace {

/// Outside every other wrap of the same expression.
constexpr int kOutermost = -2;

bool holds(const Stmt &root, llvm::function_ref<bool(const Stmt &)> matches) {
  bool found = false;
  forEachEvaluated(&root, [&](const Stmt &node) { found = found || matches(node); });
  return found;
}

bool names(const Stmt &root, StringRef variable) {
  return holds(root, [&](const Stmt &node) {
    const auto *name = dyn_cast<DeclRefExpr>(&node);
    return name && name->getDecl()->getIdentifier() && name->getDecl()->getName() == variable;
  });
}

/// Visits each branch that stores and comes straight after a store, with that store's target.
void forEachSecondStore(const FunctionDecl &function,
                        llvm::function_ref<void(const IfStmt &, const Expr &)> visit) {
  forEachEvaluated(function, [&](const Stmt &node) {
    const auto *block = dyn_cast<CompoundStmt>(&node);
    if (!block || block->body_empty())
      return;
    for (const auto &[before, next] : llvm::zip(block->body(), llvm::drop_begin(block->body()))) {
      const Expr *target = storesAgain(*before, *next);
      if (target && plainCondition(*next))
        visit(*cast<IfStmt>(next), *target);
    }
  });
}

/// Where the function skips a barrier by a constant or by the size of the block.
SourceLocation findSkippedBarrier(const FunctionDecl &function, EffectAnalysis &effects) {
  // An instantiation has lost the arm that `if constexpr` discards.
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  std::set<SourceLocation> guards;
  forEachEvaluated(pattern ? *pattern : function, [&](const Stmt &node) {
    if (const auto *branch = dyn_cast<IfStmt>(&node); branch && maySkipBarrier(*branch, effects))
      guards.insert(branch->getIfLoc());
  });
  SourceLocation found;
  forEachEvaluated(function, [&](const Stmt &node) {
    const auto *branch = dyn_cast<IfStmt>(&node);
    bool taken = true;
    if (branch && guards.contains(branch->getIfLoc()) &&
        (branch->getCond()->EvaluateAsBooleanCondition(taken, function.getASTContext())
             ? !taken
             : names(*branch->getCond(), "blockDim")))
      found = branch->getIfLoc();
  });
  return found;
}

/// Where all lanes store through one of a helper's pointers, and then some through another.
SourceLocation findLeadersStore(const FunctionDecl &helper) {
  const auto throughParameter = [](const Stmt &node) {
    const auto *name = dyn_cast<DeclRefExpr>(&node);
    return name && isa<ParmVarDecl>(name->getDecl()) && name->getType()->isPointerType();
  };
  SourceLocation found;
  forEachSecondStore(helper, [&](const IfStmt &branch, const Expr &first) {
    if (holds(first, throughParameter) && names(first, "threadIdx") &&
        names(*branch.getCond(), "threadIdx") && holds(*branch.getThen(), throughParameter))
      found = branch.getIfLoc();
  });
  return found;
}

class ConvergenceMarker {
public:
  explicit ConvergenceMarker(DeviceContext &context) : context_(context) {}

  void mark(const Stmt &node) {
    if (isConvergingCall(node)) {
      if (const auto range = context_.log.rangeOf(node.getSourceRange()))
        context_.edits.wrap(*range, "(cu2cpp::CallScope(" + std::to_string(range->last) + "), ",
                            ")", kOutermost + 1);
    } else if (const Expr *condition = plainCondition(node);
               condition && !isa<IfStmt>(node) && mayDrawApart(node)) {
      // A lane that has finished a round is further on than any that is still in it.
      const auto loop = context_.log.rangeOf(node.getSourceRange());
      const auto range = context_.log.rangeOf(condition->getSourceRange());
      if (loop && range)
        context_.edits.wrap(*range, "cu2cpp::step(" + std::to_string(loop->last + 1) + "), (", ")",
                            kOutermost);
    }
  }

  /// Where all lanes store and then some lanes store again, the second store lands last on a GPU.
  /// Lanes that ran one after the other would let a later lane's first store overwrite it.
  void orderStores(const IfStmt &second) {
    if (const auto range = context_.log.rangeOf(second.getCond()->getSourceRange()))
      context_.edits.wrap(*range, "cu2cpp::step(" + std::to_string(range->first) + "), (", ")",
                          kOutermost);
  }

  /// Code that skips a barrier because its block is one warp counts on the lanes being together.
  void replaceSkippedBarrier(const IfStmt &branch) {
    const auto start = context_.log.indexOf(branch.getIfLoc());
    if (!start || !maySkipBarrier(branch, context_.effects))
      return;
    const std::string meet = "(cu2cpp::step(" + std::to_string(*start) + "), false)";
    const Expr *condition = plainCondition(branch);
    if (const auto range =
            condition ? context_.log.rangeOf(condition->getSourceRange()) : std::nullopt)
      context_.edits.wrap(*range, "(", ") || " + meet, kOutermost);
    else
      context_.edits.wrap({*start, *start}, "if " + meet + " {} else ", "", kOutermost);
  }

private:
  bool asksWhoIsActive(const FunctionDecl &function) {
    if (function.getIdentifier() && function.getName() == "__activemask")
      return true;
    const FunctionDecl *definition = function.getDefinition();
    if (!definition || !(context_.effects.of(*definition) & effect::kWarp))
      return false;
    if (const auto [known, isNew] = asks_.try_emplace(definition, false); !isNew)
      return known->second;
    return asks_[definition] = llvm::any_of(callsIn(*definition), [&](const Call &call) {
             return call.callee && asksWhoIsActive(*call.callee);
           });
  }

  bool isConvergingCall(const Stmt &node) {
    const auto *call = dyn_cast<CallExpr>(&node);
    if (!call || call->isInstantiationDependent() || isa<CUDAKernelCallExpr>(call))
      return false;
    const FunctionDecl *callee = call->getDirectCallee();
    return callee && !callee->isConstexprSpecified() && !isa<CXXConversionDecl>(callee) &&
           ((context_.effects.of(*callee) & effect::kVolatile) || asksWhoIsActive(*callee));
  }

  /// Whether lanes could meet in different rounds of the loop.
  bool mayDrawApart(const Stmt &loop) {
    bool converges = false, branches = false;
    forEachEvaluated(&loop, [&](const Stmt &node) {
      const auto *value = dyn_cast<Expr>(&node);
      if (value && value->isInstantiationDependent())
        return;
      const bool isCall = isConvergingCall(node);
      converges = converges || isCall || volatileAccess(node);
      branches = branches || isCall ||
                 (&node != &loop &&
                  isa<IfStmt, SwitchStmt, ForStmt, WhileStmt, DoStmt, ConditionalOperator>(node));
    });
    return converges && branches;
  }

  DeviceContext &context_;
  std::map<const FunctionDecl *, bool> asks_;
};

} // namespace

const Expr *plainCondition(const Stmt &node) {
  if (const auto *branch = dyn_cast<IfStmt>(&node))
    return branch->isConstexpr() || branch->getConditionVariable() ? nullptr : branch->getCond();
  if (const auto *loop = dyn_cast<ForStmt>(&node))
    return loop->getConditionVariable() ? nullptr : loop->getCond();
  if (const auto *loop = dyn_cast<WhileStmt>(&node))
    return loop->getConditionVariable() ? nullptr : loop->getCond();
  const auto *loop = dyn_cast<DoStmt>(&node);
  // A macro's do { } while (0) has one round.
  return loop && !isa<IntegerLiteral, CXXBoolLiteralExpr>(loop->getCond()->IgnoreImpCasts())
             ? loop->getCond()
             : nullptr;
}

void addConvergenceMarks(const FunctionText &function, DeviceContext &context) {
  ConvergenceMarker marker(context);
  for (const FunctionDecl *instance : function.instances) {
    const Effects effects = context.effects.of(*instance);
    if (effects & (effect::kWarp | effect::kVolatile))
      forEachStatement(*instance, [&](const Stmt &node) { marker.mark(node); });
    if (effects & (effect::kWarp | effect::kBarrier))
      forEachEvaluated(*function.written, [&](const Stmt &node) {
        if (const auto *branch = dyn_cast<IfStmt>(&node))
          marker.replaceSkippedBarrier(*branch);
      });
    // Only code that works by warps counts on the order of its lanes' stores.
    if (effects & effect::kWarp)
      forEachSecondStore(*instance,
                         [&](const IfStmt &second, const Expr &) { marker.orderStores(second); });
  }
}

SourceLocation findLockStep(const FunctionDecl &kernel, bool mayBeOneWarp,
                            EffectAnalysis &effects) {
  llvm::SetVector<const FunctionDecl *> reached;
  reached.insert(&kernel);
  for (size_t i = 0; i < reached.size(); ++i) {
    const FunctionDecl &function = *reached[i];
    SourceLocation found = mayBeOneWarp ? findSkippedBarrier(function, effects) : SourceLocation();
    // A kernel's own pointers lead to arrays of their own, but a helper's may overlap.
    if (found.isInvalid() && i > 0 && (effects.of(function) & effect::kWarp) &&
        !effects.sharedVariables(kernel).empty())
      found = findLeadersStore(function);
    if (found.isValid())
      return found;
    for (const Call &call : callsIn(function))
      if (const FunctionDecl *callee = call.callee ? call.callee->getDefinition() : nullptr;
          callee && call.kind != Call::Kind::Launch &&
          (effects.of(*callee) & (effect::kWarp | effect::kBarrier)))
        reached.insert(callee);
  }
  return {};
}

} // namespace cu2cpp
