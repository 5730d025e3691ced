#include "Analysis/Waits.h"

#include "Analysis/Assembly.h"
#include "Analysis/Calls.h"
#include "Analysis/Effects.h"
#include "Analysis/Progress.h"
#include "Analysis/Spaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace cu2cpp {
namespace {

using EffectsOf = llvm::function_ref<Effects(const FunctionDecl &)>;

class WaitFinder {
public:
  WaitFinder(const Stmt &body, EffectsOf effectsOf) : unaliased_(unaliasedLocals(body)) {
    forEachEvaluated(&body, [&](const Stmt &node) { classify(node, effectsOf); });
  }

  /// Whether the body has any means to see what another thread does meanwhile.
  bool seesOthers() const { return !observers_.empty() || !fences_.empty(); }

  bool mayWait(const Loop &loop) const {
    const bool hasFence = holdsAny(loop, fences_);
    if (!hasFence && !holdsAny(loop, observers_))
      return false;
    if (const Expr *counterTest = findCounterTest(loop, unaliased_))
      return Influence(loop, observersBut(nullptr)).reaches(counterTest) || pollsForAWhile(loop);

    const Stmt *progress =
        findBoundedTicket(loop, [&](const Stmt &node) { return atomics_.contains(&node); });
    if (progress || (progress = findRetriedSwap(loop)))
      return Influence(loop, observersBut(progress)).decidesExit();

    // Nothing shows that the loop ends, so any path from an observation to an exit counts. After a
    // fence, a plain load observes too. Tickets are followed by name only, since a loop that
    // appends to a queue stores under them all the time.
    const Influence tickets(loop, drawsTicket);
    const Influence polls(
        loop, [&](const Stmt &node) { return observers_.contains(&node) && !drawsTicket(node); },
        &unaliased_, hasFence);
    return tickets.decidesExit() || tickets.decidesContinue() || polls.decidesExit() ||
           polls.decidesContinue();
  }

private:
  using Nodes = llvm::DenseSet<const Stmt *>;

  void classify(const Stmt &node, EffectsOf effectsOf) {
    using namespace effect;
    Effects effects = isa<AtomicExpr>(node) ? kAtomic | kUsesAtomic : 0;
    if (const auto *assembly = dyn_cast<GCCAsmStmt>(&node))
      effects = effectsOfAssembly(*assembly) | kUsesAtomic;
    if (volatileAccess(node) && !isa<BinaryOperator>(node))
      effects = kVolatile;
    std::vector<Call> calls;
    appendCalls(node, calls);
    for (const Call &call : calls)
      if (call.kind == Call::Kind::Indirect)
        effects |= kUnknown;
      else if (call.kind == Call::Kind::Direct)
        effects |=
            effectsOf(*call.callee) | (findQualifier(*call.callee, "effect") ? kUsesAtomic : 0);
    if (effects & (kAtomic | kUnknown))
      atomics_.insert(&node);
    if (effects & kFence)
      fences_.insert(&node);
    // A helper that throws away what its atomics give back learns nothing from them.
    if ((effects & (kVolatile | kUnknown)) || ((effects & kAtomic) && (effects & kUsesAtomic)))
      observers_.insert(&node);
  }

  static bool holdsAny(const Loop &loop, const Nodes &nodes) {
    return llvm::any_of(loop.repeated, [&](const Stmt *node) { return nodes.contains(node); });
  }

  Influence::IsSource observersBut(const Stmt *excused) const {
    return [this, excused](const Stmt &node) {
      return &node != excused && observers_.contains(&node);
    };
  }

  /// Whether a counted loop may end early on what it sees at one address, as a wait with a time
  /// limit does. An atomic whose address moves on is a search, and a ticket is never the same.
  bool pollsForAWhile(const Loop &loop) const {
    Variables changing;
    for (const Stmt *node : loop.repeated)
      if (isa<BinaryOperator, UnaryOperator>(node))
        llvm::set_union(changing, targetsOf(*node));
    changing.erase(nullptr);
    const Influence rounds(loop, [&](const Stmt &node) {
      return isa<DeclRefExpr>(node) && changing.contains(variableOf(cast<Expr>(node)));
    });
    const auto polls = [&](const Stmt &node) {
      return observers_.contains(&node) && !drawsTicket(node) &&
             !rounds.reaches(atomicAddress(node));
    };
    return Influence(loop, polls).decidesExit();
  }

  const Variables unaliased_;
  /// The nodes whose results may show what another thread did; those with an atomic; with a fence.
  Nodes observers_, atomics_, fences_;
};

bool jumpsBack(const GotoStmt &jump) {
  const LabelDecl &label = *jump.getLabel();
  return label.getASTContext().getSourceManager().isBeforeInTranslationUnit(
      label.getStmt()->getBeginLoc(), jump.getBeginLoc());
}

} // namespace

std::vector<const Stmt *> findWaitingLoops(const Stmt &body, EffectsOf effectsOf) {
  const WaitFinder finder(body, effectsOf);
  std::vector<const Stmt *> result;
  if (!finder.seesOthers())
    return result;
  forEachEvaluated(&body, [&](const Stmt &node) {
    if (isLoop(node) && finder.mayWait(Loop(node)))
      result.push_back(&node);
    if (const auto *jump = dyn_cast<GotoStmt>(&node);
        jump && jumpsBack(*jump) && !llvm::is_contained(result, jump->getLabel()->getStmt()))
      result.push_back(jump->getLabel()->getStmt());
  });
  return result;
}

} // namespace cu2cpp
