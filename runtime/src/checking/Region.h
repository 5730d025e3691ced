// One allocation or variable, and what the checker remembers about each of its words.
#pragma once

#include "checking/Places.h"
#include "fibers/GuardedMemory.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string>

namespace cu2cpp::runtime::checker {

/// Stands for one block of one grid, one copy, or the host between two calls; 0 for none.
using ActorId = uint32_t;

enum class Manner : uint8_t {
  Plain,
  Volatile,
  Atomic,
  BlockAtomic, ///< Atomic only against the threads of its own block.
  Peek,        ///< A volatile read that is content with whichever value it finds.
};

struct AccessKind {
  bool reads, writes;
  Manner manner;
};
constexpr AccessKind kRead = {true, false, Manner::Plain}, kWrite = {false, true, Manner::Plain};

inline void *pointerTo(uintptr_t address) {
  return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
}

/// Grows from actor to actor, and with time within one.
inline uint64_t stampOf(ActorId actor, uint32_t time) { return uint64_t(actor) << 32 | time; }

/// A past access to one cell.
struct Record {
  /// The time of an asynchronous copy that nobody has waited for yet.
  static constexpr uint32_t kPending = UINT32_MAX;
  /// In place of the thread, for a write outside any grid whose bytes come from the host.
  static constexpr uint32_t kFromHost = 1;

  uint32_t time; ///< On its grid's clock, or 0 outside a grid.
  ActorId actor;
  uint32_t line : kLineIdBits;
  uint32_t thread : 10;
  uint32_t bytes : 4; ///< A bit for each byte of the cell.
  uint32_t isWrite : 1;
  uint32_t manner : 3;

  bool is(Manner wanted) const { return manner == uint32_t(wanted); }
  bool isAtomic() const { return is(Manner::Atomic) || is(Manner::BlockAtomic); }
  bool isVolatile() const { return is(Manner::Volatile) || is(Manner::Peek); }
  uint64_t stamp() const { return stampOf(actor, time); }
};

/// "read", "atomic write" and so on.
std::string nameOf(const Record &access);

/// Has the system back large memory with pages that take fewer faults and misses.
void preferHugePages(void *start, size_t bytes);

/// Zeroed memory whose pages cost nothing until they are written.
template <class T> class Plane {
public:
  Plane() = default;
  explicit Plane(size_t count) {
    constexpr size_t kSmallestMapped = size_t(256) << 10;
    if (count * sizeof(T) >= kSmallestMapped) {
      mapped_ = std::make_unique<GuardedMemory>(count * sizeof(T));
      preferHugePages(mapped_->begin(), mapped_->size());
      data_ = reinterpret_cast<T *>(mapped_->begin());
    } else {
      small_.resize(count);
      data_ = small_.data();
    }
  }
  T *data() const { return data_; }
  T &operator[](size_t index) const { return data_[index]; }

private:
  T *data_ = nullptr;
  std::unique_ptr<GuardedMemory> mapped_;
  std::vector<T> small_;
};

struct Lifetime;

struct Region {
  enum class Kind : uint8_t {
    Device,
    DeviceHeap,
    Variable, ///< __device__ or __constant__.
    Shared,
    Managed,
    Pinned,
    Unchecked, ///< Constants and the like, which any code may read.
  };

  uintptr_t start = 0;
  size_t bytes = 0;
  Kind kind = Kind::Device;
  bool isFreed = false;
  bool mustBeFreed = false, isFreeQueued = false;
  bool isConstant = false;
  bool wasDownloaded = false; ///< Some of it has been copied to the host.
  int device = -1; ///< The only one that reaches it without peer access, if there is such a one.
  LineId madeAt = 0, freedAt = 0;
  uint64_t serial = 0;
  size_t slotBytes = 0;           ///< Of the arena, with the room around it; 0 if it lies outside.
  std::string name;               ///< Empty unless it is a variable.
  size_t rowBytes = 0, pitch = 0; ///< Zero unless it is known to have padded rows.
  std::shared_ptr<Lifetime> lifetime;

  /// Bytes that a copy has brought here, of which some were never set.
  struct UnsetCopy {
    size_t offset, size;
    LineId copiedAt, originMadeAt;
    std::string originTitle;
  };
  std::vector<UnsetCopy> unsetCopies;
  /// The latest that covers the address, or null.
  const UnsetCopy *unsetCopyAt(uintptr_t address) const;

  bool holds(uintptr_t address, size_t size) const {
    return address - start < bytes && size <= bytes - (address - start);
  }
  /// 0 if the address is inside or just past the end.
  size_t distanceTo(uintptr_t address) const {
    return address < start ? start - address : address - std::min(address, start + bytes);
  }
  bool hostMayTouch() const { return kind >= Kind::Managed; }

