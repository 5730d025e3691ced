// Finds an access whose index was computed in 32 bits and did not fit.
//
// The sums and products that lead to the index are computed a second time in 64 bits. Any other
// operation starts afresh from its 32-bit result, so a hash that is masked, shifted or reduced
// before it becomes an index may wrap as often as it likes.
#include "Instrument/Code.h"
#include "Instrument/Passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace cu2cpp::instrument {
namespace {

/// Whether the operation can only be meant as it is in arithmetic without wrapping.
bool shouldNotWrap(const Value &value) {
  // A 64-bit offset may be kept in a 32-bit variable.
  if (const auto *cut = dyn_cast<TruncInst>(&value))
    return cut->getSrcTy()->isIntegerTy(64) && shouldNotWrap(*cut->getOperand(0));
  const auto *operation = dyn_cast<BinaryOperator>(&value);
  if (!operation)
    return false;
  const auto isHashFactor = [](const Value *factor) {
    constexpr unsigned kWidestStride = 25;
    const auto *constant = dyn_cast<ConstantInt>(factor);
    return constant && constant->getValue()[0] &&
           constant->getValue().getSignificantBits() > kWidestStride;
  };
  switch (operation->getOpcode()) {
  case Instruction::Add:
    return true;
  case Instruction::Mul:
    return none_of(operation->operand_values(), isHashFactor);
  // The difference of two counters is right even after they have wrapped.
  case Instruction::Sub:
  case Instruction::Shl:
    return isa<ConstantInt>(operation->getOperand(1));
  default:
    return false;
  }
}

class IndexChecker {
public:
  explicit IndexChecker(Function &function)
      : function_(function), dominators_(function), builder_(function.getContext()) {}

  void run() {
    SmallVector<std::pair<Instruction *, Value *>> accesses;
    for (Instruction &instruction : instructions(function_))
      for (Value *pointer : accessedPointers(instruction))
        if (!isa<AllocaInst>(getUnderlyingObject(pointer, 0)))
          accesses.emplace_back(&instruction, pointer);
    // The checks split blocks, which would put the dominators out of date.
    SmallVector<std::pair<Instruction *, Index>> checks;
    for (const auto &[access, pointer] : accesses)
      for (const Index &index : indicesIn(pointer))
        checks.emplace_back(access, index);
    for (const auto &[access, values] : checks) {
      const auto [exact, index] = values;
      builder_.SetInsertPoint(access);
      // Each operand counts as signed, as an unsigned -1 is meant. If it is really a large number,
      // that makes the exact value too small, and so only one that is too large is sure.
      insertRarely(builder_, builder_.CreateICmpSGT(exact, index));
      builder_.CreateCall(function_.getParent()->getFunction("cu2cpp_report_index"),
                          {exact, index});
    }
  }

private:
  struct Index {
    Value *exact, *used;
  };

  /// The indices that an address, or a part of one, is made of.
  SmallVector<Index> indicesIn(Value *address) {
    SmallVector<Index> indices;
    SetVector<Value *> parts;
    parts.insert(address);
    for (size_t next = 0; next < parts.size(); ++next) {
      Value *part = parts[next];
      if (isWidenedResult(*part))
        indices.push_back({exactValueOf(cast<CastInst>(part)->getOperand(0)), part});
      else if (auto *join = dyn_cast<PHINode>(part))
        append_range(indices, indicesChosenBy(*join));
      else
        addParts(*part, parts);
    }
    return indices;
  }

  /// Those of each branch, or of where a loop starts from. They are 0 if another way was taken, or
  /// once the loop has replaced its start by another address.
  SmallVector<Index> indicesChosenBy(PHINode &join) {
    if (const auto [known, isNew] = chosen_.try_emplace(&join); !isNew)
      return known->second;
    const auto isLatch = [&](BasicBlock *from) {
      return dominators_.dominates(join.getParent(), from);
    };
    DenseMap<const Value *, bool> stemsFromJoin = {{&join, true}};
    const auto keepsStart = [&](BasicBlock *from) {
      return isLatch(from) && stemsFrom(*join.getIncomingValueForBlock(from), stemsFromJoin);
    };
    SmallVector<Index> indices;
    for (BasicBlock *from : join.blocks()) {
      if (isLatch(from))
        continue;
      const auto choose = [&](Value *value) {
        builder_.SetInsertPoint(&join);
        PHINode *chosen = builder_.CreatePHI(builder_.getInt64Ty(), join.getNumIncomingValues());
        for (BasicBlock *way : join.blocks())
          chosen->addIncoming(way == from       ? value
                              : keepsStart(way) ? static_cast<Value *>(chosen)
                                                : builder_.getInt64(0),
                              way);
        return chosen;
      };
      // A long chain of branches could otherwise double the number at each one.
      constexpr size_t kMostIndices = 8;
      for (const auto &[exact, used] : indicesIn(join.getIncomingValueForBlock(from)))
        if (indices.size() < kMostIndices)
          indices.push_back({choose(exact), choose(used)});
    }
    return chosen_[&join] = indices;
  }

