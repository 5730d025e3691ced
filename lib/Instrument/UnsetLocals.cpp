// Follows the values of local variables that nothing has set, within one function.
//
// Reading one is harmless in itself: threads with nothing to do often compute on whatever is there,
// and throw the result away. So each value gets a taint, which names the read that it stems from,
// and the report comes when a tainted value is stored, decides a branch or forms an address.
//
// The exception is an accumulator that no earlier statement can have set. It is unset in every
// thread, so it is reported at once, wherever they go.
#include "Instrument/Code.h"
#include "Instrument/Passes.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

#include <filesystem>

using namespace llvm;

namespace cu2cpp::instrument {
namespace {

// A taint is 0 for a value that is set. Otherwise its low bits count the function's reads from 1.
constexpr uint8_t kNeverRead = 0xFF, kComputedWith = 0x80, kMostReads = 126;
constexpr uint64_t kLargestVariable = 4096;

bool startsLifetime(const User *user) {
  const auto *marker = dyn_cast<IntrinsicInst>(user);
  return marker && marker->getIntrinsicID() == Intrinsic::lifetime_start;
}

/// Whether it is a check that the translator has added, which takes an address and returns it.
bool checksAlignment(const Instruction &instruction) {
  return calls(instruction, {"_ZN6cu2cpp2v18checking5whole"});
}

bool checksSubscript(const Instruction &instruction) {
  return calls(instruction, {"_ZN6cu2cpp2v18checking5index"});
}

/// Whether it is `(flushInPlace(), x)`, which returns the address of x and leaves x as set as it
/// was.
bool flushesInPlace(const Instruction &instruction) {
  return calls(instruction, {"_ZN6cu2cpp2v1cmIf"}) && instruction.getType()->isPointerTy();
}

/// Whether this function makes every access through the pointer itself.
bool isOnlyAccessed(const Value &pointer) {
  return all_of(pointer.users(), [&](const User *user) {
    if (const auto *store = dyn_cast<StoreInst>(user))
      return store->getValueOperand() != &pointer;
    // The check of alignment looks at the address.
    if (const auto *number = dyn_cast<PtrToIntInst>(user))
      return number->hasMetadata(LLVMContext::MD_nosanitize);
    if (const auto &call = *cast<Instruction>(user);
        checksAlignment(call) || flushesInPlace(call) ||
        calls(call, {"_ZN6cu2cpp2v18checking10LocalArrayC"}))
      return true;
    return isa<GetElementPtrInst>(user) ? isOnlyAccessed(*user)
                                        : isa<LoadInst, MemIntrinsic, LifetimeIntrinsic>(user);
  });
}

/// Whether one write sets all of the variable before any other use, as an initialiser does.
bool isSetFirst(const AllocaInst &local, uint64_t bytes, const DominatorTree &dominators) {
  const auto setsAll = [&](const User *user) {
    const auto *fill = dyn_cast<MemIntrinsic>(user);
    const auto *length = fill ? dyn_cast<ConstantInt>(fill->getLength()) : nullptr;
    return (isa<StoreInst>(user) && local.getAllocatedType()->isSingleValueType()) ||
           (length && length->equalsInt(bytes) && fill->getRawDest() == &local);
  };
  return any_of(local.users(), [&](const User *write) {
    return setsAll(write) && all_of(local.users(), [&](const User *user) {
             return user == write || isa<LifetimeIntrinsic, PtrToIntInst>(user) ||
                    dominators.dominates(write, cast<Instruction>(user));
           });
  });
}

uint64_t widestPiece(const MemIntrinsic &fill) {
  const auto *length = dyn_cast<ConstantInt>(fill.getLength());
  return length ? MinAlign(fill.getDestAlign().valueOrOne().value(), length->getZExtValue()) : 1;
}

/// The fewest bytes that one store through the pointer sets. A copy or fill counts as stores of the
/// widest aligned pieces that make it up.
uint64_t narrowestStore(const Value &pointer, const DataLayout &layout) {
  uint64_t bytes = kLargestVariable;
  for (const User *user : pointer.users())
    if (const auto *store = dyn_cast<StoreInst>(user))
      bytes =
          std::min<uint64_t>(bytes, layout.getTypeStoreSize(store->getValueOperand()->getType()));
    else if (const auto *fill = dyn_cast<MemIntrinsic>(user);
             fill && fill->getRawDest() == &pointer)
      bytes = std::min(bytes, widestPiece(*fill));
    else if (isa<GetElementPtrInst>(user))
      bytes = std::min(bytes, narrowestStore(*user, layout));
  return std::max<uint64_t>(bytes, 1);
}

/// The branches that decide which of its values a join takes.
struct Choice {
  SmallVector<const Value *> conditions;
  /// Where each branch leads, with blocks numbered back from the join. Clang may turn `!c` into a
  /// branch on `c` whose targets are swapped, so the conditions alone do not tell the two apart.
  SmallVector<ptrdiff_t> targets;
};

Choice choiceAt(const PHINode &join, const DominatorTree &dominators) {
  const DomTreeNode *node = dominators.getNode(join.getParent());
  const BasicBlock *fork = node ? node->getIDom()->getBlock() : nullptr;
  Choice choice;
  SetVector<const BasicBlock *> blocks(join.block_begin(), join.block_end());
  for (size_t next = 0; next < blocks.size(); ++next) {
    const BasicBlock *block = blocks[next];
    const Instruction *last = block->getTerminator();
    if (const auto *branch = dyn_cast<BranchInst>(last); branch && branch->isConditional())
      choice.conditions.push_back(branch->getCondition());
    else if (const auto *cases = dyn_cast<SwitchInst>(last))
      choice.conditions.push_back(cases->getCondition());
    if (block != fork)
      blocks.insert(pred_begin(block), pred_end(block));
  }
  for (const BasicBlock *block : blocks)
    for (const BasicBlock *target : successors(block))
      choice.targets.push_back(find(blocks, target) - blocks.begin());
  return choice;
}

using Comparisons = DenseMap<std::pair<const Value *, const Value *>, bool>;

/// Whether the two are computed in the same way from the same values.
bool isSameExpression(const Value *first, const Value *second, const DominatorTree &dominators,
                      Comparisons &known) {
  if (first == second)
    return true;
  const auto *one = dyn_cast<Instruction>(first), *other = dyn_cast<Instruction>(second);
  // The operands of a variable do not say which one it is.
  if (!one || !other || isa<AllocaInst>(one) || !one->isSameOperationAs(other))
    return false;
  // A pair that depends on itself is the counters of two loops, which differ.
  if (const auto [entry, isNew] = known.try_emplace({one, other}, false); !isNew)
    return entry->second;
  // Two checks of one subscript may give the array different names.
  const unsigned count =
      checksSubscript(*one) && checksSubscript(*other) ? 1 : one->getNumOperands();
  const auto areSame = [&](const Value *left, const Value *right) {
    return isSameExpression(left, right, dominators, known);
  };
  for (unsigned i = 0; i < count; ++i)
    if (!areSame(one->getOperand(i), other->getOperand(i)))
      return false;
  if (const auto *join = dyn_cast<PHINode>(one)) {
    const Choice left = choiceAt(*join, dominators),
                 right = choiceAt(*cast<PHINode>(other), dominators);
    if (left.targets != right.targets ||
        !std::equal(left.conditions.begin(), left.conditions.end(), right.conditions.begin(),
                    right.conditions.end(), areSame))
      return false;
  }
  return known[{one, other}] = true;
}

/// Whether the result is unset if any operand is. A mask may clear what is not set, as it does
/// beside a bit-field, and a function of the program's may ignore an argument.
bool passesTaint(const Instruction &instruction) {
  if (isa<CallBase>(instruction))
    return !instruction.getType()->isVoidTy() &&
           (checksSubscript(instruction) ||
            calls(instruction,
                  {"llvm.", "_ZN6cu2cpp6device", "_Z3max", "_Z3min",
                   "_ZN6cu2cpp2v18checking6branch", "cu2cpp_flushed_on_device",
                   "_ZN6cu2cpp2v1cmIf" /* (flush(), x) */, "_ZN6cu2cpp2v111fastDivisor"}));
  const unsigned opcode = instruction.getOpcode();
  return opcode != Instruction::And && opcode != Instruction::Or &&
         isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, GetElementPtrInst>(instruction);
}

/// The reads of the variable from which a stored value is computed, as in `+=` and `|=`. A shift
/// is left out, since it may push the unset bits away.
SmallVector<LoadInst *> readsBehind(StoreInst &store, const AllocaInst &local,
                                    const DominatorTree &dominators) {
  const auto isRead = [&](const Value *value) {
    const auto *load = dyn_cast<LoadInst>(value);
    if (!load || getUnderlyingObject(load->getPointerOperand(), 0) != &local)
      return false;
    // A member or element that is computed from another is no accumulator.
    const Value *from = load->getPointerOperand(), *to = store.getPointerOperand();
    Comparisons known;
    return from->getPointerOffsetFrom(to, store.getModule()->getDataLayout()) == 0 ||
           isSameExpression(from, to, dominators, known);
  };
  SmallVector<LoadInst *> reads;
  SetVector<Value *> parts;
  parts.insert(store.getValueOperand());
  for (size_t next = 0; next < parts.size(); ++next) {
    auto *part = dyn_cast<Instruction>(parts[next]);
    if (!part)
      continue;
    if (next != 0 && isRead(part))
      reads.push_back(cast<LoadInst>(part));
    else if (passesTaint(*part) && !part->isShift())
      parts.insert(part->value_op_begin(), part->value_op_end());
    else if (next == 0 && part->getOpcode() == Instruction::Or && isRead(part->getOperand(0)))
      parts.insert(part->getOperand(0));
  }
  return reads;
}

/// Whether the read may follow the write within one lifetime, which starts in the block `start`.
bool mayFollow(const Instruction &read, const Instruction &write, const BasicBlock *start) {
  if (read.getParent() == write.getParent() && write.comesBefore(&read))
    return true;
  SetVector<const BasicBlock *> reached(succ_begin(write.getParent()), succ_end(write.getParent()));
  for (size_t next = 0; next < reached.size(); ++next)
    if (reached[next] != start)
      reached.insert(succ_begin(reached[next]), succ_end(reached[next]));
  return read.getParent() != start && reached.contains(read.getParent());
}

/// The reads that update a variable and can follow no write but other updates. A variable that is
/// only ever updated has none, since its value does not matter.
SetVector<LoadInst *> updatesOfNeverSet(AllocaInst &local, const DominatorTree &dominators) {
  SetVector<LoadInst *> updates;
  SmallVector<Instruction *> settings;
  size_t readCount = 0;
  for (SmallVector<Value *> pointers = {&local}; !pointers.empty();) {
    Value *pointer = pointers.pop_back_val();
    for (User *user : pointer->users()) {
      if (isa<GetElementPtrInst>(user)) {
        pointers.push_back(user);
      } else if (auto *store = dyn_cast<StoreInst>(user)) {
        const SmallVector<LoadInst *> reads = readsBehind(*store, local, dominators);
        updates.insert(reads.begin(), reads.end());
        if (reads.empty())
          settings.push_back(store);
      } else if (auto *fill = dyn_cast<MemIntrinsic>(user); fill && fill->getRawDest() == pointer) {
        settings.push_back(fill);
      } else if (isa<LoadInst, MemTransferInst>(user)) {
        ++readCount;
      }
    }
  }
  if (readCount == updates.size())
    return {};
  const BasicBlock *start = cast<Instruction>(*find_if(local.users(), startsLifetime))->getParent();
  updates.remove_if([&](const LoadInst *read) {
    return any_of(settings,
                  [&](const Instruction *write) { return mayFollow(*read, *write, start); });
  });
  return updates;
}

class TaintTracker {
public:
  explicit TaintTracker(Function &function)
      : function_(function), layout_(function.getParent()->getDataLayout()),
        builder_(function.getContext()) {}

