// Loads whose lanes lie far apart, but which read neighbouring bytes in each lane, as those of a
// struct's fields do. One load for each lane and a transposition take the place of their gathers.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Instructions.h"

namespace cu2cpp::vectors {

struct Bundle {
  static constexpr int64_t kWordBytes = 4, kMostWords = 4;

  struct Member {
    llvm::LoadInst *load;
    int64_t offset; ///< In bytes, from the start of the first word. It lies within one word.
  };
  llvm::SmallVector<Member, 4> members; ///< In the order of the code.
  unsigned words;                       ///< 1, 2 or 4.
};

/// How many bytes one access lies past the other, if that is a constant.
std::optional<int64_t> bytesBetween(const llvm::Instruction &access, const llvm::Instruction &other,
                                    llvm::ScalarEvolution &evolution);

/// The bundles among those of the block's loads that are `scattered`.
std::vector<Bundle> findBundles(llvm::BasicBlock &block, llvm::ScalarEvolution &evolution,
                                llvm::function_ref<bool(const llvm::LoadInst &)> scattered);

} // namespace cu2cpp::vectors
