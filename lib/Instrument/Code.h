// Questions about Clang's unoptimised code that several steps ask.
#pragma once

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace cu2cpp::instrument {

/// Whether the function is to be checked, and comes from neither our headers nor the system's.
inline bool isUsersCode(const llvm::Function &function) {
  const llvm::DISubprogram *source = function.getSubprogram();
  if (function.isDeclaration() || !source ||
      !function.hasFnAttribute(llvm::Attribute::SanitizeThread))
    return false;
  const llvm::StringRef file = source->getFilename();
  return !file.contains("/cu2cpp/include/") && !file.starts_with("/usr/include/") &&
         !file.contains("/include/c++/");
}

/// Null for a temporary or a parameter.
inline const llvm::DILocalVariable *variableIn(llvm::AllocaInst &local) {
  // Where it can, Clang has already replaced the declaration by records of assignments.
  const llvm::DILocalVariable *variable = nullptr;
  for (const llvm::DbgVariableRecord *record : llvm::at::getDVRAssignmentMarkers(&local))
    variable = record->getVariable();
  for (const llvm::DbgVariableRecord *record : llvm::findDVRDeclares(&local))
    variable = record->getVariable();
  return variable && !variable->isParameter() && !variable->isArtificial() ? variable : nullptr;
}

/// Whether it calls a function whose linker's name starts with one of these.
inline bool calls(const llvm::Instruction &instruction,
                  std::initializer_list<llvm::StringRef> prefixes) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const llvm::Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && llvm::any_of(prefixes, [&](llvm::StringRef prefix) {
           return callee->getName().starts_with(prefix);
         });
}

inline bool isAtomicIntrinsic(const llvm::Instruction &instruction) {
  return calls(instruction, {"_Z9atomicAdd", "_Z9atomicSub", "_Z9atomicMin", "_Z9atomicMax",
                             "_Z9atomicAnd", "_Z8atomicOr", "_Z9atomicXor", "_Z10atomicExch"});
}

/// Moves the builder into a new block, which runs before its present place if `condition` holds.
inline void insertRarely(llvm::IRBuilder<> &builder, llvm::Value *condition) {
  const llvm::DebugLoc place = builder.getCurrentDebugLocation();
  builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
      condition, builder.GetInsertPoint(), false,
      llvm::MDBuilder(builder.getContext()).createUnlikelyBranchWeights()));
  builder.SetCurrentDebugLocation(place);
}

} // namespace cu2cpp::instrument
