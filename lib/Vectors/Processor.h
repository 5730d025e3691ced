// Operations for which LLVM has no portable form that gives a processor's own instruction.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace cu2cpp::vectors {

/// A vector of words, each of which holds four numbers.
struct Bytes {
  llvm::Value *words;
  enum Range { Unsigned, Small, Signed } range; ///< Small ones are from 0 to 127, and so are both.
};

/// For each word, the sum of the products of its bytes with those of the other.
llvm::Value *dotProducts(Bytes left, Bytes right, llvm::IRBuilderBase &builder);

/// Whether the function's processor has AVX2 and no AVX-512. It then has no scatters, no
/// permutations of two vectors, and often no quick gathers.
bool hasOnlyAvx2(const llvm::Function &function);

/// Whether the function's processor can compress a vector of so many words.
bool canCompress(const llvm::Function &function, unsigned width);
/// Moves the words of the lanes in `mask` to the front, in their order. The rest are arbitrary.
llvm::Value *compress(llvm::Value *words, llvm::Value *mask, llvm::IRBuilderBase &builder);

} // namespace cu2cpp::vectors
