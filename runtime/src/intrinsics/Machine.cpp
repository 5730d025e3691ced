// What device code can ask about the machine: where an address lies, and how many units run blocks.
#include "device/Device.h"
#include "execution/SharedStorage.h"
#include "memory/Allocations.h"
#include "memory/Symbols.h"

#include <cu2cpp/intrinsics/memory.h>

namespace cu2cpp::inline v1 {

AddressSpace addressSpaceOf(const void *pointer) {
  if (runtime::SharedStorage::current().memory().contains(pointer))
    return AddressSpace::Shared;
  if (const std::optional<runtime::Allocation> allocation = runtime::findAllocation(pointer))
    return runtime::isConstantSymbol(allocation->start) ? AddressSpace::Constant
                                                        : AddressSpace::Global;
  // The callers' frames lie above this one.
  const uintptr_t height = reinterpret_cast<uintptr_t>(pointer) -
                           reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return height < kBlockStackBytes ? AddressSpace::Local : AddressSpace::Global;
}

unsigned multiprocessorCount() { return runtime::deviceProperties().multiProcessorCount; }

} // namespace cu2cpp::inline v1