  void run() {
    for (Instruction &instruction : instructions(function_))
      if (checksAlignment(instruction) &&
          isa<AllocaInst>(getUnderlyingObject(instruction.getOperand(0), 0)))
        instruction.replaceAllUsesWith(instruction.getOperand(0));
      else if (flushesInPlace(instruction))
        instruction.replaceAllUsesWith(*std::prev(cast<CallBase>(instruction).arg_end()));
    DominatorTree dominators(function_);
    SmallVector<AllocaInst *> others;
    for (Instruction &instruction : function_.getEntryBlock())
      if (auto *local = dyn_cast<AllocaInst>(&instruction);
          local && !track(*local, dominators) && isAllocaPromotable(local))
        others.push_back(local);
    if (shadows_.empty())
      return;
    PromoteMemToReg(others, dominators);
    SetVector<LoadInst *> unsetUpdates;
    for (Instruction &instruction : function_.getEntryBlock())
      if (shadows_.contains(&instruction))
        unsetUpdates.set_union(updatesOfNeverSet(cast<AllocaInst>(instruction), dominators));

    SmallVector<Instruction *> inOrder;
    for (BasicBlock *block : ReversePostOrderTraversal(&function_))
      append_range(inOrder, make_pointer_range(*block));
    findReach(inOrder);
    for (Instruction *instruction : inOrder)
      propagate(*instruction);
    for (Instruction *instruction : inOrder)
      if (auto *join = dyn_cast<PHINode>(instruction); join && reach_.contains(join))
        for (unsigned i = 0; i < join->getNumIncomingValues(); ++i)
          cast<PHINode>(taints_[join])
              ->addIncoming(taintOf(join->getIncomingValue(i)), join->getIncomingBlock(i));
    if (reads_.empty())
      return;
    ArrayType *type = ArrayType::get(reads_.front()->getType(), reads_.size());
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the module owns it.
    table_ = new GlobalVariable(*function_.getParent(), type, true, GlobalValue::PrivateLinkage,
                                ConstantArray::get(type, reads_));
    for (Instruction *instruction : inOrder)
      checkUses(*instruction);
    for (LoadInst *read : unsetUpdates)
      check(*read, read);
  }

private:
  /// A pointer to the taints of a variable's bytes.
  struct Shadow {
    Value *pointer;
    const DILocalVariable *variable;
    uint64_t narrowestStore;
  };

