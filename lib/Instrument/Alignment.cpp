// A second plugin, which cu2cc has Clang load for every translated file.
//
// Device code often reads a local array through a vector type that is more aligned than the array
// is. That works on a GPU, where the array lies in registers. On x86-64 the compiler would trust
// the type, and choose a move that faults. So we withdraw what the types claim, and the optimiser
// then restores what it can prove.
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/PassPlugin.h"

using namespace llvm;

namespace cu2cpp::instrument {
namespace {

/// No instruction that is not atomic faults for want of this alignment.
const Align kHarmless(8);

Align harmless(MaybeAlign claimed) { return std::min(claimed.valueOrOne(), kHarmless); }

/// `holder` is a function or a call. The alignment of an argument on the stack is part of the ABI.
template <class Holder> void relaxAttributes(Holder &holder) {
  LLVMContext &context = holder.getContext();
  AttributeList list = holder.getAttributes();
  for (const unsigned index : list.indexes())
    if (const AttributeSet set = list.getAttributes(index);
        set.getAlignment().valueOrOne() > kHarmless && !set.hasAttribute(Attribute::ByVal))
      list =
          list.addAttributeAtIndex(context, index, Attribute::getWithAlignment(context, kHarmless));
  holder.setAttributes(list);
}

void relax(Instruction &instruction) {
  if (instruction.isAtomic())
    return;
  if (auto *load = dyn_cast<LoadInst>(&instruction))
    load->setAlignment(harmless(load->getAlign()));
  else if (auto *store = dyn_cast<StoreInst>(&instruction))
    store->setAlignment(harmless(store->getAlign()));
  else if (auto *call = dyn_cast<CallBase>(&instruction)) // memcpy and memset among them
    relaxAttributes(*call);
}

struct RelaxAlignment : PassInfoMixin<RelaxAlignment> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    for (Function &function : module) {
      relaxAttributes(function);
      for (Instruction &instruction : instructions(function))
        relax(instruction);
    }
    return PreservedAnalyses::none();
  }
};

void registerStep(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(RelaxAlignment()); });
}

} // namespace
} // namespace cu2cpp::instrument

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "cu2cpp-alignment", "1", &cu2cpp::instrument::registerStep};
}
