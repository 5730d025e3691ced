// Puts marks in, takes out those that prove needless, and inlines the rest.
#include "Instrument/Code.h"
#include "Instrument/Passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/DJB.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace cu2cpp::instrument {
namespace {

constexpr StringLiteral kMarkPrefix = "cu2cpp_mark_";
/// Clang makes a copy or fill of up to this many bytes without calling the C library.
constexpr uint64_t kLargestInlineCopy = 64;
/// The instructions that a change of type may take, before optimisation and with its checks.
constexpr int kLargestConversion = 400;

SmallVector<CallInst *> marksIn(Function &function) {
  SmallVector<CallInst *> marks;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call && call->getCalledOperand()->getName().starts_with(kMarkPrefix))
      marks.push_back(call);
  return marks;
}

/// Answers for one function, as long as it does not change but for its marks.
class Privacy {
public:
  /// Whether it points to a local whose address goes nowhere, or to threadIdx or its like.
  bool isPrivate(const Value *pointer) {
    const Value *object = getUnderlyingObject(pointer, 0);
    if (const auto *variable = dyn_cast<GlobalVariable>(object))
      return variable->getName().starts_with("_ZN6cu2cpp2v17builtin");
    const auto *parameter = dyn_cast<Argument>(object);
    if (!isa<AllocaInst>(object) && !(parameter && parameter->hasByValAttr()))
      return false;
    const auto [entry, isNew] = known_.try_emplace(object);
    if (isNew)
#if LLVM_VERSION_MAJOR < 21
      entry->second = !PointerMayBeCaptured(object, true, true, kMostUses);
#else
      entry->second = !PointerMayBeCaptured(object, true, kMostUses);
#endif
    return entry->second;
  }

private:
  static constexpr unsigned kMostUses = 1 << 16;
  DenseMap<const Value *, bool> known_;
};

bool isConstant(const Value *pointer) {
  const auto *variable = dyn_cast<GlobalVariable>(getUnderlyingObject(pointer));
  return variable && variable->isConstant();
}

bool isSwap(const Instruction &instruction) {
  return calls(instruction, {"_Z9atomicCAS", "_Z15atomicCAS_block", "_Z16atomicCAS_system"});
}

/// The function of the program's, or of a header, that it calls by name. Null for an intrinsic, and
/// for a call that the translator or a check has added.
Function *calleeOf(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call || isa<IntrinsicInst>(call) || call->hasMetadata(LLVMContext::MD_nosanitize) ||
      calls(*call, {"cu2cpp_report_", "_ZN6cu2cpp2v18checking5index",
                    "_ZN6cu2cpp2v18checking6branch", "_ZN6cu2cpp2v18onDeviceE"}))
    return nullptr;
  return call->getCalledFunction();
}

/// Whether the function and all that it calls fit in `room` instructions, which it counts down,
/// and do nothing but compute and access memory. A barrier or an atomic must keep its call, by
/// which the checker tells it from others.
bool isSmallAndPlain(const Function &function, const Function &caller, int &room) {
  if (function.isDeclaration() || function.isInterposable() || function.isVarArg() ||
      !AttributeFuncs::areInlineCompatible(caller, function) ||
      function.getFnAttribute("target-features") != caller.getFnAttribute("target-features"))
    return false;
  return all_of(instructions(function), [&](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (--room < 0 || instruction.isAtomic() || (call && !call->getCalledFunction()))
      return false;
    const Function *callee = calleeOf(instruction);
    return !callee || isSmallAndPlain(*callee, caller, room);
  });
}

/// Lets a value be followed through whatever gives it another type: an intrinsic, `bit_cast`, a
/// constructor or a function of the program's. One that takes a reference may make the read itself.
void inlineSmallCallees(Function &function) {
  SmallVector<CallBase *> pending;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction))
      pending.push_back(call);
  while (!pending.empty()) {
    CallBase *call = pending.pop_back_val();
    const Function *callee = calleeOf(*call);
    if (int room = kLargestConversion; !callee || !isSmallAndPlain(*callee, function, room))
      continue;
    InlineFunctionInfo inlined;
    InlineFunction(*call, inlined);
    append_range(pending, inlined.InlinedCallSites);
  }
}

/// An instruction that yields or copies some bytes, and the range of them that is being followed.
using Carrier = std::tuple<const Instruction *, int64_t, int64_t>;

Carrier allOf(const Instruction &instruction) {
  constexpr int64_t kBeyondAnyValue = INT32_MAX;
  return {&instruction, 0, kBeyondAnyValue};
}