  bool track(AllocaInst &local, const DominatorTree &dominators) {
    const DILocalVariable *variable = variableIn(local);

    const uint64_t bytes = local.getAllocationSize(layout_).value_or(TypeSize::getZero());
    if (!variable || none_of(local.users(), startsLifetime) || bytes == 0 ||
        bytes > kLargestVariable || !isOnlyAccessed(local) || isSetFirst(local, bytes, dominators))
      return false;
    builder_.SetInsertPoint(&local);
    shadows_[&local] = {builder_.CreateAlloca(local.getAllocatedType()), variable,
                        narrowestStore(local, layout_)};
    return true;
  }

  void findReach(ArrayRef<Instruction *> instructions) {
    for (Instruction *instruction : instructions)
      if (isa<LoadInst>(instruction) &&
          shadows_.contains(getUnderlyingObject(instruction->getOperand(0), 0)))
        reach_.insert(instruction);
    for (size_t next = 0; next < reach_.size(); ++next)
      for (User *user : reach_[next]->users())
        if (isa<PHINode, SelectInst>(user) || passesTaint(*cast<Instruction>(user)))
          reach_.insert(user);
  }

  Value *taintOf(Value *value) {
    Value *taint = taints_.lookup(value);
    return taint ? taint : builder_.getInt8(0);
  }

