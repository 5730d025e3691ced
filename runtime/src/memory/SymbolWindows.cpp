// Keeps the windows, and moves values between them and the variables.
#include "memory/SymbolWindows.h"

#include "memory/Allocations.h"
#include "memory/SharedPages.h"
#include "observer/Observer.h"
#include "system/Immortal.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <list>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

namespace cu2cpp::runtime {
namespace {

using Pages = std::span<std::byte>;

size_t pageBytes() { return size_t(sysconf(_SC_PAGESIZE)); }

Pages pagesAround(std::byte *start, size_t bytes) {
  const size_t before = reinterpret_cast<uintptr_t>(start) % pageBytes();
  return {start - before, (before + bytes + pageBytes() - 1) / pageBytes() * pageBytes()};
}

bool isIn(Pages pages, const void *address) {
  return address >= pages.data() && address < pages.data() + pages.size();
}

struct Window {
  std::byte *start, *variable; ///< At the same place in their pages.
  size_t bytes;
  int context;
  bool isConstant; ///< No kernel can change it, so both copies may be read.
  bool isClosed = false;

  /// Counts the end too, since programs pass the ends of arrays.
  bool holds(const void *address) const { return address >= start && address <= start + bytes; }
  Pages ownPages() const { return pagesAround(start, bytes); }
  Pages variablePages() const { return pagesAround(variable, bytes); }

  void allowAccess(bool allowed) {
    isClosed = !allowed && !isConstant;
    mprotect(ownPages().data(), ownPages().size(), isClosed ? PROT_NONE : PROT_READ | PROT_WRITE);
  }
};

struct Windows {
  Windows() {
    // A child must not share the variables' neighbours with its parent.
    pthread_atfork(
        [] {
          immortal<Windows>().mutex.lock();
          immortal<Windows>().unshare();
        },
        [] { immortal<Windows>().mutex.unlock(); }, [] { immortal<Windows>().mutex.unlock(); });
  }

  /// Maps every closed window to its variable.
  void share() {
    std::vector<const Window *> closed;
    for (const Window &window : all)
      if (window.isClosed)
        closed.push_back(&window);
    std::ranges::sort(closed, {}, &Window::variable);
    // Variables that have a page in common must go into one file.
    for (auto first = closed.begin(), next = first; first != closed.end();) {
      std::byte *start = (*first)->variablePages().data();
      std::byte *end = start + pageBytes();
      for (; next != closed.end() && (*next)->variable < end; ++next)
        end = std::to_address((*next)->variablePages().end());
      const SharedPages &pages = shared.emplace_back(start, end - start);
      for (; first != next; ++first)
        pages.showAt((*first)->ownPages().data(), (*first)->variablePages().data(),
                     (*first)->ownPages().size());
    }
    ++changes;
  }

  void unshare() {
    if (shared.empty())
      return;
    for (const Window &window : all)
      if (window.isClosed)
        // NOLINTNEXTLINE(bugprone-unused-return-value): if this fails, the view only lasts longer.
        mmap(window.ownPages().data(), window.ownPages().size(), PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    shared.clear();
    ++changes;
  }

  std::mutex mutex;
  std::vector<Window> all;
  std::list<SharedPages> shared;
  uint64_t changes = 0;
};

std::atomic<bool> anyWindow = false;

template <class Visit> void forWindowsOf(int context, Visit visit) {
  if (!anyWindow)
    return;
  auto &windows = immortal<Windows>();
  const std::lock_guard lock(windows.mutex);
  for (Window &window : windows.all)
    if (window.context == context)
      visit(window);
}

} // namespace

void *windowOn(const void *variable, size_t bytes, const char *name, bool isConstant, Owner owner) {
  auto &windows = immortal<Windows>();
  const std::lock_guard lock(windows.mutex);
  for (const Window &window : windows.all)
    if (window.variable == variable && window.context == owner.context)
      return window.start;
  windows.unshare();
  auto *home = static_cast<std::byte *>(const_cast<void *>(variable));
  // One byte more, so that its end is not the start of another.
  const Pages pages = pagesAround(home, bytes + 1);
  void *mapped =
      mmap(nullptr, pages.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED)
    return nullptr;
  std::byte *start = static_cast<std::byte *>(mapped) + (home - pages.data());
  Window &window = windows.all.emplace_back(Window{start, home, bytes, owner.context, isConstant});
  std::memcpy(start, variable, bytes);
  window.allowAccess(false);
  anyWindow = true;
  const Allocation allocation = {window.start, bytes, MemoryKind::SymbolWindow, owner};
  if (adopt(allocation) && observer)
    observer->adopted(allocation, name);
  return start;
}

bool hasSymbolWindows() { return anyWindow; }

void closeWindows(int context) {
  forWindowsOf(context, [](Window &window) {
    // A const variable is read-only, and never differs.
    if (std::memcmp(window.variable, window.start, window.bytes) != 0)
      std::memcpy(window.variable, window.start, window.bytes);
    window.allowAccess(false);
  });
}

void openWindows(int context) {
  forWindowsOf(context, [](Window &window) {
    immortal<Windows>().unshare();
    window.allowAccess(true);
    std::memcpy(window.start, window.variable, window.bytes);
  });
}

std::byte *pastWindow(std::byte *address, int context) {
  std::byte *result = address;
  forWindowsOf(context, [&](const Window &window) {
    if (window.holds(address))
      result = window.variable + (address - window.start);
  });
  return result;
}

bool mendWindowFault(const void *address) {
  if (!anyWindow)
    return false;
  auto &windows = immortal<Windows>();
  const std::lock_guard lock(windows.mutex);
  bool isInClosed = false, isBesideVariable = false;
  for (const Window &window : windows.all) {
    isInClosed = isInClosed || (window.isClosed && isIn(window.ownPages(), address));
    // Those pages are read-only for a moment as they become shared.
    isBesideVariable = isBesideVariable || isIn(window.variablePages(), address);
  }
  if (isInClosed && windows.shared.empty())
    windows.share();
  // A second fault with nothing changed has another cause.
  thread_local uint64_t seenChanges = 0;
  return (isInClosed || isBesideVariable) &&
         std::exchange(seenChanges, windows.changes) != windows.changes;
}

} // namespace cu2cpp::runtime
