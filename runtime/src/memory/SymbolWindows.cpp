// Keeps the windows, and moves values between them and the variables.
#include "memory/SymbolWindows.h"

#include "checking/Observer.h"
#include "errors/Handles.h"
#include "memory/Allocations.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

namespace cu2cpp::runtime {
namespace {

struct Window {
  std::byte *start, *variable;
  size_t bytes;
  int context;
  bool isConstant; ///< No kernel can change it, so both copies may be read.

  /// Counts the end too, since programs pass the ends of arrays.
  bool holds(const void *address) const { return address >= start && address <= start + bytes; }

  void allowAccess(bool allowed) const {
    mprotect(start, bytes, allowed || isConstant ? PROT_READ | PROT_WRITE : PROT_NONE);
  }
};

struct Windows {
  std::mutex mutex;
  std::vector<Window> all;
};

std::atomic<bool> anyWindow = false;

template <class Visit> void forWindowsOf(int context, Visit visit) {
  if (!anyWindow)
    return;
  auto &windows = immortal<Windows>();
  const std::lock_guard lock(windows.mutex);
  for (const Window &window : windows.all)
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
  // One byte more, so that its end is not the start of another.
  void *start =
      mmap(nullptr, bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    return nullptr;
  const Window &window = windows.all.emplace_back(Window{
      static_cast<std::byte *>(start), static_cast<std::byte *>(const_cast<void *>(variable)),
      bytes, owner.context, isConstant});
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
  forWindowsOf(context, [](const Window &window) {
    // A const variable is read-only, and never differs.
    if (std::memcmp(window.variable, window.start, window.bytes) != 0)
      std::memcpy(window.variable, window.start, window.bytes);
    window.allowAccess(false);
  });
}

void openWindows(int context) {
  forWindowsOf(context, [](const Window &window) {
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

bool isInWindow(const void *address) {
  if (!anyWindow)
    return false;
  auto &windows = immortal<Windows>();
  const std::lock_guard lock(windows.mutex);
  return std::ranges::any_of(windows.all,
                             [&](const Window &window) { return window.holds(address); });
}

} // namespace cu2cpp::runtime