  Value *either(Value *first, Value *second) {
    if (isa<Constant>(first) || isa<Constant>(second))
      return isa<Constant>(first) ? second : first;
    return builder_.CreateSelect(builder_.CreateIsNotNull(first), first, second);
  }

  void setTaint(Value *pointer, Value *taint, Value *bytes) {
    builder_.CreateMemSet(shadows_[pointer].pointer, taint, bytes, Align(1));
  }

  Value *taintOfRead(LoadInst &load, const Shadow &shadow) {
    if (reads_.size() == kMostReads || !load.getDebugLoc())
      return builder_.getInt8(0);
    const std::string file = std::filesystem::path(shadow.variable->getDirectory().str()) /
                             shadow.variable->getFilename().str();
    reads_.push_back(ConstantStruct::getAnon(
        {builder_.CreateGlobalString(shadow.variable->getName()), builder_.CreateGlobalString(file),
         builder_.getInt32(shadow.variable->getLine()),
         builder_.getInt32(load.getDebugLoc().getLine())}));
    const bool isComputedWith = any_of(
        load.users(), [](const User *user) { return passesTaint(*cast<Instruction>(user)); });
    Value *held = builder_.CreateLoad(builder_.getInt8Ty(), shadow.pointer);
    // A read counts as set if any part of it is, since the rest may be padding or be masked off.
    const uint64_t bytes = layout_.getTypeStoreSize(load.getType());
    for (uint64_t at = shadow.narrowestStore; at < bytes; at += shadow.narrowestStore) {
      Value *part = builder_.CreateConstGEP1_64(builder_.getInt8Ty(), shadow.pointer, at);
      held = builder_.CreateBinaryIntrinsic(Intrinsic::umin, held,
                                            builder_.CreateLoad(builder_.getInt8Ty(), part));
    }
    return builder_.CreateSelect(
        builder_.CreateICmpEQ(held, builder_.getInt8(kNeverRead)),
        builder_.getInt8(reads_.size() | (isComputedWith ? kComputedWith : 0)), held);
  }