/// The part of the range that `reader` gets, if it takes `size` bytes from `offset` on.
std::optional<Carrier> partTaken(const Instruction &reader, int64_t offset, int64_t size,
                                 int64_t begin, int64_t end) {
  begin = std::max<int64_t>(begin - offset, 0);
  end = std::min(end - offset, size);
  return begin < end ? std::optional(Carrier(&reader, begin, end)) : std::nullopt;
}

/// If the bytes are part of a local, the loads and copies that may read those from `begin` to
/// `end`. That is how a cast of an address, or a union, gives a value another type.
SmallVector<Carrier> readersOf(const MemoryLocation &written, int64_t begin, int64_t end,
                               const DataLayout &layout) {
  const Value *local = getUnderlyingObject(written.Ptr, 0);
  if (!isa<AllocaInst>(local))
    return {};
  if (written.Size.hasValue())
    end = std::min(end, int64_t(written.Size.getValue()));
  SmallVector<Carrier> readers;
  const auto add = [&](const Instruction &reader, const MemoryLocation &read) {
    const std::optional<int64_t> offset = read.Ptr->getPointerOffsetFrom(written.Ptr, layout);
    if (!offset || !read.Size.hasValue())
      readers.push_back(allOf(reader));
    else if (const auto part =
                 partTaken(reader, *offset, int64_t(read.Size.getValue()), begin, end))
      readers.push_back(*part);
  };
  for (SmallVector<const Value *> pointers = {local}; !pointers.empty();) {
    const Value *pointer = pointers.pop_back_val();
    for (const User *user : pointer->users()) {
      if (isa<GetElementPtrInst>(user))
        pointers.push_back(user);
      else if (const auto *load = dyn_cast<LoadInst>(user))
        add(*load, MemoryLocation::get(load));
      else if (const auto *copy = dyn_cast<MemTransferInst>(user);
               copy && copy->getRawSource() == pointer)
        add(*copy, MemoryLocation::getForSource(copy));
    }
  }
  return readers;
}

/// The same for a member of a struct that is returned in registers.
std::optional<Carrier> partTaken(const ExtractValueInst &member, int64_t begin, int64_t end,
                                 const DataLayout &layout) {
  Type *whole = member.getAggregateOperand()->getType();
  IRBuilder<> builder(member.getContext());
  SmallVector<Value *> indices = {builder.getInt32(0)};
  for (const unsigned index : member.indices())
    indices.push_back(builder.getInt32(index));
  return partTaken(member, layout.getIndexedOffsetInType(whole, indices),
                   int64_t(layout.getTypeStoreSize(member.getType())), begin, end);
}

/// Whether a compare-and-swap expects to find it. The calling convention may split that argument in
/// two, and then splits the last one too.
bool isExpectedBySwap(const Use &use) {
  const auto *call = dyn_cast<CallBase>(use.getUser());
  return call && isSwap(*call) && use.getOperandNo() >= 1 &&
         use.getOperandNo() <= call->arg_size() / 2;
}

/// Whether it reads the first guess of a compare-and-swap loop. CUDA's guide reads that with a
/// plain load, since a stale value only costs another round.
bool isGuessForSwap(const Instruction &read) {
  const DataLayout &layout = read.getModule()->getDataLayout();
  SetVector<Carrier> carriers;
  carriers.insert(allOf(read));
  for (size_t next = 0; next < carriers.size(); ++next) {
    const auto [carrier, begin, end] = Carrier(carriers[next]);
    if (const auto *copy = dyn_cast<MemTransferInst>(carrier))
      carriers.set_union(readersOf(MemoryLocation::getForDest(copy), begin, end, layout));
    for (const Use &use : carrier->uses()) {
      const auto &user = *cast<Instruction>(use.getUser());
      if (isExpectedBySwap(use))
        return true;
      if (const auto *store = dyn_cast<StoreInst>(&user); store && use.getOperandNo() == 0)
        carriers.set_union(readersOf(MemoryLocation::get(store), begin, end, layout));
      else if (isa<PHINode>(user))
        carriers.insert({&user, begin, end});
      else if (isa<CastInst>(user))
        carriers.insert(allOf(user));
      else if (const auto *member = dyn_cast<ExtractValueInst>(&user))
        if (const auto part = partTaken(*member, begin, end, layout))
          carriers.insert(*part);
    }
  }
  return false;
}

