// Lets an access skip the search for its region, or skip the checker altogether.
#pragma once

#include "checking/Ordering.h"
#include "checking/RegionView.h"

#include <cu2cpp/checking_marks.h>

namespace cu2cpp::runtime::checker {

/// What an instruction of a running grid touched last, with copies of what it needs of that region.
struct Shortcut {
  enum class Form : uint8_t { OneWord, WordCells, ByteCells };

  uintptr_t pc = 0;
  uintptr_t start = 0;
  size_t limit = 0; ///< An access at a lower offset fits.
  const Block *block = nullptr;
  uint8_t *written = nullptr;
  Record *records = nullptr; ///< Null if races in the region are not sought.
  size_t cellCount = 0;
  /// For global memory in a speculation, this worker's view and copies of what it gives.
  RegionView *view = nullptr;
  const ChunkRecords *chunks = nullptr;
  uint8_t *dirty = nullptr;
  const BlockOrder *order = nullptr;
  /// Records with a lower stamp precede all that the block does.
  const uint64_t *pastBefore = nullptr;
  Region *region = nullptr;
  uint32_t line = 0;
  uint8_t size = 0; ///< Less than a word, or whole words.
  Form form = Form::OneWord;
  bool isIntrinsic = false;
  /// The worker's part of the grid has made only plain reads of the region, or only plain writes.
  /// So no record of another kind can conflict, and those need not be fetched.
  bool isOneWay = false;

  /// Where the records of the cell at this offset lie. `first` is null if the view has none yet.
  template <Form Cells> [[gnu::always_inline]] ChunkRecords recordsAt(size_t offset) const {
    constexpr size_t kCellBytes = Cells == Form::ByteCells ? 1 : 4;
    if (chunks == nullptr)
      return {records + offset / kCellBytes, cellCount, 1};
    ChunkRecords chunk = chunks[offset / kChunkBytes];
    if (chunk.first != nullptr)
      chunk.first += offset % kChunkBytes / kCellBytes;
    return chunk;
  }
};

/// One OS thread's shortcuts and windows. They must be closed whenever a region may be freed, or
/// accesses need more checks than they did.
class Shortcuts {
public:
  /// Makes these the thread's windows.
  Shortcuts();
  ~Shortcuts();
  Shortcuts(const Shortcuts &) = delete;
  Shortcuts &operator=(const Shortcuts &) = delete;

  /// Its pc differs if there is none.
  const Shortcut &at(uintptr_t pc) const { return shortcuts_[indexOf(pc)]; }

  /// With `endsWithBlock`, it serves only until the next call of endBlock().
  void open(const Shortcut &shortcut, bool endsWithBlock);
  void endBlock();
  /// Must precede the first access that goes against the region's one way.
  void endOneWay(const Region &region);
  void openWindow(const checking::Window &window, size_t size, bool writes, SiteId site);
  /// Lets reads of a word through the windows of its region, until the flags are cleared.
  void settle(uint8_t &flag, bool isShared);
  void clearSharedFlags() { clear(sharedFlags_); }
  void closeAll();

private:
  static constexpr size_t kShortcuts = 1024;
  static size_t indexOf(uintptr_t pc) { return pc / 4 % kShortcuts; }

  static void clear(std::vector<uint8_t *> &groups);

  std::array<Shortcut, kShortcuts> shortcuts_;
  std::array<checking::Window, checking::kWindowCount> windows_ = {};
  std::vector<Shortcut *> openShortcuts_, shortcutsOfBlock_;
  std::vector<checking::Window *> openWindows_;
  /// The aligned groups in which a flag is set.
  std::vector<uint8_t *> sharedFlags_, globalFlags_;
};

} // namespace cu2cpp::runtime::checker