  /// Returns false unless it is an access to a tracked variable, or a step towards one.
  bool followVariable(Instruction &instruction) {
    const auto *tracked = find_if(instruction.operands(),
                                  [&](const Use &operand) { return shadows_.contains(operand); });
    if (tracked == instruction.op_end())
      return false;
    Value *pointer = *tracked;
    const Shadow shadow = shadows_[pointer];
    if (isa<GetElementPtrInst>(instruction)) {
      Instruction *parallel = builder_.Insert(instruction.clone());
      parallel->setOperand(0, shadow.pointer);
      shadows_[&instruction] = {parallel, shadow.variable, shadow.narrowestStore};
      return false; // Its subscripts may be tainted.
    }
    if (auto *load = dyn_cast<LoadInst>(&instruction)) {
      taints_[load] = taintOfRead(*load, shadow);
    } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
      setTaint(pointer, taintOf(store->getValueOperand()),
               builder_.getInt64(layout_.getTypeStoreSize(store->getValueOperand()->getType())));
    } else if (auto *fill = dyn_cast<MemIntrinsic>(&instruction)) {
      if (fill->getRawDest() == pointer)
        setTaint(pointer, builder_.getInt8(0), fill->getLength());
    } else if (startsLifetime(&instruction)) {
      builder_.SetInsertPoint(instruction.getNextNode());
      Value *bytes = builder_.getInt64(
          cast<AllocaInst>(pointer)->getAllocationSize(layout_).value_or(TypeSize::getZero()));
      setTaint(pointer, builder_.getInt8(kNeverRead), bytes);
      // The optimiser could otherwise remove the code that uses it, and the report with it.
      if (Type *type = cast<AllocaInst>(pointer)->getAllocatedType(); type->isSingleValueType())
        builder_.CreateStore(Constant::getNullValue(type), pointer);
      else
        builder_.CreateMemSet(pointer, builder_.getInt8(0), bytes, Align(1));
    }
    return true;
  }

