// What checked code calls for its accesses: the hooks that compilers insert for
// -fsanitize=thread,alignment, the plugin's marks, and the library functions that the linker
// redirects here.
#include "checking/Entry.h"
#include "checking/GraphNodes.h"
#include "checking/HostChecks.h"
#include "checking/QuickAccess.h"
#include "checking/Regions.h"

#include <cu2cpp/checking.h>
#include <cu2cpp/cooperation.h>
#include <cu2cpp/intrinsics/atomic.h>

#include <malloc.h>

#include <cstring>

namespace cu2cpp::runtime::checker {
namespace {

/// `site` is 0 where there is no mark.
[[gnu::noinline]] void check(uintptr_t address, size_t size, AccessKind kind, Caller caller,
                             SiteId site) {
  if (Inside::now || size == 0)
    return;
  const Inside inside;
  if (runningThread != nullptr)
    GridChecker::active->access(address, size, kind, caller, site != 0 ? site : SiteId(caller.pc));
  else
    checkHostAccess(address, size, kind, caller);
}

template <AccessKind Kind>
[[gnu::noinline]] void checkUnlessPrivate(uintptr_t address, size_t size, Caller caller,
                                          SiteId site) noexcept {
  if (!GridChecker::active->isPrivate(address))
    check(address, size, Kind, caller, site);
}

/// A function for each case, so that each has only its own work. Since none throws, a hook
/// can end by jumping to it.
template <AccessKind Kind, Shortcut::Form Form, bool IsOneWay = false>
[[gnu::noinline]] void checkByShortcut(uintptr_t address, const Shortcut &shortcut, SiteId site,
                                       const Frame *frame, GridChecker &grid) noexcept {
  using Outcome = GridChecker::Outcome;
  const Outcome outcome = grid.accessQuickly<Kind, Form, IsOneWay>(shortcut, address);
  if (outcome == Outcome::Refused)
    return checkUnlessPrivate<Kind>(address, shortcut.size, {shortcut.pc, frame}, site);
  if (!Kind.writes && Kind.manner == Manner::Plain && outcome == Outcome::EnteredBesideOther &&
      grid.settlesReads() && site != 0)
    grid.settleReads(shortcut, address, site);
}

template <AccessKind Kind>
[[gnu::always_inline]] inline void touch(uintptr_t address, size_t size, const void *frame,
                                         SiteId site = 0) {
  using enum Shortcut::Form;
  constexpr bool kIsPlain = Kind.manner == Manner::Plain;
  const Caller caller = Caller::of(frame);
  if (runningThread == nullptr) {
    if (Regions::mayHold(address)) [[unlikely]]
      check(address, size, Kind, caller, site);
    return;
  }
  GridChecker &grid = *GridChecker::active;
  const Shortcut &shortcut = grid.shortcuts().at(caller.pc);
  if (shortcut.pc != caller.pc || shortcut.size != size)
    checkUnlessPrivate<Kind>(address, size, caller, site);
  else if (kIsPlain && shortcut.isOneWay && shortcut.form == OneWord)
    checkByShortcut<Kind, OneWord, kIsPlain>(address, shortcut, site, caller.frame, grid);
  else if (kIsPlain && shortcut.isOneWay && shortcut.form == WordCells)
    checkByShortcut<Kind, WordCells, kIsPlain>(address, shortcut, site, caller.frame, grid);
  else if (shortcut.form == OneWord)
    checkByShortcut<Kind, OneWord>(address, shortcut, site, caller.frame, grid);
  else if (shortcut.form == WordCells)
    checkByShortcut<Kind, WordCells>(address, shortcut, site, caller.frame, grid);
  else
    checkByShortcut<Kind, ByteCells>(address, shortcut, site, caller.frame, grid);
}

template <AccessKind Kind>
[[gnu::always_inline]] inline void touch(const volatile void *pointer, size_t size,
                                         const void *frame) {
  touch<Kind>(reinterpret_cast<uintptr_t>(pointer), size, frame);
}

Scope scopeOfAtomics() {
  return (atomicTraits & checking::kBlockScope) != 0 ? Scope::Block : Scope::Device;
}

[[gnu::noinline]] void noteAtomic(uintptr_t address, size_t size, bool releases, Caller caller) {
  GridChecker *grid = runningGridChecker();
  if (grid == nullptr)
    return;
  const Inside inside;
  const bool isIntrinsic = codePoint(caller.pc).origin == CodePoint::Origin::Intrinsic;
  if (isIntrinsic && GridChecker::isOnOwnStack(address))
    grid->atomicOnLocal(caller);
  if (address % size != 0)
    grid->misaligned(address, size, caller);
  // CUDA's own atomics promise no order, though ours give one.
  if (releases && ((atomicTraits & checking::kReleases) != 0 ||
                   (!isIntrinsic && (atomicTraits & checking::kRelaxed) == 0)))
    grid->fence(scopeOfAtomics());
  if ((atomicTraits & checking::kTakesLock) != 0 &&
      *static_cast<const uint8_t *>(pointerTo(address)) == 0)
    grid->locking(address);
}

template <bool Reads, bool Writes>
[[gnu::always_inline]] inline void touchAtomically(const volatile void *pointer, size_t size,
                                                   int order, const void *frame) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  const Caller caller = Caller::of(frame);
  if (runningThread != nullptr) {
    if (const Shortcut &shortcut = GridChecker::active->shortcuts().at(caller.pc);
        shortcut.pc != caller.pc || !shortcut.isIntrinsic || address % size != 0 ||
        atomicTraits != 0)
      noteAtomic(address, size, Writes && order >= __ATOMIC_RELEASE, caller);
    if (scopeOfAtomics() == Scope::Block && !GridChecker::isInOwnShared(address))
      return checkUnlessPrivate<AccessKind{Reads, Writes, Manner::BlockAtomic}>(address, size,
                                                                                caller, 0);
  }
  touch<AccessKind{Reads, Writes, Manner::Atomic}>(address, size, frame);
}

/// Replaces 16 misaligned bytes with `next` of them, where the processor's own atomic would fault.
/// The access has been reported, so its grid runs on one core.
template <class Next> checking::Quadword updateMisaligned(void *address, Next next) {
  checking::Quadword old = 0;
  std::memcpy(&old, address, sizeof old);
  const checking::Quadword updated = next(old);
  std::memcpy(address, &updated, sizeof updated);
  return old;
}

void *allocate(size_t size, void *(*onHost)(size_t), Caller caller) {
  if (runningGridChecker() != nullptr)
    return device::malloc(size);
  void *memory = onHost(size);
  if (!Inside::now) {
    const Inside inside;
    noteHostAllocation(memory, size, caller);
  }
  return memory;
}

/// `sizeOf(pointer)` gives the bytes that are known to end with the pointer's.
template <class SizeOf>
void release(void *pointer, SizeOf sizeOf, const char *call, void (*onHost)(void *),
             Caller caller) {
  if (runningGridChecker() != nullptr)
    return device::free(pointer);
  const bool wasInside = Inside::now;
  const Inside inside;
  if (Regions::isInArena(addressOf(pointer)))
    return reportRefusedRelease(addressOf(pointer), call);
  if (__atomic_load_n(&checking::watchesHostMemory, __ATOMIC_RELAXED) && !wasInside)
    noteHostMemoryEnded(pointer, sizeOf(pointer), caller);
  onHost(pointer);
}

/// The program may have replaced `new`, so only it knows the size.
void deleteObject(void *pointer, size_t size, bool isArray, Caller caller) {
  const auto sizeOf = [=](void *) { return size; };
  if (isArray)
    release(pointer, sizeOf, "delete[]", &operator delete[], caller);
  else
    release(pointer, sizeOf, "delete", &operator delete, caller);
}

/// The start of what -fsanitize=alignment passes.
struct TypeMismatch {
  const char *file;
  uint32_t line, column;
  const void *type;
  uint8_t logAlignment;
};

} // namespace
} // namespace cu2cpp::runtime::checker

