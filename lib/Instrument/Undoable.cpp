// Finds the kernels that the checker may run speculatively: those whose every effect it sees, and
// so can undo.
#include "Instrument/Code.h"
#include "Instrument/Passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace cu2cpp::instrument {
namespace {

/// These look harmless. But the first reads records that another worker may be writing, and the
/// second may add a variable to the checker's regions.
bool needsWholeChecker(const CallBase &call) {
  return calls(call,
               {"_ZN6cu2cpp2v18checking16checkVirtualCall", "_ZN6cu2cpp2v116addressOfOwnCopy"});
}

/// The checker's hooks, and the runtime's functions that affect only the running block.
bool isHookOrBlockLocal(const CallBase &call) {
  return calls(call,
               {"cu2cpp_mark_", "__tsan_", "__ubsan_", "_ZN6cu2cpp2v18checking",
                "_ZN6cu2cpp2v17barrierE", "_ZN6cu2cpp2v115countingBarrierE",
                "_ZN6cu2cpp2v112namedBarrierE", "_ZN6cu2cpp2v114warpCollectiveE",
                "_ZN6cu2cpp2v114convergedLanesE", "_ZN6cu2cpp2v19CallScope", "_ZN6cu2cpp2v14stepE",
                "_ZN6cu2cpp2v14spinE", "_ZN6cu2cpp2v16detail13addTinyFloatsE",
                "_ZN6cu2cpp2v16detail17flushesAtomicSumsE"});
}

/// Whether it is a function of the C library, such as sincosf, that can write only to locals.
bool isLibraryCallOnLocals(const CallBase &call, const TargetLibraryInfoImpl &library) {
  LibFunc known{};
  return library.getLibFunc(*call.getCalledFunction(), known) && !call.getType()->isPointerTy() &&
         all_of(call.args(), [](const Value *argument) {
           return !argument->getType()->isPointerTy() ||
                  isa<AllocaInst>(getUnderlyingObject(argument));
         });
}

/// Adds what the first function calls, at any depth. Returns false if that has an unseen effect.
bool addCallees(SetVector<Function *> &functions, const TargetLibraryInfoImpl &library) {
  for (size_t next = 0; next < functions.size(); ++next)
    for (Instruction &instruction : instructions(*functions[next])) {
      const auto *call = dyn_cast<CallBase>(&instruction);
      if (call && needsWholeChecker(*call))
        return false;
      // Device code has no assembly but that of our headers, since PTX has become C++ by now. A
      // call that does not return fails the grid.
      if (!call || call->isInlineAsm() || call->doesNotReturn() || isHookOrBlockLocal(*call))
        continue;
      Function *callee = call->getCalledFunction();
      if (!callee)
        return false;
      if (callee->isDeclaration()) {
        if (!callee->isIntrinsic() && !call->onlyReadsMemory() &&
            !isLibraryCallOnLocals(*call, library))
          return false;
        continue;
      }
      // The linker may choose another file's copy, which has no checks. To prevent that we make the
      // function private, which the program could notice only by comparing its address.
      const bool canBePrivate = callee->hasLinkOnceODRLinkage() && !callee->hasAddressTaken();
      if (!callee->isStrongDefinitionForLinker() && !canBePrivate)
        return false;
      functions.insert(callee);
    }
  return true;
}

/// A failed speculation must be able to stop even a loop that touches no memory.
void markLoops(Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> edges;
  FindFunctionBackedges(function, edges);
  SetVector<BasicBlock *> latches;
  for (const auto &[latch, header] : edges)
    latches.insert(const_cast<BasicBlock *>(latch));
  for (BasicBlock *latch : latches) {
    IRBuilder<> builder(latch->getTerminator());
    builder.CreateCall(function.getParent()->getFunction("cu2cpp_mark_loop"))->setDoesNotThrow();
  }
}

} // namespace

void markUndoableKernels(Module &module) {
  const GlobalVariable *prefix = module.getNamedGlobal("cu2cpp_undoable_prefix");
  if (!prefix)
    return;
  const TargetLibraryInfoImpl library{Triple(module.getTargetTriple())};
  SetVector<Function *> reached;
  for (Function &entry : module) {
    // Forms::runThread() of cu2cpp/kernel.h.
    if (entry.isDeclaration() || !entry.getName().starts_with("_ZN6cu2cpp") ||
        !entry.getName().contains("9runThreadEPKv"))
      continue;
    SetVector<Function *> functions;
    functions.insert(&entry);
    if (!addCallees(functions, library))
      continue;
    entry.setPrefixData(const_cast<Constant *>(prefix->getInitializer()));
    reached.set_union(functions);
  }
  for (Function *function : reached) {
    if (function->hasLinkOnceODRLinkage()) {
      function->setComdat(nullptr);
      function->setLinkage(GlobalValue::InternalLinkage);
    }
    markLoops(*function);
  }
}

} // namespace cu2cpp::instrument
