// The quick part of --sanitize's checks. cu2cc has Clang include this, and the plugin of
// lib/Instrument puts a call of a mark before each load and store. Objects keep the layouts here,
// so they are as stable as abi.h.
#pragma once

#include "qualifiers.h"

#include <stddef.h>
#include <stdint.h>

namespace cu2cpp {
inline namespace v1 {
namespace checking {

/// Memory in which a write needs no check, nor does a read of words that are flagged kWholeWord.
struct Window {
  uintptr_t start;
  size_t freeLimit; ///< An access at a lower offset fits, and has no flags to mind.
  size_t limit;     ///< An access at a lower offset fits.
  uint8_t *written; ///< A byte for each word, in which a write sets a bit for each of its bytes.
};

constexpr uint8_t kWholeWord = 0xF;
constexpr size_t kWindowsPerSize = 64, kWindowSizes = 6;
constexpr size_t kWindowCount = 2 * kWindowSizes * kWindowsPerSize;
constexpr size_t kLargestWindowAccess = size_t(1) << (kWindowSizes - 1);

/// The windows of this OS thread. The checker opens them, and only while a grid runs.
extern CU2CPP_API __attribute__((tls_model("initial-exec"))) __thread Window *windows;

/// Sites share a window if they agree in direction, and their sizes round up to one power of two.
CU2CPP_INLINE size_t windowIndex(size_t size, bool writes, unsigned site) {
  const size_t sizeClass = size_t(63 - __builtin_clzll(2 * size - 1));
  return (2 * sizeClass + writes) * kWindowsPerSize + site % kWindowsPerSize;
}

/// Whether a graph holds the address of any of the host's own memory.
extern CU2CPP_API bool watchesHostMemory;

/// The plugin puts this just before the thread's entry of a kernel whose effects can all be undone.
constexpr uint64_t kUndoablePrefix = 0x6f646e7570706332;
/// Whether a speculative run of such a kernel has failed, so that its loops must stop.
extern CU2CPP_API volatile bool stopsLoops;

/// A place where a local variable is read that may not have been set.
struct UnsetRead {
  const char *name, *file;
  unsigned declarationLine, line;
};

#ifdef CU2CPP_MARKS
// Two calls merged into one would lose their lines.
#define CU2CPP_CHECK CU2CPP_API __attribute__((nomerge, cold))
#else
#define CU2CPP_CHECK CU2CPP_API
#endif
// A site stands for one place in the source, however often the optimiser has copied it.
CU2CPP_CHECK void checkRead(uintptr_t address, size_t size, unsigned site) noexcept;
CU2CPP_CHECK void checkWrite(uintptr_t address, size_t size, unsigned site) noexcept;
CU2CPP_CHECK void checkVolatile(uintptr_t address, size_t size, bool writes,
                                unsigned site) noexcept;
CU2CPP_CHECK void countBranchAt(bool taken, unsigned site) noexcept;
CU2CPP_CHECK void reportWrappedIndex(long long exact, long long used) noexcept;
/// `storedTo` is 0 unless the use is a store.
CU2CPP_CHECK void reportUnsetLocal(const UnsetRead *read, uintptr_t storedTo) noexcept;
CU2CPP_CHECK void noteLocalEnded(const void *start, size_t bytes) noexcept;
/// Says whether the atomic that comes next is an exchange whose result nothing uses.
CU2CPP_CHECK void setDiscardsOldValue(bool discards) noexcept;
CU2CPP_CHECK void stopLoop() noexcept;
#undef CU2CPP_CHECK

#ifdef CU2CPP_MARKS
template <class Flags>
__attribute__((nodebug, no_sanitize("thread"))) CU2CPP_INLINE bool
areWholeWords(const uint8_t *start) {
  Flags flags;
  __builtin_memcpy(&flags, start, sizeof flags);
  return flags == Flags(kWholeWord * 0x0101010101010101U);
}

// The plugin finds these by name, fills in `site`, and inlines them once the optimiser is done.
// With no debug information of their own, they count as part of the marked line.
#define CU2CPP_MARK                                                                                \
  extern "C" inline __attribute__((used, noinline, nodebug, no_sanitize("thread", "alignment")))
#define CU2CPP_MARKED __attribute__((noescape)) const void *

CU2CPP_MARK void cu2cpp_mark_read(CU2CPP_MARKED pointer, size_t size, unsigned site) noexcept {
  const uintptr_t address = reinterpret_cast<uintptr_t>(pointer);
  if (size - 1 < kLargestWindowAccess) {
    const Window &window = windows[windowIndex(size, false, site)];
    const size_t offset = address - window.start;
    if (offset < window.freeLimit)
      return;
    if (__builtin_expect(offset < window.limit, 1)) {
      const uint8_t *flags = window.written + offset / 4;
      if (size <= 4    ? areWholeWords<uint8_t>(flags)
          : size <= 8  ? areWholeWords<uint16_t>(flags)
          : size <= 16 ? areWholeWords<uint32_t>(flags)
                       : areWholeWords<uint64_t>(flags))
        return;
    }
  }
  checkRead(address, size, site);
}

CU2CPP_MARK void cu2cpp_mark_write(CU2CPP_MARKED pointer, size_t size, unsigned site) noexcept {
  const uintptr_t address = reinterpret_cast<uintptr_t>(pointer);
  if (size - 1 < kLargestWindowAccess) {
    const Window &window = windows[windowIndex(size, true, site)];
    const size_t offset = address - window.start;
    if (offset < window.freeLimit)
      return;
    if (__builtin_expect(offset < window.limit, 1)) {
      uint8_t *written = window.written + offset / 4;
      if (__builtin_expect((offset | size) % 4 == 0, 1))
        return void(__builtin_memset(written, kWholeWord, size / 4));
      if (offset % 4 + size <= 4)
        return void(*written |= ((1U << size) - 1) << offset % 4);
    }
  }
  checkWrite(address, size, site);
}

CU2CPP_MARK void cu2cpp_mark_volatile_read(CU2CPP_MARKED pointer, size_t size,
                                           unsigned site) noexcept {
  checkVolatile(reinterpret_cast<uintptr_t>(pointer), size, false, site);
}

CU2CPP_MARK void cu2cpp_mark_volatile_write(CU2CPP_MARKED pointer, size_t size,
                                            unsigned site) noexcept {
  checkVolatile(reinterpret_cast<uintptr_t>(pointer), size, true, site);
}

CU2CPP_MARK void cu2cpp_mark_branch(bool taken, unsigned site) noexcept {
  countBranchAt(taken, site);
}

CU2CPP_MARK void cu2cpp_mark_end(CU2CPP_MARKED local, size_t size, unsigned) noexcept {
  if (__builtin_expect(watchesHostMemory, 0))
    noteLocalEnded(local, size);
}

CU2CPP_MARK void cu2cpp_mark_discard(bool discards, unsigned) noexcept {
  setDiscardsOldValue(discards);
}

CU2CPP_MARK void cu2cpp_mark_loop() noexcept {
  if (__builtin_expect(stopsLoops, 0))
    stopLoop();
}

// Gives the plugin the value.
extern "C" __attribute__((weak)) const uint64_t cu2cpp_undoable_prefix = kUndoablePrefix;

// The plugin calls these under conditions of its own, and always inlines them.
#define CU2CPP_REPORT                                                                              \
  extern "C" inline                                                                                \
      __attribute__((used, always_inline, nodebug, no_sanitize("thread", "alignment")))

CU2CPP_REPORT void cu2cpp_report_index(long long exact, long long used) noexcept {
  reportWrappedIndex(exact, used);
}

CU2CPP_REPORT void cu2cpp_report_unset(const UnsetRead *read, uintptr_t storedTo) noexcept {
  reportUnsetLocal(read, storedTo);
}

#undef CU2CPP_REPORT
#undef CU2CPP_MARKED
#undef CU2CPP_MARK
#endif

} // namespace checking
} // namespace v1
} // namespace cu2cpp
