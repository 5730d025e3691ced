#include "Vectors/Masks.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace cu2cpp::vectors {
namespace {

bool isMask(const Value &value) {
  return isa<FixedVectorType>(value.getType()) && value.getType()->isIntOrIntVectorTy(1);
}

/// Whether it only combines other masks.
bool isLogic(const Value &value) {
  const auto *instruction = dyn_cast<Instruction>(&value);
  return instruction && isMask(value) &&
         (instruction->isBitwiseLogicOp() ||
          isa<PHINode, SelectInst, FreezeInst, ShuffleVectorInst>(value));
}

class MaskWidener {
public:
  void run(Function &function) {
    std::vector<Instruction *> masks;
    for (BasicBlock *block : ReversePostOrderTraversal(&function))
      for (Instruction &instruction : *block)
        if (isMask(instruction) && instruction.getInsertionPointAfterDef())
          masks.push_back(&instruction);
    std::vector<Use *> uses;
    for (Instruction *mask : masks)
      for (Use &use : mask->uses())
        if (const auto *user = cast<Instruction>(use.getUser());
            !isLogic(*user) && (isLogic(*mask) || user->getParent() != mask->getParent()))
          uses.push_back(&use);

    for (Instruction *mask : masks)
      words_[mask] = widened(*mask);
    for (Instruction *mask : masks)
      if (auto *phi = dyn_cast<PHINode>(mask))
        for (const auto &[value, block] : zip(phi->incoming_values(), phi->blocks())) {
          IRBuilder<> builder(block->getTerminator());
          auto *wide = cast<PHINode>(words_[phi]);
          const int known = wide->getBasicBlockIndex(block);
          wide->addIncoming(known < 0 ? wordsOf(value, builder) : wide->getIncomingValue(known),
                            block);
        }
    for (Use *use : uses) {
      IRBuilder<> builder(cast<Instruction>(use->getUser()));
      use->set(builder.CreateIsNeg(words_[use->get()]));
    }
  }

private:
  static Type *wideType(const Value &mask) { return mask.getType()->getWithNewBitWidth(32); }

  Value *wordsOf(Value *mask, IRBuilder<> &builder) const {
    Value *known = words_.lookup(mask);
    if (auto *constant = dyn_cast<Constant>(mask))
      mask = Constant::replaceUndefsWith(
          isa<UndefValue>(constant) ? Constant::getNullValue(mask->getType()) : constant,
          builder.getFalse());
    return known ? known : builder.CreateSExt(mask, wideType(*mask));
  }

  Value *widened(Instruction &mask) const {
    IRBuilder<> builder(&mask);
    const auto operand = [&](unsigned index) { return wordsOf(mask.getOperand(index), builder); };
    if (isa<PHINode>(mask))
      return builder.CreatePHI(wideType(mask), mask.getNumOperands());
    if (isa<FreezeInst>(mask))
      return operand(0);
    if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&mask)) {
      Value *left = operand(0);
      return builder.CreateFreeze(
          builder.CreateShuffleVector(left, operand(1), shuffle->getShuffleMask()));
    }
    if (mask.isBitwiseLogicOp()) {
      Value *left = operand(0);
      return builder.CreateBinOp(Instruction::BinaryOps(mask.getOpcode()), left, operand(1));
    }
    if (isa<SelectInst>(mask)) {
      Value *yes = operand(1), *no = operand(2);
      if (!isMask(*mask.getOperand(0)))
        return builder.CreateSelect(mask.getOperand(0), yes, no);
      Value *test = operand(0), *taken = builder.CreateAnd(test, yes);
      return builder.CreateOr(taken, builder.CreateAnd(builder.CreateNot(test), no));
    }
    // With no poison in the words, plain logic can stand for a select.
    builder.SetInsertPoint(*mask.getInsertionPointAfterDef());
    return builder.CreateFreeze(builder.CreateSExt(&mask, wideType(mask)));
  }

  DenseMap<const Value *, Value *> words_;
};

} // namespace

void widenMasks(Function &function, const TargetTransformInfo &target) {
  constexpr unsigned kLanes = 8;
  if (!target.isTypeLegal(FixedVectorType::get(Type::getInt1Ty(function.getContext()), kLanes)))
    MaskWidener().run(function);
}

} // namespace cu2cpp::vectors
