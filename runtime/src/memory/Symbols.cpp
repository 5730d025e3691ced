// Registers device variables, finds them by address, and keeps their values for each device.
#include "memory/Symbols.h"

#include "checking/Observer.h"
#include "device/Device.h"
#include "errors/Errors.h"
#include "errors/Handles.h"
#include "memory/Allocations.h"

#include <cu2cpp/abi.h>

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <cstdio>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace cu2cpp::runtime {
namespace {

using Bytes = std::vector<std::byte>;

struct Symbol {
  std::string name;
  size_t bytes;
  Space space;
  Bytes initial;             ///< Empty if it starts as zeros.
  std::map<int, Bytes> kept; ///< By device, the values that have made way for another device's.
  bool addressTaken = false;
};

struct Symbols {
  std::mutex mutex;
  std::unordered_map<const void *, Symbol> byAddress;
  int loadedDevice = 0;
};

std::atomic<bool> anyPerDevice = false;

bool isPerDevice(const Symbol &symbol) {
  return symbol.space != Space::Managed && deviceCount() > 1;
}

/// Calls `visit(start, symbol)` for each variable whose library is still open.
template <class Visit> void forSymbols(Symbols &symbols, Visit visit) {
  for (auto &[address, symbol] : symbols.byAddress)
    if (Dl_info library; dladdr(address, &library) != 0)
      visit(static_cast<std::byte *>(const_cast<void *>(address)), symbol);
}

/// Writes only what differs: the rest may be read-only, or never touched. No value means zeros.
void overwrite(std::byte *start, size_t bytes, const Bytes &value) {
  for (size_t i = 0; i < bytes; ++i)
    if (const std::byte wanted = value.empty() ? std::byte() : value[i]; start[i] != wanted)
      start[i] = wanted;
}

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

/// On GPUs such an address names one device's copy wherever it is used.
void warnOfSharedAddress(const void *address) {
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  Symbol &symbol = symbols.byAddress.at(address);
  if (isPerDevice(symbol) && !std::exchange(symbol.addressTaken, true))
    std::fprintf(stderr,
                 "cu2cpp: warning: '%s' has the same address on every device, so no device can "
                 "reach another's copy of it [shared-symbol]\n",
                 symbol.name.c_str());
}

cudaError_t findSymbol(const void *address, size_t &bytes) {
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  const auto found = symbols.byAddress.find(address);
  if (found == symbols.byAddress.end())
    return cudaErrorInvalidSymbol;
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

bool hasSymbolsPerDevice() { return anyPerDevice; }

void loadSymbols(int device) {
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  const int previous = std::exchange(symbols.loadedDevice, device);
  forSymbols(symbols, [&](std::byte *start, Symbol &symbol) {
    if (!isPerDevice(symbol))
      return;
    symbol.kept[previous].assign(start, start + symbol.bytes);
    const auto kept = symbol.kept.extract(device);
    overwrite(start, symbol.bytes, kept ? kept.mapped() : symbol.initial);
  });
}

void restoreSymbols(int device) {
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  forSymbols(symbols, [&](std::byte *start, Symbol &symbol) {
    symbol.kept.erase(device);
    if (isPerDevice(symbol) ? device == symbols.loadedDevice : deviceCount() == 1)
      overwrite(start, symbol.bytes, symbol.initial);
  });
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
  Symbol symbol{name, size, space, {}, {}};
  if (isPerDevice(symbol))
    anyPerDevice = true;
  if (!isZeroFilled(start))
    symbol.initial.assign(start, start + size);
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  symbols.byAddress.emplace(start, std::move(symbol));
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
  return apiCall([&] {
    CU2CPP_TRY(pointer ? locateInSymbol(symbol, 0, 0, *pointer) : cudaErrorInvalidValue);
    warnOfSharedAddress(symbol);
    return cudaSuccess;
  });
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
  return apiCall([&] { return bytes ? findSymbol(symbol, *bytes) : cudaErrorInvalidValue; });
}