using namespace cu2cpp::runtime::checker;

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
#define FRAME __builtin_frame_address(0)
#define ACCESS_HOOK(name, size, reads, manner)                                                     \
  void __tsan_##name(void *address) {                                                              \
    touch<AccessKind{reads, !reads, Manner::manner}>(address, size, FRAME);                        \
  }
#define ACCESS_HOOKS(size)                                                                         \
  ACCESS_HOOK(read##size, size, true, Plain)                                                       \
  ACCESS_HOOK(write##size, size, false, Plain)                                                     \
  ACCESS_HOOK(unaligned_read##size, size, true, Plain)                                             \
  ACCESS_HOOK(unaligned_write##size, size, false, Plain)                                           \
  ACCESS_HOOK(volatile_read##size, size, true, Volatile)                                           \
  ACCESS_HOOK(volatile_write##size, size, false, Volatile)                                         \
  ACCESS_HOOK(unaligned_volatile_read##size, size, true, Volatile)                                 \
  ACCESS_HOOK(unaligned_volatile_write##size, size, false, Volatile)

// The hooks for atomics replace the operation, so they must also do it.
#define UPDATE_HOOK(bits, name, builtin)                                                           \
  uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *address, uint##bits##_t value,       \
                                              int order) {                                         \
    touchAtomically<true, true>(address, sizeof value, order, FRAME);                              \
    return builtin(address, value, __ATOMIC_SEQ_CST);                                              \
  }
#define SWAP_HOOK(bits, name)                                                                      \
  int __tsan_atomic##bits##_##name(uint##bits##_t *address, uint##bits##_t *expected,              \
                                   uint##bits##_t value, int order, int) {                         \
    touchAtomically<true, true>(address, sizeof value, order, FRAME);                              \
    return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST,          \
                                       __ATOMIC_SEQ_CST);                                          \
  }
#define ATOMIC_HOOKS(bits, T)                                                                      \
  T __tsan_atomic##bits##_load(const T *address, int order) {                                      \
    touchAtomically<true, false>(address, sizeof(T), order, FRAME);                                \
    return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                             \
  }                                                                                                \
  void __tsan_atomic##bits##_store(T *address, T value, int order) {                               \
    touchAtomically<false, true>(address, sizeof(T), order, FRAME);                                \
    __atomic_store_n(address, value, __ATOMIC_SEQ_CST);                                            \
  }                                                                                                \
  T __tsan_atomic##bits##_compare_exchange_val(T *address, T expected, T value, int order, int) {  \
    touchAtomically<true, true>(address, sizeof(T), order, FRAME);                                 \
    return __sync_val_compare_and_swap(address, expected, value);                                  \
  }                                                                                                \
  SWAP_HOOK(bits, compare_exchange_strong)                                                         \
  SWAP_HOOK(bits, compare_exchange_weak)                                                           \
  UPDATE_HOOK(bits, exchange, __atomic_exchange_n)                                                 \
  UPDATE_HOOK(bits, fetch_add, __atomic_fetch_add)                                                 \
  UPDATE_HOOK(bits, fetch_sub, __atomic_fetch_sub)                                                 \
  UPDATE_HOOK(bits, fetch_and, __atomic_fetch_and)                                                 \
  UPDATE_HOOK(bits, fetch_or, __atomic_fetch_or)                                                   \
  UPDATE_HOOK(bits, fetch_xor, __atomic_fetch_xor)                                                 \
  UPDATE_HOOK(bits, fetch_nand, __atomic_fetch_nand)

// Clang calls the first form for every copy and fill. GCC calls the C library.
#define BYTES_HOOKS(prefix)                                                                        \
  void *prefix##memmove(void *to, const void *from, size_t size) {                                 \
    touch<kRead>(from, size, FRAME);                                                               \
    touch<kWrite>(to, size, FRAME);                                                                \
    return std::memmove(to, from, size);                                                           \
  }                                                                                                \
  [[gnu::alias(#prefix "memmove")]] void *prefix##memcpy(void *, const void *, size_t);            \
  void *prefix##memset(void *to, int value, size_t size) {                                         \
    touch<kWrite>(to, size, FRAME);                                                                \
    return std::memset(to, value, size);                                                           \
  }

extern "C" {
#pragma GCC visibility push(default)

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)
ATOMIC_HOOKS(8, uint8_t)
ATOMIC_HOOKS(16, uint16_t)
ATOMIC_HOOKS(32, uint32_t)
ATOMIC_HOOKS(64, uint64_t)
BYTES_HOOKS(__tsan_)
BYTES_HOOKS(__wrap_)

void __tsan_read_range(void *address, size_t size) { touch<kRead>(address, size, FRAME); }
void __tsan_write_range(void *address, size_t size) { touch<kWrite>(address, size, FRAME); }
void __tsan_vptr_read(void **address) { touch<kRead>(address, sizeof(void *), FRAME); }
void __tsan_vptr_update(void **address, void *) { touch<kWrite>(address, sizeof(void *), FRAME); }

/// The library's constructor has done the work.
void __tsan_init() {}

void __tsan_atomic_thread_fence(int) {
  if ((atomicTraits & cu2cpp::checking::kRelaxed) == 0)
    tellRunningGrid<&GridChecker::fence>(scopeOfAtomics());
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
void __tsan_atomic_signal_fence(int) { tellRunningGrid<&GridChecker::fence>(Scope::Block); }

void __ubsan_handle_type_mismatch_v1(const TypeMismatch *mismatch, uintptr_t address) {
  tellRunningGrid<&GridChecker::misaligned>(address, size_t(1) << mismatch->logAlignment, CALLER);
}
/// For __builtin_assume_aligned. The access that relies on it is checked.
void __ubsan_handle_alignment_assumption(const void *, uintptr_t, uintptr_t, uintptr_t) {}

// free, and the forms of new and delete. In device code they use the device heap.
void __wrap_free(void *pointer) {
  release(pointer, &malloc_usable_size, "free", &std::free, CALLER);
}
void *__wrap__Znwm(size_t size) { return allocate(size, &operator new, CALLER); }
void *__wrap__Znam(size_t size) { return allocate(size, &operator new[], CALLER); }
void __wrap__ZdlPv(void *pointer) { deleteObject(pointer, 1, false, CALLER); }
void __wrap__ZdaPv(void *pointer) { deleteObject(pointer, 1, true, CALLER); }
void __wrap__ZdlPvm(void *pointer, size_t size) { deleteObject(pointer, size, false, CALLER); }
void __wrap__ZdaPvm(void *pointer, size_t size) { deleteObject(pointer, size, true, CALLER); }

#pragma GCC visibility pop
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)

namespace cu2cpp {
inline namespace v1 {
namespace checking {

void checkRead(uintptr_t address, size_t size, unsigned site) noexcept {
  touch<kRead>(address, size, FRAME, site);
}

void checkWrite(uintptr_t address, size_t size, unsigned site) noexcept {
  touch<kWrite>(address, size, FRAME, site);
}

void checkVolatile(uintptr_t address, size_t size, bool writes, unsigned site) noexcept {
  if (writes)
    touch<AccessKind{false, true, Manner::Volatile}>(address, size, FRAME, site);
  else
    touch<AccessKind{true, false, Manner::Volatile}>(address, size, FRAME, site);
}

Quadword compareAndSwap(void *address, Quadword expected, Quadword value) noexcept {
  const AtomicTraits lock(expected == 0 && value == 1 ? +kTakesLock : 0);
  touchAtomically<true, true>(address, sizeof value, __ATOMIC_ACQ_REL, FRAME);
  if (addressOf(address) % sizeof value != 0)
    return updateMisaligned(address, [&](Quadword old) { return old == expected ? value : old; });
  return detail::compareAndSwap(address, expected, value);
}

Quadword exchange(void *address, Quadword value) noexcept {
  touchAtomically<true, true>(address, sizeof value, __ATOMIC_ACQ_REL, FRAME);
  if (addressOf(address) % sizeof value != 0)
    return updateMisaligned(address, [&](Quadword) { return value; });
  return detail::exchange(address, value);
}

} // namespace checking
} // namespace v1
} // namespace cu2cpp
