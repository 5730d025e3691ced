// Registers device variables, finds them by address and restores them after a reset.
#include "memory/Symbols.h"

#include "checking/Observer.h"
#include "device/Device.h"
#include "errors/Errors.h"
#include "errors/Handles.h"
#include "memory/Allocations.h"

#include <cu2cpp/abi.h>

#include <dlfcn.h>
#include <link.h>

#include <bit>
#include <cstdio>

#include <string>
#include <utility>
#include <vector>

namespace cu2cpp::runtime {
namespace {

struct Symbol {
  std::string name;
  size_t bytes;
  Space space;
  std::vector<std::byte> initial; ///< Empty if it starts as zeros.
  unsigned devices = 0;           ///< A bit for each device on which the host has named it.
};

struct Symbols {
  std::mutex mutex;
  std::unordered_map<const void *, Symbol> byAddress;
};

/// Whether the loader supplied the zeros at this address. It spares reading a huge, empty array.
bool isZeroFilled(const void *address) {
  const auto search = [](dl_phdr_info *object, size_t, void *sought) {
    for (int i = 0; i < object->dlpi_phnum; ++i) {
      const auto &segment = object->dlpi_phdr[i];
      const uintptr_t offset =
          reinterpret_cast<uintptr_t>(sought) - object->dlpi_addr - segment.p_vaddr;
      if (segment.p_type == PT_LOAD && offset >= segment.p_filesz && offset < segment.p_memsz)
        return 1;
    }
    return 0;
  };
  return dl_iterate_phdr(search, const_cast<void *>(address)) != 0;
}

/// A GPU has a copy of the variable for each device. We have one, which can change a result.
void warnIfSharedByDevices(Symbol &symbol) {
  const unsigned before = std::exchange(symbol.devices, symbol.devices | 1U << currentDevice());
  if (symbol.space != Space::Managed && std::has_single_bit(before) && before != symbol.devices)
    std::fprintf(stderr,
                 "cu2cpp: warning: '%s' is used on several devices, which share one copy of it "
                 "[shared-symbol]\n",
                 symbol.name.c_str());
}

cudaError_t findSymbol(const void *address, size_t &bytes) {
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  const auto found = symbols.byAddress.find(address);
  if (found == symbols.byAddress.end())
    return cudaErrorInvalidSymbol;
  warnIfSharedByDevices(found->second);
  bytes = found->second.bytes;
  return cudaSuccess;
}

} // namespace

cudaError_t locateInSymbol(const void *symbol, size_t offset, size_t bytes, void *&address) {
  size_t size = 0;
  CU2CPP_TRY(findSymbol(symbol, size));
  if (offset > size || bytes > size - offset) {
    if (observer && offset < size)
      observer->transferAsked(static_cast<const std::byte *>(symbol) + offset, bytes);
    return cudaErrorInvalidValue;
  }
  address = static_cast<std::byte *>(const_cast<void *>(symbol)) + offset;
  return cudaSuccess;
}

bool isConstantSymbol(const void *address) {
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  const auto found = symbols.byAddress.find(address);
  return found != symbols.byAddress.end() && found->second.space == Space::Constant;
}

void restoreSymbols() {
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  for (const auto &[address, symbol] : symbols.byAddress) {
    if (Dl_info library; dladdr(address, &library) == 0)
      continue; // Its library has been closed.
    // Only what has changed is written: the rest may be read-only, or never touched.
    auto *bytes = static_cast<std::byte *>(const_cast<void *>(address));
    for (size_t i = 0; i < symbol.bytes; ++i)
      if (const std::byte initial = symbol.initial.empty() ? std::byte() : symbol.initial[i];
          bytes[i] != initial)
        bytes[i] = initial;
  }
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

void cu2cpp::v1::registerSymbol(const volatile void *address, size_t size, const char *name,
                                Space space) {
  auto *start = static_cast<std::byte *>(const_cast<void *>(address));
  const bool managed = space == Space::Managed;
  if (!adopt({start, size, managed ? MemoryKind::ManagedSymbol : MemoryKind::Symbol}))
    return;
  if (runtime::observer)
    runtime::observer->adopted(*findAllocation(start), name);
  Symbol symbol{name, size, space, {}};
  if (!isZeroFilled(start))
    symbol.initial.assign(start, start + size);
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  symbols.byAddress.emplace(start, std::move(symbol));
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
  return apiCall(
      [&] { return pointer ? locateInSymbol(symbol, 0, 0, *pointer) : cudaErrorInvalidValue; });
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
  return apiCall([&] { return bytes ? findSymbol(symbol, *bytes) : cudaErrorInvalidValue; });
}
