// Opens and closes shortcuts and windows.
#include "checking/Shortcuts.h"

#include <cstring>

namespace cu2cpp {
namespace {
/// For the threads that have run no grid.
std::array<checking::Window, checking::kWindowCount> closedWindows;
} // namespace

__thread checking::Window *checking::windows = closedWindows.data();

namespace runtime::checker {

Shortcuts::Shortcuts() { checking::windows = windows_.data(); }

Shortcuts::~Shortcuts() { checking::windows = closedWindows.data(); }

void Shortcuts::open(const Shortcut &shortcut, bool endsWithBlock) {
  Shortcut &slot = shortcuts_[indexOf(shortcut.pc)];
  if (slot.pc == 0)
    openShortcuts_.push_back(&slot);
  if (endsWithBlock &&
      (slot.pc != shortcut.pc || slot.region != shortcut.region || slot.block == nullptr))
    shortcutsOfBlock_.push_back(&slot);
  slot = shortcut;
}

void Shortcuts::endBlock() {
  for (Shortcut *shortcut : shortcutsOfBlock_)
    shortcut->block = nullptr;
  shortcutsOfBlock_.clear();
  clearSharedFlags();
}

void Shortcuts::endOneWay(const Region &region) {
  for (Shortcut *shortcut : openShortcuts_)
    if (shortcut->region == &region)
      shortcut->isOneWay = false;
}

void Shortcuts::openWindow(const checking::Window &window, size_t size, bool writes, SiteId site) {
  checking::Window &slot = windows_[checking::windowIndex(size, writes, site)];
  if (slot.start == 0)
    openWindows_.push_back(&slot);
  slot = window;
}

void Shortcuts::settle(uint8_t &flag, bool isShared) {
  static constexpr std::array<uint8_t, Region::kFlagGroup> kClear = {};
  uint8_t *group = &flag - reinterpret_cast<uintptr_t>(&flag) % kClear.size();
  if (std::memcmp(group, kClear.data(), kClear.size()) == 0)
    (isShared ? sharedFlags_ : globalFlags_).push_back(group);
  flag = checking::kWholeWord;
}

void Shortcuts::clear(std::vector<uint8_t *> &groups) {
  for (uint8_t *group : groups)
    std::memset(group, 0, Region::kFlagGroup);
  groups.clear();
}

void Shortcuts::closeAll() {
  for (Shortcut *shortcut : openShortcuts_)
    *shortcut = {};
  for (checking::Window *window : openWindows_)
    *window = {};
  openShortcuts_.clear();
  shortcutsOfBlock_.clear();
  openWindows_.clear();
  clear(sharedFlags_);
  clear(globalFlags_);
}

} // namespace runtime::checker
} // namespace cu2cpp