  /// "shared variable 'tile' (128 bytes)" and the like.
  std::string title() const;
  /// "element 3 of ..." for an access of `size` bytes.
  std::string describe(uintptr_t address, size_t size) const;

  /// From now on, remembers which bytes are written. Code that the checker does not see may write
  /// global memory, so that is also filled with a pattern, which such a write will disturb.
  void trackWrites();
  void forgetWrites();
  void markWritten(uintptr_t address, size_t size);
  /// The same for a long range, while no window is open.
  void markFilled(uintptr_t address, size_t size);
  /// Likewise, except for the words whose source still holds the pattern.
  void markCopied(uintptr_t address, const Region &from, const std::byte *source, size_t size,
                  LineId line);
  /// Whether none of these bytes has been written.
  bool isUnwritten(uintptr_t address, size_t size) const {
    const size_t offset = address - start;
    if (written_.data() == nullptr || (written_[offset / 4] >> offset % 4 & 1) != 0) [[likely]]
      return false;
    return hasNoWrittenByte(offset, size);
  }
  /// A bit for each byte of each word. Null if all count as written.
  uint8_t *written() const { return written_.data(); }

  /// A flag for each word, for Shortcuts::settle(), in aligned groups.
  uint8_t *settledFlags();
  static constexpr size_t kFlagGroup = 16;

  /// The records of a cell: its latest plain write, and two of the other accesses since then.
  struct Cell {
    Record &write, &latest, &earlier;

    /// The three lie in planes of their own, `stride` records apart.
    static Cell at(Record *write, size_t stride) {
      return {*write, write[stride], write[2 * stride]};
    }
  };
  /// Calls `visit(cell, bytes)` on each cell that the range touches. Cells are words, until part of
  /// a word is touched in a region small enough to afford a cell for each byte.
  template <class Visit> void forEachCell(uintptr_t address, size_t size, Visit visit) {
    prepareCells(address, size);
    forEachCellIndex(address, size, [&](size_t cell, unsigned touched) {
      visit(Cell::at(&records_[cell], cellCount_), touched);
    });
  }
  template <class Visit> void forEachCellIndex(uintptr_t address, size_t size, Visit visit) const {
    forEachPart(address - start, size, cellShift_, visit);
  }
  void prepareCells(uintptr_t address, size_t size) {
    if (!hasCellsFor(address, size)) [[unlikely]]
      arrangeCells(!isWords(address, size));
  }
  /// If not, prepareCells() will move the records.
  bool hasCellsFor(uintptr_t address, size_t size) const {
    return records_.data() != nullptr && (isWords(address, size) || !canSplitCells());
  }
  /// All the plain writes, then all the latest records, then the earlier ones.
  Record *records() const { return records_.data(); }
  size_t cellCount() const { return cellCount_; }
  bool hasByteCells() const { return cellShift_ == 0; }

  void dropShadow();

private:
  bool isWords(uintptr_t address, size_t size) const { return ((address - start) | size) % 4 == 0; }

  template <class Visit>
  [[gnu::always_inline]] static void forEachPart(size_t offset, size_t size, unsigned shift,
                                                 Visit visit) {
    if (shift == 2 && (offset | size) % 4 == 0) [[likely]] {
      for (size_t word = 0; word < size / 4; ++word)
        visit(offset / 4 + word, 0xFU);
      return;
    }
    const size_t cellBytes = size_t(1) << shift;
    for (const size_t end = offset + size; offset < end;) {
      const size_t within = offset & (cellBytes - 1);
      const size_t count = std::min(cellBytes - within, end - offset);
      visit(offset >> shift, ((1U << count) - 1) << within);
      offset += count;
    }
  }

  bool canSplitCells() const {
    constexpr size_t kLargestSplit = size_t(256) << 10;
    return cellShift_ != 0 && bytes <= kLargestSplit;
  }
  void arrangeCells(bool forBytes);
  bool hasNoWrittenByte(size_t offset, size_t size) const;

  Plane<uint8_t> written_, settled_;
  bool tracksWrites_ = false;
  Plane<Record> records_;
  size_t cellCount_ = 0;
  unsigned cellShift_ = 2;
};

[[gnu::always_inline]] inline void Region::markWritten(uintptr_t address, size_t size) {
  if (uint8_t *written = written_.data())
    forEachPart(address - start, size, 2, [&](size_t word, unsigned touched) {
      written[word] = uint8_t((written[word] | touched) & 0xF);
    });
}

} // namespace cu2cpp::runtime::checker
