// Places the steps in Clang's pipeline: marks go in before any access is optimised away or moved.
#include "Instrument/Passes.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/PassPlugin.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/Instrumentation/ThreadSanitizer.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"

using namespace llvm;

namespace cu2cpp::instrument {
namespace {

template <void (*Run)(Module &)> struct Step : PassInfoMixin<Step<Run>> {
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    Run(module);
    return PreservedAnalyses::none();
  }
};

/// Inlining shows that a pointer is to a local. Once that is in registers, so are the pointers that
/// it held, which may be to other locals.
struct FreeLocals : PassInfoMixin<FreeLocals> {
  PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    if (!dropPrivateMarks(function))
      return PreservedAnalyses::all();
    do {
      analyses.invalidate(function, PreservedAnalyses::none());
      SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
    } while (dropPrivateMarks(function));
    return PreservedAnalyses::none();
  }
};

void registerSteps(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback([](ModulePassManager &passes, OptimizationLevel) {
    passes.addPass(Step<checkUnsetLocals>());
    passes.addPass(createModuleToFunctionPassAdaptor(PromotePass()));
    passes.addPass(Step<checkWrappedIndices>());
    passes.addPass(Step<markAccesses>());
    passes.addPass(createModuleToFunctionPassAdaptor(ThreadSanitizerPass()));
    // Each use of a small wrapper of ours is a site of its own.
    passes.addPass(AlwaysInlinerPass());
    passes.addPass(Step<numberMarks>());
    passes.addPass(Step<pinCalls>());
  });
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) { passes.addPass(FreeLocals()); });
  builder.registerOptimizerLastEPCallback([](ModulePassManager &passes, auto...) {
    passes.addPass(Step<markUndoableKernels>());
    passes.addPass(Step<expandMarks>());
  });
}

} // namespace
} // namespace cu2cpp::instrument

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "cu2cpp", "1", &cu2cpp::instrument::registerSteps};
}
