#include "Vectors/Rows.h"

#include "Vectors/Memory.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Scalar/DCE.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

namespace cu2cpp::vectors {
namespace {

constexpr unsigned kMostInstructions = 150, kMostCopies = 8, kLanes = 8;

/// Whether the load's address moves by one element, or by a pair of words, in each round of the
/// loop.
bool followsRow(LoadInst &load, const Loop &loop, ScalarEvolution &evolution) {
  const auto *address = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(load.getPointerOperand()));
  const auto *step = address && address->getLoop() == &loop
                         ? dyn_cast<SCEVConstant>(address->getStepRecurrence(evolution))
                         : nullptr;
  const int64_t bytes = load.getDataLayout().getTypeStoreSize(load.getType());
  return step && bytes <= Bundle::kWordBytes &&
         (step->getAPInt().abs() == bytes || step->getAPInt().abs() == 2 * Bundle::kWordBytes);
}

/// A bundle stays within one block, and ends at a store.
std::vector<LoadInst *> findRowLoads(const LoopInfo &loops, ScalarEvolution &evolution) {
  std::vector<LoadInst *> loads;
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    BasicBlock &body = *loop->getHeader();
    if (loop->getNumBlocks() == 1 && body.size() <= kMostInstructions &&
        none_of(body, std::mem_fn(&Instruction::mayHaveSideEffects)))
      for (Instruction &instruction : body)
        if (auto *load = dyn_cast<LoadInst>(&instruction);
            load && followsRow(*load, *loop, evolution))
          loads.push_back(load);
  }
  return loads;
}

} // namespace

void unrollRows(const Round &round, const Storage &storage, FunctionAnalysisManager &analyses) {
  Function &function = round.function();
  LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  const std::vector<LoadInst *> loads = findRowLoads(loops, evolution);
  if (loads.empty())
    return;

  const Shapes shapes(round, loops, kLanes, KnownBits(32));
  const Accesses accesses(shapes, storage, kLanes, evolution);
  MapVector<Loop *, unsigned> copies;
  for (const LoadInst *load : loads)
    if (Loop *loop = loops.getLoopFor(load->getParent());
        accesses.isScattered(*load) && !shapes.flow().graphOf(loop).diverges)
      copies[loop] = load->getType()->getScalarSizeInBits() < 32 ? kMostCopies : Bundle::kMostWords;
  if (copies.empty())
    return;

  OptimizationRemarkEmitter remarks(&function);
  for (const auto &[loop, count] : copies) {
    UnrollLoopOptions options{};
    options.Count = count;
    options.Runtime = options.AllowExpensiveTripCount = true;
    UnrollLoop(loop, options, &loops, &evolution,
               &analyses.getResult<DominatorTreeAnalysis>(function),
               &analyses.getResult<AssumptionAnalysis>(function),
               &analyses.getResult<TargetIRAnalysis>(function), &remarks, /*PreserveLCSSA=*/true);
  }
  FunctionPassManager tidy;
  tidy.addPass(SimplifyCFGPass());
  tidy.addPass(DCEPass());
  tidy.addPass(LoopSimplifyPass());
  tidy.addPass(LCSSAPass());
  analyses.invalidate(function, PreservedAnalyses::none());
  tidy.run(function, analyses);
}

} // namespace cu2cpp::vectors