  /// Whether on every path the address has a part that `known` maps to true. Adds what it learns.
  static bool stemsFrom(Value &address, DenseMap<const Value *, bool> &known) {
    // A cycle is decided by the ways into it.
    if (const auto [entry, isNew] = known.try_emplace(&address, true); !isNew)
      return entry->second;
    const auto stems = [&](Value *part) { return stemsFrom(*part, known); };
    SetVector<Value *> parts;
    addParts(address, parts);
    auto *join = dyn_cast<PHINode>(&address);
    const bool answer = join ? all_of(join->incoming_values(), stems) : any_of(parts, stems);
    return known[&address] = answer;
  }

  static SmallVector<Value *, 2> accessedPointers(Instruction &instruction) {
    if (Value *pointer = getLoadStorePointerOperand(&instruction))
      return {pointer};
    if (auto *copy = dyn_cast<MemTransferInst>(&instruction))
      return {copy->getRawDest(), copy->getRawSource()};

    if (isAtomicIntrinsic(instruction) || calls(instruction, {"_Z5__ldg"}))
      return {instruction.getOperand(0)};
    return {};
  }

  static bool isWidenedResult(const Value &value) {
    if (!isa<SExtInst, ZExtInst>(value) || !value.getType()->isIntegerTy(64))
      return false;
    const Value &narrow = *cast<CastInst>(value).getOperand(0);
    const auto *join = dyn_cast<PHINode>(&narrow);
    return narrow.getType()->isIntegerTy(32) &&
           (join ? any_of(join->incoming_values(), [](Value *one) { return shouldNotWrap(*one); })
                 : shouldNotWrap(narrow));
  }

  /// Adds the pointers and 64-bit offsets that an address, or a part of one, is made of.
  static void addParts(Value &part, SetVector<Value *> &parts) {
    auto *instruction = dyn_cast<Instruction>(&part);
    if (!instruction)
      return;
    if (isa<GetElementPtrInst>(part) || shouldNotWrap(part)) {
      parts.insert(instruction->value_op_begin(), instruction->value_op_end());
    } else if (calls(*instruction, {"_ZN6cu2cpp2v18checking5whole", "_ZN6cu2cpp2v16inStep"})) {
      parts.insert(instruction->getOperand(0));
    }
  }

  Value *exactValueOf(Value *narrow) {
    if (Value *known = exact_.lookup(narrow))
      return known;
    Type *wide = builder_.getInt64Ty();
    auto *instruction = dyn_cast<Instruction>(narrow);
    if (isa<TruncInst>(narrow))
      return instruction->getOperand(0);
    if (auto *join = dyn_cast<PHINode>(narrow)) {
      builder_.SetInsertPoint(join);
      PHINode *wideJoin = builder_.CreatePHI(wide, join->getNumIncomingValues());
      exact_[narrow] = wideJoin;
      for (unsigned i = 0; i < join->getNumIncomingValues(); ++i) {
        // A block that comes twice, as from a switch, must bring the same value.
        BasicBlock *from = join->getIncomingBlock(i);
        const int earlier = wideJoin->getBasicBlockIndex(from);
        wideJoin->addIncoming(earlier >= 0
                                  ? wideJoin->getIncomingValue(earlier)
                                  : operandAt(join->getIncomingValue(i), *from->getTerminator()),
                              from);
      }
      return wideJoin;
    }
    Value *left = operandAt(instruction->getOperand(0), *instruction),
          *right = operandAt(instruction->getOperand(1), *instruction);
    builder_.SetInsertPoint(instruction);
    return exact_[narrow] =
               builder_.CreateBinOp(cast<BinaryOperator>(narrow)->getOpcode(), left, right);
  }

  Value *operandAt(Value *narrow, Instruction &user) {
    if (isa<PHINode>(narrow) || shouldNotWrap(*narrow))
      return exactValueOf(narrow);
    // A call that may throw gives its result only on an edge, and counts as a small number.
    if (narrow == &user)
      return builder_.getInt64(INT32_MIN);
    builder_.SetInsertPoint(&user);
    return builder_.CreateSExt(narrow, builder_.getInt64Ty());
  }

  Function &function_;
  DominatorTree dominators_;
  IRBuilder<> builder_;
  DenseMap<const Value *, Value *> exact_;
  DenseMap<const PHINode *, SmallVector<Index>> chosen_;
};

} // namespace

void checkWrappedIndices(Module &module) {
  for (Function &function : module)
    if (isUsersCode(function))
      IndexChecker(function).run();
}

} // namespace cu2cpp::instrument
