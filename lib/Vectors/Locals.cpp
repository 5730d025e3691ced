// A local that is indexed at run time stays in memory, where each lane of a chunk needs its own.
#include "Vectors/Round.h"

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"

namespace cu2cpp::vectors {
namespace {

/// Collects the loads and stores through a pointer. Returns whether it has no other use.
bool findAccesses(Value &pointer, SmallVectorImpl<Use *> &addresses) {
  return all_of(pointer.uses(), [&](Use &use) {
    if (isa<GetElementPtrInst>(use.getUser()))
      return findAccesses(*use.getUser(), addresses);
    addresses.push_back(&use);
    return isa<LoadInst>(use.getUser()) ||
           (isa<StoreInst>(use.getUser()) &&
            use.getOperandNo() == StoreInst::getPointerOperandIndex());
  });
}

/// The size of the elements, if the accesses treat the local as an array of one size. Else 0.
uint64_t elementBytes(ArrayRef<Use *> addresses, const DataLayout &layout) {
  uint64_t result = 0;
  for (const Use *address : addresses) {
    const uint64_t bytes = layout.getTypeStoreSize(getLoadStoreType(address->getUser()));
    if ((result != 0 && bytes != result) || !isPowerOf2_64(bytes) ||
        getLoadStoreAlignment(address->getUser()) < bytes)
      return 0;
    result = bytes;
  }
  return result;
}

Value *offsetInLocal(Value *address, IRBuilder<> &builder, const DataLayout &layout) {
  auto *step = dyn_cast<GetElementPtrInst>(address);
  if (!step)
    return builder.getInt64(0);
  Value *before = offsetInLocal(step->getPointerOperand(), builder, layout);
  return builder.CreateAdd(before, emitGEPOffset(&builder, layout, step, true));
}

} // namespace

void expandLocals(const Round &round, unsigned width) {
  constexpr uint64_t kMostBytes = 256 << 10;
  const Align kVectorAlignment(64);
  const DataLayout &layout = round.function().getDataLayout();
  uint64_t total = 0;
  for (Instruction &instruction : make_early_inc_range(round.function().getEntryBlock())) {
    auto *local = dyn_cast<AllocaInst>(&instruction);
    if (!local || !local->isStaticAlloca())
      continue;
    const uint64_t bytes = alignTo(*local->getAllocationSize(layout), local->getAlign());
    if ((total += bytes * width) > kMostBytes)
      throw Declined{"its threads have too much local data"};

    IRBuilder<> builder(local);
    AllocaInst *all = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes * width));
    all->setAlignment(std::max(local->getAlign(), kVectorAlignment));
    Value *slot = builder.CreateZExt(round.slot(), builder.getInt64Ty());
    const auto ownPlace = [&](uint64_t distance) {
      return builder.CreatePtrAdd(all, builder.CreateMul(slot, builder.getInt64(distance)));
    };
    SmallVector<Use *> addresses;
    const uint64_t element = findAccesses(*local, addresses) ? elementBytes(addresses, layout) : 0;
    if (element == 0) {
      local->replaceAllUsesWith(ownPlace(bytes));
      continue;
    }
    // With the lanes' elements side by side, those at one index are a vector.
    Value *column = ownPlace(element);
    for (Use *address : addresses) {
      auto *access = cast<Instruction>(address->getUser());
      builder.SetInsertPoint(access);
      Value *offset = offsetInLocal(address->get(), builder, layout);
      address->set(
          builder.CreatePtrAdd(column, builder.CreateMul(offset, builder.getInt64(width))));
      if (auto *load = dyn_cast<LoadInst>(access))
        load->setAlignment(Align(element));
      else
        cast<StoreInst>(access)->setAlignment(Align(element));
    }
  }
}

} // namespace cu2cpp::vectors