  void propagate(Instruction &instruction) {
    builder_.SetInsertPoint(&instruction);
    if (followVariable(instruction) || !reach_.contains(&instruction))
      return;
    if (auto *join = dyn_cast<PHINode>(&instruction)) {
      taints_[join] = builder_.CreatePHI(builder_.getInt8Ty(), join->getNumIncomingValues());
    } else if (auto *choice = dyn_cast<SelectInst>(&instruction);
               choice && !choice->getCondition()->getType()->isVectorTy()) {
      Value *test = choice->getCondition();
      Value *chosen = builder_.CreateSelect(test, taintOf(choice->getTrueValue()),
                                            taintOf(choice->getFalseValue()));
      taints_[choice] = either(taintOf(test), chosen);
    } else if (passesTaint(instruction)) {
      Value *taint = builder_.getInt8(0);
      for (Value *operand : instruction.operand_values())
        taint = either(taint, taintOf(operand));
      taints_[&instruction] = taint;
    }
  }

  /// Reports before `user` if the value has any of the taint's bits in `mask`.
  void check(Instruction &user, Value *value, Value *storedTo = nullptr, uint8_t mask = 0xFF) {
    Value *taint = taintOf(value);
    if (isa<Constant>(taint))
      return;
    builder_.SetInsertPoint(&user);
    insertRarely(builder_, builder_.CreateIsNotNull(builder_.CreateAnd(taint, mask)));
    Value *number = builder_.CreateZExt(builder_.CreateAnd(taint, uint8_t(~kComputedWith)),
                                        builder_.getInt64Ty());
    Value *read = builder_.CreateGEP(reads_.front()->getType(), table_,
                                     builder_.CreateSub(number, builder_.getInt64(1)));
    builder_.CreateCall(function_.getParent()->getFunction("cu2cpp_report_unset"),
                        {read, storedTo ? builder_.CreatePtrToInt(storedTo, builder_.getInt64Ty())
                                        : builder_.getInt64(0)});
  }

  void checkUses(Instruction &user) {
    if (Value *pointer = getLoadStorePointerOperand(&user))
      check(user, pointer);
    if (auto *store = dyn_cast<StoreInst>(&user)) {
      if (!isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand(), 0)))
        check(user, store->getValueOperand(), store->getPointerOperand());
    } else if (auto *branch = dyn_cast<BranchInst>(&user); branch && branch->isConditional()) {
      check(user, branch->getCondition());
    } else if (auto *choice = dyn_cast<SwitchInst>(&user)) {
      check(user, choice->getCondition());
    } else if (auto *exit = dyn_cast<ReturnInst>(&user); exit && exit->getReturnValue()) {
      // A value that was merely left unset may be one that the caller has no use for.
      check(user, exit->getReturnValue(), nullptr, kComputedWith);
    } else if (isAtomicIntrinsic(user)) {
      for (Value *argument : cast<CallBase>(user).args())
        check(user, argument);
    }
  }

  Function &function_;
  const DataLayout &layout_;
  IRBuilder<> builder_;
  DenseMap<const Value *, Shadow> shadows_;
  SetVector<Value *> reach_; ///< The values that may be tainted.
  DenseMap<const Value *, Value *> taints_;
  SmallVector<Constant *> reads_; ///< Each is a checking::UnsetRead.
  GlobalVariable *table_ = nullptr;
};

} // namespace

void checkUnsetLocals(Module &module) {
  for (Function &function : module)
    if (isUsersCode(function))
      TaintTracker(function).run();
}

} // namespace cu2cpp::instrument
