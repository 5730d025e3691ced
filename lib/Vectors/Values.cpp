#include "Vectors/Values.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

namespace cu2cpp::vectors {
namespace {

/// Whether `base + offset` wraps for no offset of the shape.
Value *staysInRange(Value *base, const Shape &shape, bool isSigned, IRBuilder<> &builder) {
  const unsigned bits = base->getType()->getIntegerBitWidth();
  const APInt least = isSigned ? APInt::getSignedMinValue(bits) : APInt::getZero(bits);
  const APInt first = least - shape.lowest(), last = least - 1 - shape.highest();
  return builder.CreateICmpULE(builder.CreateSub(base, builder.getInt(first)),
                               builder.getInt(last - first));
}

} // namespace

Values::Values(const Shapes &shapes, IRBuilder<> &builder, Value *firstLane)
    : shapes(shapes), builder(builder) {
  const Round &round = shapes.round();
  for (const Argument &argument : round.function().args())
    bases_[&argument].value = round.input(argument);
  bases_[round.lane()].value = firstLane;
  bases_[round.slot()].value = builder.getInt32(0);
}

BasicBlock *Values::addBlock() const {
  return BasicBlock::Create(builder.getContext(), "", builder.GetInsertBlock()->getParent());
}

AllocaInst *Values::addLocal(Type *type) {
  BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

AllocaInst *Values::addVariable(const Loop *loop, Constant *initial) {
  AllocaInst *variable = addLocal(initial->getType());
  BasicBlock *start = starts_.at(loop);
  IRBuilder<>(start, start->getFirstInsertionPt()).CreateStore(initial, variable);
  return variable;
}

void Values::enterBlock(const BasicBlock &block, Value *lanes) {
  block_ = &block;
  mask_ = lanes;
  recent_.clear();
}

Value *Values::fetch(Definition &definition) {
  if (!definition.home || definition.home == block_ || isa<Constant>(definition.value))
    return definition.value;
  if (!definition.variable) {
    definition.variable = addVariable(shapes.flow().loops().getLoopFor(definition.home),
                                      PoisonValue::get(definition.value->getType()));
    IRBuilder<>(ends_.at(definition.home)->getTerminator())
        .CreateStore(definition.value, definition.variable);
  }
  return read(definition.variable);
}

Value *Values::base(Value *value) {
  return isa<Instruction, Argument>(value) ? fetch(bases_.find(value)->second) : value;
}

Value *Values::guard(Value *value) {
  const auto known = guards_.find(value);
  return known == guards_.end() ? builder.getTrue() : fetch(known->second);
}

Constant *Values::offsetsAs(Type *element, ArrayRef<int64_t> offsets) const {
  return ConstantVector::get(map_to_vector(offsets, [&](int64_t offset) -> Constant * {
    return builder.getInt(APInt(64, offset).sextOrTrunc(element->getIntegerBitWidth()));
  }));
}

Value *Values::fromBase(Value *base, const Offsets &offsets) {
  if (all_equal(offsets))
    return splat(base);
  return base->getType()->isPointerTy()
             ? builder.CreatePtrAdd(base, offsetsAs(builder.getInt64Ty(), offsets))
             : builder.CreateAdd(splat(base), offsetsAs(base->getType(), offsets));
}

Value *Values::vector(Value *value) {
  if (Value *atHand = recent_.lookup(value))
    return atHand;
  const auto known = vectors_.find(value);
  const Shape shape = shapes.of(value);
  // Most guarded values are addresses, whose vectors only the code for a failed guard needs.
  Value *result = known != vectors_.end() ? fetch(known->second)
                  : shape.isExact()       ? fromBase(base(value), shape.offsets)
                                          : widen(cast<Instruction>(*value), *this);
  return recent_[value] = result;
}

void Values::define(const Instruction &instruction, Value *result) {
  (shapes.of(&instruction).varies() ? vectors_ : bases_)[&instruction] = {result, block_};
}

Value *Values::choose(Value *test, Arm usual, Arm other, bool isLikely) {
  if (const auto *known = dyn_cast<ConstantInt>(test))
    return known->isOne() ? usual() : other();
  BasicBlock *arms[] = {addBlock(), addBlock()}, *after = addBlock();
  constexpr unsigned kOdds = 30;
  builder.CreateCondBr(
      builder.CreateFreeze(test), arms[0], arms[1],
      MDBuilder(builder.getContext()).createBranchWeights(isLikely ? kOdds : 1, 1));
  const auto before = recent_;
  Value *results[2];
  for (const unsigned arm : {0, 1}) {
    builder.SetInsertPoint(arms[arm]);
    results[arm] = arm == 0 ? usual() : other();
    arms[arm] = builder.CreateBr(after)->getParent();
    recent_ = before;
  }
  builder.SetInsertPoint(after);
  if (!results[0])
    return nullptr;
  PHINode *result = builder.CreatePHI(results[0]->getType(), 2);
  for (const unsigned arm : {0, 1})
    result->addIncoming(results[arm], arms[arm]);
  return result;
}

Instruction *Values::copy(const Instruction &instruction, function_ref<Value *(Value *)> operand) {
  Instruction *result = instruction.clone();
  result->dropUnknownNonDebugMetadata();
  for (Use &use : result->operands())
    use.set(operand(use.get()));
  if (!isa<AllocaInst>(result))
    return builder.Insert(result);
  result->insertBefore(&builder.GetInsertBlock()->getParent()->getEntryBlock().front());
  return result;
}

std::pair<Value *, Value *> Values::baseAndGuard(Instruction &instruction) {
  const Guess guess = shapes.guessOf(instruction);
  if (isSum(instruction))
    return {builder.CreateAdd(base(instruction.getOperand(0)), base(instruction.getOperand(1))),
            builder.getTrue()};
  const auto onBases = [&] {
    Instruction *result = copy(instruction, [&](Value *operand) { return base(operand); });
    // The base need not be the value of any lane that runs.
    result->dropPoisonGeneratingAnnotations();
    return result;
  };
  if (guess == Guess::None)
    return {onBases(), builder.getTrue()};

  if (guess == Guess::NotEqual) {
    Value *usual = usualChoice(instruction), *test = base(instruction.getOperand(0));
    return {base(usual), usual == instruction.getOperand(1) ? test : builder.CreateNot(test)};
  }

  if (guess == Guess::NoBorder) {
    Value *interior = shapes.interiorOf(instruction), *test = vector(instruction.getOperand(0));
    Value *atBorder = interior == instruction.getOperand(1) ? builder.CreateNot(test) : test;
    return {base(interior),
            builder.CreateNot(any(mask_ ? builder.CreateLogicalAnd(mask_, atBorder) : atBorder))};
  }

  const auto [source, other] = shapes.operandsOf(instruction);
  const Shape shape = shapes.of(source);
  Value *start = base(source);
  const auto number = [&](int64_t value) {
    return ConstantInt::getSigned(start->getType(), value);
  };
  if (guess == Guess::FactorIsOne)
    return {start, builder.CreateICmpEQ(base(other), number(1))};
  if (guess == Guess::BitsClear || guess == Guess::BitsSet) {
    Value *bits = number(int64_t(shape.differingBits()));
    return {onBases(), builder.CreateICmpEQ(builder.CreateAnd(base(other), bits),
                                            guess == Guess::BitsSet ? bits : number(0))};
  }
  Value *inRange = staysInRange(start, shape, isSigned(instruction), builder);
  if (guess == Guess::NoWrap)
    return {onBases(), inRange};
  if (guess == Guess::NoClamp) {
    const auto keeps =
        CmpInst::getNonStrictPredicate(cast<MinMaxIntrinsic>(instruction).getPredicate());
    Value *nearest =
        builder.CreateAdd(start, number(ICmpInst::isLE(keeps) ? shape.highest() : shape.lowest()));
    return {start, builder.CreateAnd(inRange, builder.CreateICmp(keeps, nearest, base(other)))};
  }

  Value *divisor = base(divisorOf(instruction));
  Value *remainder = builder.CreateURem(start, divisor);
  Value *holds =
      builder.CreateAnd(inRange, builder.CreateICmpUGT(builder.CreateSub(divisor, remainder),
                                                       number(shape.highest())));
  if (isSigned(instruction))
    holds = builder.CreateAnd(holds, builder.CreateIsNotNeg(builder.CreateOr(start, divisor)));
  return {givesRemainder(instruction) ? remainder : builder.CreateUDiv(start, divisor), holds};
}

void Values::computeBase(Instruction &instruction) {
  auto [start, holds] = baseAndGuard(instruction);
  define(instruction, start);
  const Shape shape = shapes.of(&instruction);
  if (shape.isExact())
    return;
  for (Value *operand : instruction.operands())
    if (shapes.guessOf(instruction) != Guess::NotEqual || operand == usualChoice(instruction))
      holds = builder.CreateAnd(guard(operand), holds);
  guards_[&instruction] = {holds, block_};
  // Each access would otherwise repeat a long chain, in the code for a failed guard.
  constexpr unsigned kMostDeferred = 12;
  unsigned work = 1;
  for (const Value *operand : instruction.operands())
    work += deferred_.lookup(operand);
  if (work < kMostDeferred && !instruction.isIntDivRem()) {
    deferred_[&instruction] = work;
    return;
  }
  Value *lanes = choose(
      holds, [&, start = start] { return fromBase(start, shape.offsets); },
      [&] { return widen(instruction, *this); }, true);
  vectors_[&instruction] = {lanes, block_};
}

void Values::compute(Instruction &instruction) {
  const Shape shape = shapes.of(&instruction);
  if (shape.varies())
    define(instruction, widen(instruction, *this));
  else if (all_of(instruction.operands(), [&](Value *one) { return shapes.of(one).isUniform(); }))
    define(instruction, copy(instruction, [&](Value *operand) { return base(operand); }));
  else
    computeBase(instruction);
}

} // namespace cu2cpp::vectors