void markAccess(Instruction &access, Privacy &privacy, bool maySwap) {
  Module &module = *access.getModule();
  IRBuilder<> builder(&access);
  const auto mark = [&](Value *pointer, Value *size, bool writes) {
    if (privacy.isPrivate(pointer) || (!writes && isConstant(pointer)))
      return;
    const bool isVolatile = (access.isVolatile() && !isa<MemIntrinsic>(access)) ||
                            (maySwap && !writes && isGuessForSwap(access));
    Function *callee = module.getFunction(
        (kMarkPrefix + (isVolatile ? "volatile_" : "") + (writes ? "write" : "read")).str());
    CallInst *call = builder.CreateCall(
        callee, {pointer, builder.CreateZExt(size, builder.getInt64Ty()), builder.getInt32(0)});
    call->setDoesNotThrow();
  };
  if (auto *fill = dyn_cast<MemIntrinsic>(&access)) {
    if (auto *copy = dyn_cast<MemTransferInst>(fill))
      mark(copy->getRawSource(), copy->getLength(), false);
    mark(fill->getRawDest(), fill->getLength(), true);
  } else if (Value *pointer = getLoadStorePointerOperand(&access); pointer && !access.isAtomic()) {
    const uint64_t size = module.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
    mark(pointer, builder.getInt64(size), isa<StoreInst>(access));
  }
}

bool isDiscarded(const Value &result, SmallPtrSetImpl<const Value *> &seen);

/// Whether it points into a local whose value nothing uses, except to copy it to other such locals.
bool isOnlyWritten(const Value &destination, SmallPtrSetImpl<const Value *> &seen) {
  SetVector<const Value *> pointers;
  const auto addLocal = [&](const Value *pointer) {
    const Value *object = getUnderlyingObject(pointer);
    pointers.insert(object);
    return isa<AllocaInst>(object);
  };
  if (!addLocal(&destination))
    return false;
  for (size_t next = 0; next < pointers.size(); ++next)
    for (const Use &use : pointers[next]->uses()) {
      const auto &user = *cast<Instruction>(use.getUser());
      if (isa<GetElementPtrInst>(user) || calls(user, {"_ZN6cu2cpp2v18checking5whole"})) {
        pointers.insert(&user);
        continue;
      }
      const auto *bytes = dyn_cast<MemIntrinsic>(&user);
      // The check of alignment looks at the address, and not at the value.
      const bool isHarmless =
          isa<LifetimeIntrinsic>(user) || (isa<LoadInst>(user) && isDiscarded(user, seen)) ||
          (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex()) ||
          (isa<PtrToIntInst>(user) && user.hasMetadata(LLVMContext::MD_nosanitize)) ||
          (bytes && addLocal(bytes->getRawDest()));
      if (!isHarmless)
        return false;
    }
  return true;
}

/// Even if the program ignores a value, Clang puts one of 16 bytes into a temporary, and converts
/// the operands of `?:` and `&&` and joins them in a phi. An operator such as `!` uses a value only
/// if its own result is used. Loops lead back to values in `seen`.
bool isDiscarded(const Value &result, SmallPtrSetImpl<const Value *> &seen) {
  if (!seen.insert(&result).second)
    return true;
  return all_of(result.users(), [&](const User *user) {
    if (const auto *store = dyn_cast<StoreInst>(user))
      return isOnlyWritten(*store->getPointerOperand(), seen);
    return isa<PHINode, CastInst, CmpInst, UnaryOperator, BinaryOperator, ExtractValueInst>(user) &&
           isDiscarded(*user, seen);
  });
}

/// An exchange whose result nothing uses is CUDA's atomic store, so it may set unset memory.
void markDiscardedExchange(Instruction &call) {
  SmallPtrSet<const Value *, 4> seen;
  if (!calls(call, {"_Z10atomicExch", "_Z16atomicExch_block", "_Z17atomicExch_system"}) ||
      call.getType()->isVoidTy() || !isDiscarded(call, seen))
    return;
  const std::optional<BasicBlock::iterator> after = call.getInsertionPointAfterDef();
  if (!after)
    return;
  Function *mark = call.getModule()->getFunction((kMarkPrefix + "discard").str());
  IRBuilder<> builder(&call);
  for (const bool discards : {true, false}) {
    if (!discards)
      builder.SetInsertPoint(*after);
    builder.SetCurrentDebugLocation(call.getDebugLoc());
    CallInst *made = builder.CreateCall(mark, {builder.getInt1(discards), builder.getInt32(0)});
    made->addParamAttr(0, Attribute::ZExt);
    made->setDoesNotThrow();
  }
}

