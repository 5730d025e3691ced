// Keeps one return address for each call of the source that the checker may ask about.
#include "Instrument/Passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace cu2cpp::instrument {
namespace {

/// The sanitizers' hooks, the C++ run time and namespace std.
constexpr std::array kLibraryPrefixes = {"__tsan_", "__ubsan_", "__cxa_",
                                         "_ZSt",    "_ZNSt",    "_ZNKSt"};

/// Whether the call is of a barrier, or of code that is not in this file and may hold one.
bool mayBeBarrier(const CallBase &call, const TargetLibraryInfoImpl &library) {
  const Function *callee = call.getCalledFunction();
  if (!callee)
    return !call.isInlineAsm();
  const StringRef name = callee->getName();
  if (!callee->isDeclaration() || call.doesNotReturn() ||
      any_of(kLibraryPrefixes, [&](StringRef prefix) { return name.starts_with(prefix); }))
    return false;
  LibFunc known{};
  return name.starts_with("_ZN6cu2cpp") ? name.contains_insensitive("barrier")
                                        : !library.getLibFunc(name, known);
}

} // namespace

void pinCalls(Module &module) {
  const TargetLibraryInfoImpl library{Triple(module.getTargetTriple())};
  SetVector<Function *> waiting;
  const auto pin = [&](CallBase &call) {
    call.setCannotDuplicate();
    call.setIsNoInline();
    waiting.insert(call.getFunction());
  };
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallBase>(&instruction);
      if (!call || isa<IntrinsicInst>(call) || call->doesNotAccessMemory())
        continue;
      call->addFnAttr(Attribute::NoMerge);
      call->removeFnAttr(Attribute::Builtin); // Or a `new` that only leaks would be removed.
      if (mayBeBarrier(*call, library))
        pin(*call);
    }
  for (size_t next = 0; next < waiting.size(); ++next)
    for (User *user : waiting[next]->users())
      if (auto *call = dyn_cast<CallBase>(user); call && call->getCalledOperand() == waiting[next])
        pin(*call);
}

} // namespace cu2cpp::instrument
