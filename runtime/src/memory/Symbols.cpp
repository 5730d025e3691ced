// Registers device variables, finds them by address, and keeps their values for each context.
#include "memory/Symbols.h"

#include "device/Context.h"
#include "device/Device.h"
#include "errors/Errors.h"
#include "memory/Allocations.h"
#include "memory/OwnCopies.h"
#include "memory/SymbolWindows.h"
#include "memory/Turns.h"
#include "observer/Observer.h"
#include "streams/StreamCalls.h"
#include "system/Immortal.h"
#include "system/Segments.h"

#include <cu2cpp/abi.h>

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace cu2cpp::runtime {
namespace {

using Bytes = std::vector<std::byte>;

struct Symbol {
  std::string name;
  size_t bytes;
  Space space;
  Bytes initial;               ///< Empty if it starts as zeros.
  std::map<int, Bytes> kept;   ///< By context, the values that have made way for another's.
  bool gaveOwnAddress = false; ///< To the program, while there was one context.
  bool hasOwnCopies = false;   ///< Then contexts do not take turns at it.
};

struct Symbols {
  std::mutex mutex;
  std::unordered_map<const void *, Symbol> byAddress;
};

std::atomic<bool> anyUnmanaged = false, anyMadeContext = false;
/// Whose values are in place.
std::atomic<int> loadedContext = 0;

bool hasSeveralContexts() { return anyMadeContext || deviceCount() > 1; }

/// Calls `visit(start, symbol)` for each variable whose library is still open.
template <class Visit> void forSymbols(Symbols &symbols, Visit visit) {
  for (auto &[address, symbol] : symbols.byAddress)
    if (Dl_info library; dladdr(address, &library) != 0)
      visit(static_cast<std::byte *>(const_cast<void *>(address)), symbol);
}

/// No value means zeros.
bool holds(const std::byte *start, size_t bytes, const Bytes &value) {
  return value.empty()
             ? std::all_of(start, start + bytes, [](std::byte one) { return one == std::byte(); })
             : std::equal(value.begin(), value.end(), start);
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

/// An address that names the owner's copy of the variable, wherever it is used.
void *addressOnDevice(const void *address, Owner owner) {
  auto &symbols = immortal<Symbols>();
  std::unique_lock lock(symbols.mutex);
  Symbol &symbol = symbols.byAddress.at(address);
  symbol.gaveOwnAddress = symbol.gaveOwnAddress || !hasSeveralContexts();
  lock.unlock();
  if (symbol.space == Space::Managed || !hasSeveralContexts() || symbol.hasOwnCopies)
    return ownCopyOf(address, owner);
  const Turn turn(owner.context);
  return windowOn(address, symbol.bytes, symbol.name.c_str(),
                  symbol.space == Space::Constant || segmentOf(address) == Segment::ReadOnly,
                  owner);
}

/// Whether the variable's own address has come to stand for the first context's copy.
bool isOwnAddressTaken(const void *address) {
  if (!hasSeveralContexts())
    return false;
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  const auto found = symbols.byAddress.find(address);
  return found != symbols.byAddress.end() && found->second.gaveOwnAddress;
}

cudaError_t findSymbol(const void *address, size_t &bytes) {
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  const auto found = symbols.byAddress.find(address);
  if (found == symbols.byAddress.end())
    return refuse(cudaErrorInvalidSymbol,
                  "the symbol is not a __device__, __constant__ or __managed__ variable; pass the "
                  "variable itself, not its name or address");
  bytes = found->second.bytes;
  return cudaSuccess;
}

void addSymbol(const void *address, size_t bytes, const char *name, Space space) {
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  const auto [entry, isNew] =
      symbols.byAddress.try_emplace(address, Symbol{name, bytes, space, {}, {}});
  const auto *start = static_cast<const std::byte *>(address);
  if (isNew && !isZeroFilled(start))
    entry->second.initial.assign(start, start + bytes);
  if (space != Space::Managed)
    anyUnmanaged = true;
}

/// Gives the context's variables the values that they had when the program started.
void restoreSymbols(Owner owner) {
  const int context = owner.context;
  // The end of the turn carries the values to the windows.
  const auto turn = hasSymbolWindows() ? std::make_optional<Turn>(context) : std::nullopt;
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  forSymbols(symbols, [&](std::byte *start, Symbol &symbol) {
    symbol.kept.erase(context);
    // As on a GPU, a managed variable outlives a reset.
    const int holder = symbol.hasOwnCopies ? 0 : loadedContext.load();
    if (symbol.space != Space::Managed && (!hasSeveralContexts() || context == holder))
      overwrite(start, symbol.bytes, symbol.initial);
  });
}

const ContextCleanup kCleanup(restoreSymbols);

} // namespace

cudaError_t locateInSymbol(const void *symbol, size_t offset, size_t bytes, void *&address) {
  size_t size = 0;
  CU2CPP_TRY(findSymbol(symbol, size));
  if (offset > size || bytes > size - offset) {
    if (observer && offset < size)
      observer->transferAsked(static_cast<const std::byte *>(symbol) + offset, bytes);
    return refuse(cudaErrorInvalidValue,
                  "it asks for %zu bytes from offset %zu, and the variable has %zu", bytes, offset,
                  size);
  }
  void *start = isOwnAddressTaken(symbol) ? addressOnDevice(symbol, currentOwner())
                                          : ownCopyOf(symbol, currentOwner());
  if (!start)
    return cudaErrorMemoryAllocation;
  address = static_cast<std::byte *>(start) + offset;
  return cudaSuccess;
}

SymbolFacts factsOfSymbol(const void *address) {
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  const auto found = symbols.byAddress.find(address);
  if (found == symbols.byAddress.end())
    return {};
  return {found->second.name.c_str(), found->second.bytes, found->second.initial};
}

std::byte *inFirstContext(std::byte *address, const void *symbol) {
  // A kernel that queues a copy means its own context's variable.
  void *start =
      !runsOnDevice() && isOwnAddressTaken(symbol) ? addressOnDevice(symbol, Owner()) : nullptr;
  return start
             ? static_cast<std::byte *>(start) + (address - static_cast<const std::byte *>(symbol))
             : address;
}

bool isConstantSymbol(const void *address) {
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  const auto found = symbols.byAddress.find(address);
  return found != symbols.byAddress.end() && found->second.space == Space::Constant;
}

void keepPerContext(const void *address, size_t bytes) {
  addSymbol(address, bytes, "", Space::Device);
}

void exemptFromTurns(const void *address) {
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  if (const auto found = symbols.byAddress.find(address); found != symbols.byAddress.end())
    found->second.hasOwnCopies = true;
}

void keepSymbolsPerContext() {
  // Until now, work has run without taking turns.
  if (!hasSeveralContexts())
    waitForDevice(0);
  anyMadeContext = true;
}

bool hasSymbolsPerContext() { return anyUnmanaged && hasSeveralContexts(); }

void loadSymbols(int context) {
  if (context == loadedContext)
    return;
  auto &symbols = immortal<Symbols>();
  const std::lock_guard lock(symbols.mutex);
  const int previous = loadedContext.exchange(context);
  forSymbols(symbols, [&](std::byte *start, Symbol &symbol) {
    if (symbol.space == Space::Managed || symbol.hasOwnCopies)
      return;
    // Keeping only what has changed spares memory, and leaves nothing behind of an ended context.
    if (!holds(start, symbol.bytes, symbol.initial))
      symbol.kept[previous].assign(start, start + symbol.bytes);
    const auto kept = symbol.kept.extract(context);
    overwrite(start, symbol.bytes, kept ? kept.mapped() : symbol.initial);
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
  if (runtime::observer && space == Space::Constant)
    runtime::observer->madeConstant(start);
  addSymbol(start, size, name, space);
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
  return apiCall([&] {
    CU2CPP_TRY(pointer ? locateInSymbol(symbol, 0, 0, *pointer) : cudaErrorInvalidValue);
    *pointer = addressOnDevice(symbol, currentOwner());
    return *pointer ? cudaSuccess : cudaErrorMemoryAllocation;
  });
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
  return apiCall([&] { return bytes ? findSymbol(symbol, *bytes) : cudaErrorInvalidValue; });
}