/// A graph may have kept the address of the variable.
void markEnd(Instruction &instruction, Privacy &privacy) {
  const auto *end = dyn_cast<IntrinsicInst>(&instruction);
  if (!end || end->getIntrinsicID() != Intrinsic::lifetime_end)
    return;
  Module &module = *instruction.getModule();
  auto *local = dyn_cast<AllocaInst>(end->getArgOperand(end->arg_size() - 1));
  if (!local || !variableIn(*local) || privacy.isPrivate(local))
    return;
  IRBuilder<> builder(&instruction);
  const uint64_t bytes =
      local->getAllocationSize(module.getDataLayout()).value_or(TypeSize::getZero());
  builder
      .CreateCall(module.getFunction((kMarkPrefix + "end").str()),
                  {local, builder.getInt64(bytes), builder.getInt32(0)})
      ->setDoesNotThrow();
}

/// A misaligned access is reported, and must not fault.
void forgetAlignment(Instruction &access) {
  if (auto *load = dyn_cast<LoadInst>(&access); load && !load->isAtomic())
    load->setAlignment(Align(1));
  if (auto *store = dyn_cast<StoreInst>(&access); store && !store->isAtomic())
    store->setAlignment(Align(1));
  if (auto *bytes = dyn_cast<MemIntrinsic>(&access))
    bytes->setDestAlignment(Align(1));
  if (auto *copy = dyn_cast<MemTransferInst>(&access))
    copy->setSourceAlignment(Align(1));
}

/// The linker sends memcpy and memset to the checker, which would see the access a second time.
void bypassChecker(MemIntrinsic &bytes) {
  if (const auto *length = dyn_cast<ConstantInt>(bytes.getLength());
      length && length->getZExtValue() <= kLargestInlineCopy)
    return;
  IRBuilder<> builder(&bytes);
  const bool isFill = isa<MemSetInst>(bytes);
  Value *from = isFill ? builder.CreateZExt(bytes.getArgOperand(1), builder.getInt32Ty())
                       : bytes.getArgOperand(1);
  const FunctionCallee real = bytes.getModule()->getOrInsertFunction(
      isFill ? "__real_memset" : "__real_memmove", builder.getPtrTy(), builder.getPtrTy(),
      from->getType(), builder.getInt64Ty());
  builder.CreateCall(real, {bytes.getRawDest(), from,
                            builder.CreateZExt(bytes.getLength(), builder.getInt64Ty())});
  bytes.eraseFromParent();
}

} // namespace

void markAccesses(Module &module) {
  // This comes first, so that the callees have no marks yet.
  for (Function &function : module)
    if (function.hasFnAttribute(Attribute::SanitizeThread) &&
        any_of(instructions(function), isSwap))
      inlineSmallCallees(function);
  for (Function &function : module) {
    if (!function.hasFnAttribute(Attribute::SanitizeThread))
      continue;
    const bool isUsers = isUsersCode(function);
    function.removeFnAttr(Attribute::SanitizeThread);
    const bool maySwap = any_of(instructions(function), isSwap);
    // The marks of accesses come later, since they would look like uses of an exchange's result.
    for (Instruction &instruction : instructions(function))
      markDiscardedExchange(instruction);
    Privacy privacy;
    for (Instruction &instruction : instructions(function)) {
      if (!instruction.hasMetadata(LLVMContext::MD_nosanitize))
        markAccess(instruction, privacy, maySwap);
      if (isUsers)
        markEnd(instruction, privacy);
    }
  }
}

void numberMarks(Module &module) {
  for (Function &function : module) {
    uint32_t site = djbHash(function.getName()) * 0x9E3779B1U;
    for (CallInst *mark : marksIn(function))
      mark->setArgOperand(mark->arg_size() - 1,
                          ConstantInt::get(Type::getInt32Ty(module.getContext()), site++));
  }
}

bool dropPrivateMarks(Function &function) {
  Privacy privacy;
  bool found = false;
  for (CallInst *mark : marksIn(function))
    if (Value *pointer = mark->getArgOperand(0);
        pointer->getType()->isPointerTy() && privacy.isPrivate(pointer)) {
      mark->eraseFromParent();
      found = true;
    }
  return found;
}

void expandMarks(Module &module) {
  for (Function &function : module) {
    if (function.getName().starts_with(kMarkPrefix))
      continue;
    // From the end, since each splits its block and moves what follows.
    const SmallVector<CallInst *> marks = marksIn(function);
    for (CallInst *mark : reverse(marks)) {
      InlineFunctionInfo unused;
      InlineFunction(*mark, unused);
    }
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      forgetAlignment(instruction);
      if (auto *bytes = dyn_cast<MemIntrinsic>(&instruction))
        bypassChecker(*bytes);
    }
  }
}

} // namespace cu2cpp::instrument
