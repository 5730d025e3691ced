// Operations on the four bytes or two halves of a word, as `__vminu4` is. Split into scalars, each
// would take several vectors where one will do. So a round has them as calls of *packed functions*,
// from words to a word.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace cu2cpp::vectors {

void wrapPackedOperations(llvm::Function &round);

/// Where the other code takes such a word apart or puts it together, makes it do so with shifts.
void shiftPackedParts(llvm::Function &round);

/// A packed function must be inlined once the vector code is made.
bool isPacked(const llvm::Function *function);

/// The function's operation, on vectors of words.
llvm::Value *applyPacked(const llvm::Function &packed, llvm::Value *left, llvm::Value *right,
                         llvm::IRBuilderBase &builder);

} // namespace cu2cpp::vectors
