// Makes each copy when it is first asked for, from the variable's initial value.
#include "memory/OwnCopies.h"

#include "device/Context.h"
#include "errors/Errors.h"
#include "memory/Allocations.h"
#include "memory/Symbols.h"
#include "observer/Observer.h"
#include "system/Immortal.h"

#include <cu2cpp/own_copy.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <map>
#include <mutex>
#include <new>

namespace cu2cpp::runtime {
namespace {

struct Copies {
  using ByContext = std::map<int, std::byte *>;

  std::byte *of(const std::byte *variable, Owner owner) {
    std::byte *&copy = byVariable.at(variable)[owner.context];
    if (copy != nullptr)
      return copy;
    const SymbolFacts facts = factsOfSymbol(variable);
    // As aligned as the variable, and a byte longer, so that its end is not the start of another.
    constexpr uintptr_t kPage = 4096;
    const auto alignment =
        std::align_val_t(size_t(1) << std::countr_zero(uintptr_t(variable) | kPage));
    copy = static_cast<std::byte *>(::operator new(facts.bytes + 1, alignment));
    const Allocation allocation = {copy, facts.bytes, MemoryKind::SymbolWindow, owner};
    if (adopt(allocation) && observer)
      observer->adopted(allocation, facts.name);
    initialise(copy, facts, owner);
    return copy;
  }

  /// An initial value that points into a variable with copies must point into the owner's.
  void initialise(std::byte *copy, const SymbolFacts &facts, Owner owner) {
    std::memset(copy, 0, facts.bytes);
    std::ranges::copy(facts.initial, copy);
    for (size_t at = 0; at + sizeof(void *) <= facts.initial.size(); at += sizeof(void *)) {
      const std::byte *word = nullptr;
      std::memcpy(static_cast<void *>(&word), copy + at, sizeof word);
      const auto after = byVariable.upper_bound(word);
      const std::byte *held = after == byVariable.begin() ? nullptr : std::prev(after)->first;
      if (held == nullptr || word > held + factsOfSymbol(held).bytes)
        continue;
      word = of(held, owner) + (word - held);
      std::memcpy(copy + at, static_cast<const void *>(&word), sizeof word);
    }
  }

  std::mutex mutex;
  std::map<const std::byte *, ByContext> byVariable;
};

std::atomic<const void *> lacksCopies = nullptr;

/// Gives the context's copies their initial values.
void restoreOwnCopies(Owner owner) {
  auto &copies = immortal<Copies>();
  const std::lock_guard lock(copies.mutex);
  for (const auto &[variable, byContext] : copies.byVariable)
    if (const auto copy = byContext.find(owner.context); copy != byContext.end())
      copies.initialise(copy->second, factsOfSymbol(variable), owner);
}

const ContextCleanup kCleanup(restoreOwnCopies);

} // namespace

void *ownCopyOf(const void *variable, Owner owner) {
  if (owner.context == 0)
    return const_cast<void *>(variable);
  const auto *start = static_cast<const std::byte *>(variable);
  auto &copies = immortal<Copies>();
  const std::lock_guard lock(copies.mutex);
  return copies.byVariable.contains(start) ? copies.of(start, owner) : const_cast<void *>(variable);
}

cudaError_t checkOwnCopies(int context) {
  const void *variable = lacksCopies;
  static std::atomic<int> firstToLaunch = -1;
  if (int first = -1; variable == nullptr ||
                      firstToLaunch.compare_exchange_strong(first, context) || first == context)
    return cudaSuccess;
  return unsupported(
      std::string("a kernel on a second device or context, in a program that stores the "
                  "address of '") +
      factsOfSymbol(variable).name + "' and cannot give each its own copy of it,");
}

} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

void cu2cpp::v1::registerStoredAddress(const volatile void *variable, bool canCopy) {
  const auto *start = static_cast<const std::byte *>(const_cast<const void *>(variable));
  if (!canCopy) {
    lacksCopies = start;
  } else if (factsOfSymbol(start).bytes != 0) { // A static member, for one, is no symbol.
    exemptFromTurns(start);
    auto &copies = immortal<Copies>();
    const std::lock_guard lock(copies.mutex);
    copies.byVariable.try_emplace(start);
  }
}

void *cu2cpp::v1::addressOfOwnCopy(uintptr_t variable) noexcept {
  auto *address = std::bit_cast<void *>(variable);
  return runsOnDevice() ? ownCopyOf(address, currentOwner()) : address;
}
