// The steps of the Clang plugin that lets --sanitize optimise code and still check its source.
// Marks are the functions of cu2cpp/checking_marks.h.
#pragma once

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace cu2cpp::instrument {

/// Adds reports of local variables that are used before they are set. Needs them still in memory.
void checkUnsetLocals(llvm::Module &module);

/// Adds reports of indices that have wrapped. Needs local variables in registers.
void checkWrappedIndices(llvm::Module &module);

/// Puts a mark before each load, store, copy and fill, where a variable ends, and around an
/// exchange whose result is unused. Leaves only atomics to ThreadSanitizer.
void markAccesses(llvm::Module &module);

/// Gives each mark a number, by which the checker knows its copies for one.
void numberMarks(llvm::Module &module);

/// Removes the marks of memory that only the running thread can reach. Returns whether it found
/// any.
bool dropPrivateMarks(llvm::Function &function);

/// Tells the checker which kernels it may run speculatively, and puts a mark in each of their
/// loops.
void markUndoableKernels(llvm::Module &module);

/// Inlines the marks.
void expandMarks(llvm::Module &module);

/// The checker tells lines and barriers apart by return addresses. This keeps the optimiser from
/// merging calls, and from copying or inlining one that may lead to a barrier.
void pinCalls(llvm::Module &module);

} // namespace cu2cpp::instrument
