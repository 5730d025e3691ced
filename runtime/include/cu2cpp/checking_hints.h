// How our headers tell --sanitize what CUDA promises, where they themselves give more. Objects call
// these, so they are as stable as abi.h.
#pragma once

#include "qualifiers.h"

#include <stddef.h>
#include <stdint.h>

// Only a file that was translated with --sanitize defines CU2CPP_CHECKED.
#ifdef CU2CPP_CHECKED
#define CU2CPP_HINT(...) __VA_ARGS__
#else
#define CU2CPP_HINT(...)
#endif

#define CU2CPP_ATOMIC_TRAITS(...)                                                                  \
  CU2CPP_HINT(const cu2cpp::checking::AtomicTraits traits(__VA_ARGS__);)

#if defined(CU2CPP_CHECKED) || defined(CU2CPP_BUILDING_CHECKER)
namespace cu2cpp {
inline namespace v1 {
namespace checking {

enum AtomicTrait : unsigned {
  kBlockScope = 1,
  kRelaxed = 2,  ///< It does not release, though our version does.
  kReleases = 4, ///< It does, though it is an intrinsic.
  kTakesLock = 8,
};

/// Returns the traits that held before.
CU2CPP_API unsigned exchangeAtomicTraits(unsigned kept, unsigned added) noexcept;

/// Adds to the traits of the atomics and fences that the thread runs while this lives.
class AtomicTraits {
public:
  CU2CPP_INLINE explicit AtomicTraits(unsigned traits)
      : before_(traits != 0 ? exchangeAtomicTraits(~0U, traits) : kUntouched) {}
  CU2CPP_INLINE ~AtomicTraits() {
    if (before_ != kUntouched)
      exchangeAtomicTraits(0, before_);
  }
  AtomicTraits(const AtomicTraits &) = delete;
  AtomicTraits &operator=(const AtomicTraits &) = delete;

private:
  static constexpr unsigned kUntouched = ~0U;
  unsigned before_;
};

// Atomics on 16 bytes are calls of the runtime, for which compilers insert no hook. These check the
// access, and then make it.
__extension__ typedef unsigned __int128 Quadword;
CU2CPP_API Quadword compareAndSwap(void *address, Quadword expected, Quadword value) noexcept;
CU2CPP_API Quadword exchange(void *address, Quadword value) noexcept;

// An asynchronous copy is made at once, but its bytes count as unwritten until it is waited for.
// It belongs to the thread's own groups, or else to a phase of a barrier or a block's pipeline.

/// Follows the copy. `owner` is null for the thread's own groups.
CU2CPP_API void noteAsyncCopy(const void *to, size_t bytes, const volatile void *owner = nullptr,
                              uint64_t phase = 0) noexcept;
/// The same for the bytes that it has read, which nothing may write until then.
CU2CPP_API void noteAsyncSource(const void *from, size_t bytes,
                                const volatile void *owner = nullptr, uint64_t phase = 0) noexcept;
/// Precedes a copy by the hardware, from global to shared memory, of `bytes` aligned bytes.
/// `from` is null if it reads nothing.
CU2CPP_API void checkHardwareCopy(const void *to, const void *from, size_t bytes) noexcept;
CU2CPP_API void commitCopies() noexcept;
/// Completes all of the thread's groups but the latest `groupsLeft`.
CU2CPP_API void awaitCopies(size_t groupsLeft) noexcept;
CU2CPP_API void awaitOldestCopies() noexcept;
/// Hands all the thread's own copies over to a phase.
CU2CPP_API void bindCopies(const volatile void *owner, uint64_t phase) noexcept;
/// Completes the copies of all phases before this one.
CU2CPP_API void completeCopies(const volatile void *owner, uint64_t phase) noexcept;

/// Precedes an access by an instruction that exists for global memory only.
CU2CPP_API void checkIsGlobal(const volatile void *address) noexcept;

/// Lives while a block collective of CUB would use its TempStorage, which may be null.
struct CU2CPP_API StorageUse {
  enum Kind {
    kByAll,
    kByFirstThreadLast, ///< After its barrier, only thread 0 uses the storage.
    kByEachWarp,        ///< Each warp has a part of its own.
  };
  StorageUse(const void *storage, Kind kind) noexcept;
  ~StorageUse();
  StorageUse(const StorageUse &) = delete;
  StorageUse &operator=(const StorageUse &) = delete;
};
CU2CPP_API void noteStorageCopied() noexcept;

} // namespace checking
} // namespace v1
} // namespace cu2cpp
#endif
