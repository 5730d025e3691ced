// Operations on the four bytes or two halves of a word, as `__vminu4` is. Split into scalars, each
// would take several vectors where one will do. So a round has them as calls of *packed functions*,
// from words to a word. The dot product behind `__dp4a` is such a function from the start.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace cu2cpp::vectors {

void wrapPackedOperations(llvm::Function &round);

/// Where the other code takes such a word apart or puts it together, makes it do so with shifts.
void shiftPackedParts(llvm::Function &round);

/// A packed function must be inlined once the vector code is made.
bool isPacked(const llvm::Function *function);
bool isDotProduct(const llvm::Function *function);

/// The operation of a call of such a function, on vectors of words.
llvm::Value *applyPacked(const llvm::CallBase &call, llvm::Value *left, llvm::Value *right,
                         llvm::IRBuilderBase &builder);

} // namespace cu2cpp::vectors
