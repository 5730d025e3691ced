#include "Vectors/Round.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

namespace cu2cpp::vectors {
namespace {

constexpr unsigned kFirstCarried = 2, kMostUses = 4000;

using Blocks = SmallPtrSet<const BasicBlock *, 32>;

/// The translator gives storage to all that outlives a round, so any other local that only the loop
/// uses is one lane's.
bool isLanesOwn(const Value &value, const Blocks &inLoop, const Storage &storage) {
  return isa<AllocaInst>(value) && !storage.contains(&value) &&
         all_of(value.users(), [&](const User *user) {
           const auto &use = cast<Instruction>(*user);
           return inLoop.contains(use.getParent()) || use.isLifetimeStartOrEnd();
         });
}

/// But for calls that lanes make in turn.
bool isOnlyRead(const Value &pointer) {
  return all_of(pointer.users(), [](const User *user) {
    const auto *call = dyn_cast<CallBase>(user);
    return isa<LoadInst>(user) || (call && takesTurns(call->getCalledFunction())) ||
           (isa<GetElementPtrInst, SelectInst>(user) && isOnlyRead(*user));
  });
}

bool mayPointInto(const Value &value, const Value &array) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(&value, objects, nullptr, 0);
  return is_contained(objects, &array);
}

RecurKind kindOf(const Instruction &step) {
  if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&step))
    switch (extreme->getIntrinsicID()) {
    case Intrinsic::smin:
      return RecurKind::SMin;
    case Intrinsic::smax:
      return RecurKind::SMax;
    case Intrinsic::umin:
      return RecurKind::UMin;
    default:
      return RecurKind::UMax;
    }
  switch (step.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
    return RecurKind::Add;
  case Instruction::And:
    return RecurKind::And;
  case Instruction::Or:
    return RecurKind::Or;
  case Instruction::Xor:
    return RecurKind::Xor;
  default:
    return RecurKind::None;
  }
}

/// The one operator that takes `start` to `result`, with nothing else looking at it on the way.
RecurKind reductionFrom(Argument &start, const Use &result) {
  SetVector<Value *> chain;
  chain.insert(&start);
  for (size_t i = 0; i < chain.size(); ++i)
    for (const Use &use : chain[i]->uses())
      if (&use != &result)
        chain.insert(use.getUser());
  const auto inChain = [&](Value *value) { return chain.contains(value); };

  std::optional<RecurKind> kind;
  for (Value *value : drop_begin(chain)) {
    auto &step = cast<Instruction>(*value);
    if (isa<PHINode>(step) && all_of(step.operands(), inChain))
      continue;
    if (isa<SelectInst>(step) && !inChain(step.getOperand(0)) &&
        all_of(drop_begin(step.operands()), inChain))
      continue;
    if (count_if(step.operands(), inChain) != 1 || kind.value_or(kindOf(step)) != kindOf(step) ||
        (step.getOpcode() == Instruction::Sub && !inChain(step.getOperand(0))))
      return RecurKind::None;
    kind = kindOf(step);
    step.dropPoisonGeneratingFlags(); // They were about the running total.
  }
  return inChain(result.get()) && start.getType()->isIntegerTy() ? kind.value_or(RecurKind::Or)
                                                                 : RecurKind::None;
}

APInt identityOf(RecurKind kind, unsigned bits) {
  if (kind == RecurKind::SMin || kind == RecurKind::SMax)
    return kind == RecurKind::SMin ? APInt::getSignedMaxValue(bits)
                                   : APInt::getSignedMinValue(bits);
  return kind == RecurKind::And || kind == RecurKind::UMin ? APInt::getAllOnes(bits)
                                                           : APInt::getZero(bits);
}

} // namespace

bool isSharedMemory(const Value *object) {
  const auto *call = dyn_cast<CallBase>(object);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && (callee->getName().starts_with("_ZN6cu2cpp2v113sharedAddressE") ||
                    callee->getName().starts_with("_ZN6cu2cpp2v120dynamicSharedAddressE"));
}

const Value *Round::objectOf(const Instruction &access) const {
  const Value *object = getUnderlyingObject(getLoadStorePointerOperand(&access), 0);
  const auto *argument = dyn_cast<Argument>(object);
  return argument ? getUnderlyingObject(input(*argument), 0) : object;
}

void Round::Eraser::operator()(Function *function) const {
  analyses->clear(*function, function->getName());
  function->eraseFromParent();
}

Round::Round(const LaneLoop &loop, const Storage &storage, const Assumptions &assumptions,
             FunctionAnalysisManager &analyses)
    : sink_(nullptr, {&analyses}), function_(nullptr, {&analyses}) {
  copy(loop, storage);
  for (Argument &argument : function_->args())
    for (const auto &[value, constant] : assumptions)
      if (input(argument) == value)
        argument.replaceAllUsesWith(constant);
  simplify(*function_, analyses);
  if (!sink_->hasOneUse())
    throw Declined{"a thread may never finish it"};
  results_ = cast<CallInst>(sink_->user_back());
  findReductions(loop);
  checkLocals(storage);
  // Such accesses rely on a warp moving in step, as a chunk does.
  for (Instruction &access : instructions(*function_))
    if (auto *load = dyn_cast<LoadInst>(&access); load && isSharedMemory(objectOf(access)))
      load->setVolatile(false);
    else if (auto *store = dyn_cast<StoreInst>(&access); store && isSharedMemory(objectOf(access)))
      store->setVolatile(false);
}

