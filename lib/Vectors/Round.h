// One round of a loop over lanes, copied into a function of its own. There it can be inlined into
// and simplified with no effect on the loop, which stays as it is in case vectors do not pay.
#pragma once

#include "Vectors/LaneLoop.h"

#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/IR/PassManager.h"

namespace cu2cpp::vectors {

/// A variable into which each lane combines a value, in a way that no order changes.
struct Reduction {
  PHINode *variable; ///< In the loop.
  RecurKind kind;
  Constant *identity;
};

/// That values from around the loop are these constants.
using Assumptions = SmallVector<std::pair<Value *, Constant *>, 2>;

class Round {
public:
  /// Throws Declined.
  Round(const LaneLoop &loop, const Storage &storage, const Assumptions &assumptions,
        FunctionAnalysisManager &analyses);

  Function &function() const { return *function_; }
  Argument *lane() const { return function_->getArg(0); }
  /// The lane's place in its chunk.
  Argument *slot() const { return function_->getArg(1); }
  /// What any other argument stands for, around the loop.
  Value *input(const Argument &argument) const { return inputs_[argument.getArgNo()]; }

  /// The variable or allocation that an access lies in, as far as that can be seen.
  const Value *objectOf(const Instruction &access) const;

  const std::vector<Reduction> &reductions() const { return reductions_; }
  /// The last call, whose arguments are what the lane brings to each reduction.
  const CallInst *results() const { return results_; }

private:
  void copy(const LaneLoop &loop, const Storage &storage);
  void findReductions(const LaneLoop &loop);
  void checkLocals(const Storage &storage) const;

  struct Eraser {
    FunctionAnalysisManager *analyses;
    void operator()(Function *function) const;
  };
  std::unique_ptr<Function, Eraser> sink_, function_;
  std::vector<Value *> inputs_;
  std::vector<Reduction> reductions_;
  CallInst *results_ = nullptr;
};

/// Whether it is the block's shared memory, which only the worker that runs the block can reach.
bool isSharedMemory(const Value *object);

/// Inlines calls, splits structs and short vectors into scalars, and writes short loops out. Leaves
/// loops in LLVM's simplified and closed forms.
void simplify(Function &round, FunctionAnalysisManager &analyses);

/// Gives each of `width` lanes its own copy of the round's remaining locals. Throws Declined.
void expandLocals(const Round &round, unsigned width);

} // namespace cu2cpp::vectors