void Round::copy(const LaneLoop &loop, const Storage &storage) {
  const Blocks inLoop(loop.blocks.begin(), loop.blocks.end());
  SetVector<Value *> outer, locals;
  for (BasicBlock *block : loop.blocks)
    for (Instruction &instruction : *block)
      for (Value *operand : instruction.operands())
        if (const auto *source = dyn_cast<Instruction>(operand);
            source ? !inLoop.contains(source->getParent()) : isa<Argument>(operand))
          (isLanesOwn(*operand, inLoop, storage) ? locals : outer).insert(operand);
  inputs_ = {loop.lane, loop.lane};
  append_range(inputs_, loop.carried);
  append_range(inputs_, outer);

  Function &caller = loop.function();
  LLVMContext &context = caller.getContext();
  const auto declare = [&](ArrayRef<Type *> parameters, bool isVariadic) {
    return Function::Create(FunctionType::get(Type::getVoidTy(context), parameters, isVariadic),
                            GlobalValue::ExternalLinkage, "cu2cpp.round", caller.getParent());
  };
  sink_.reset(declare({}, true));
  sink_->setOnlyAccessesInaccessibleMemory();
  sink_->setDoesNotThrow();
  sink_->addFnAttr(Attribute::NoDuplicate);
  function_.reset(declare(map_to_vector(inputs_, std::mem_fn(&Value::getType)), false));
  function_->addFnAttrs(AttrBuilder(context, caller.getAttributes().getFnAttrs()));
  lane()->addAttr(Attribute::get(context, Attribute::Range,
                                 ConstantRange(APInt(32, 0), APInt(32, loop.mostLanes))));

  // The lane's elements of such an array can then stay in registers through a loop.
  for (Argument &argument : function_->args())
    if (const Value *array = input(argument);
        storage.contains(array) && !PointerMayBeCaptured(array, true, true, kMostUses) &&
        count_if(inputs_, [&](Value *one) { return mayPointInto(*one, *array); }) == 1)
      argument.addAttr(Attribute::NoAlias);

  ValueToValueMapTy copies;
  IRBuilder<> builder(BasicBlock::Create(context, "", function_.get()));
  for (Value *local : locals)
    copies[local] = builder.Insert(cast<Instruction>(local)->clone());
  SmallVector<BasicBlock *> blocks;
  for (BasicBlock *block : loop.blocks)
    copies[block] = blocks.emplace_back(CloneBasicBlock(block, copies, "", function_.get()));
  for (BasicBlock *block : loop.blocks)
    for (BasicBlock *next : successors(block))
      if (block != loop.header && !next->isLandingPad() && !copies.count(next))
        copies[next] = IRBuilder<>(BasicBlock::Create(context, "", function_.get()))
                           .CreateUnreachable()
                           ->getParent();
  BasicBlock *header = blocks.front(), *latch = cast<BasicBlock>(copies[loop.latch]);
  builder.CreateBr(header);
  for (PHINode &phi : make_early_inc_range(header->phis()))
    phi.eraseFromParent();
  for (Argument &argument : function_->args())
    if (&argument != slot())
      copies[input(argument)] = &argument;

  // The header's test is known to pass, and the latch ends the round.
  BasicBlock *last = BasicBlock::Create(context, "", function_.get());
  builder.SetInsertPoint(last);
  builder.CreateCall(sink_.get(), map_to_vector(loop.carried, [&](PHINode *phi) {
                       return phi->getIncomingValueForBlock(loop.latch);
                     }));
  builder.CreateRetVoid();
  BasicBlock *first =
      *find_if(successors(loop.header), [&](BasicBlock *next) { return inLoop.contains(next); });
  header->getTerminator()->eraseFromParent();
  BranchInst::Create(first, header);
  latch->getTerminator()->replaceSuccessorWith(loop.header, last);
  latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  blocks.push_back(last);

  for (BasicBlock *block : blocks) {
    if (auto *invoke = dyn_cast<InvokeInst>(block->getTerminator())) {
      CallInst *call = createCallMatchingInvoke(invoke);
      call->insertBefore(invoke);
      invoke->replaceAllUsesWith(call);
      BranchInst::Create(invoke->getNormalDest(), invoke->getIterator());
      invoke->eraseFromParent();
    }
    for (Instruction &instruction : make_early_inc_range(*block)) {
      instruction.dropDbgRecords();
      if (asLaneMark(instruction))
        instruction.eraseFromParent();
    }
  }
  remapInstructionsInBlocks(blocks, copies);
}

void Round::findReductions(const LaneLoop &loop) {
  for (const auto &[index, variable] : enumerate(loop.carried)) {
    Argument &start = *function_->getArg(kFirstCarried + index);
    const RecurKind kind = reductionFrom(start, results_->getArgOperandUse(index));
    if (kind == RecurKind::None)
      throw Declined{"each thread goes on from the result of the one before"};
    Type *type = start.getType();
    Constant *identity = ConstantInt::get(type, identityOf(kind, type->getIntegerBitWidth()));
    start.replaceAllUsesWith(identity);
    reductions_.push_back({variable, kind, identity});
  }
}

void Round::checkLocals(const Storage &storage) const {
  for (const Argument &argument : function_->args())
    if (const Value *object = getUnderlyingObject(input(argument), 0);
        isa<AllocaInst>(object) && !storage.contains(object) && !isOnlyRead(argument))
      throw Declined{"its threads may change one local"};
}

} // namespace cu2cpp::vectors
